// What the readers of each kind of map share. Each returns false after an error.
#ifndef VOLTA_RUNTIME_LIGHTS_MAP_READER_H
#define VOLTA_RUNTIME_LIGHTS_MAP_READER_H

#include "ir/base/workspace.h"

typedef struct {
    double number; // Its place in the wiring.
    double at[3];
} map_light;

typedef struct {
    workspace *ws;
    const char *path;
    VEC(map_light) lights;
    // JSON counts from 0 and a model from 1, and both may leave lights out. A table counts from either, with no gap.
    enum { MAP_JSON, MAP_TABLE, MAP_MODEL } kind;
    uint32_t first;
} map_reader;

bool map_read_json(map_reader *r, const char *content);
bool map_read_model(map_reader *r, const char *content);
bool map_read_table(map_reader *r, char *content);

bool map_add(map_reader *r, map_light light);
bool map_fail(map_reader *r, const char *format, ...) TEXT_FORMAT(2);

#endif
