// What the parsers of the map formats share. Every function here returns false after reporting an error.
#pragma once

#include "ir/base/workspace.h"

typedef struct {
    double number; // The light's place in the wiring order.
    double at[3];
} map_light;

typedef struct {
    workspace *ws;
    const char *path;
    VEC(map_light) lights;
    // JSON numbers lights from 0 and an xLights model from 1; both allow gaps. A CSV table starts at either, with none.
    enum { MAP_JSON, MAP_TABLE, MAP_MODEL } kind;
    uint32_t first; // The number that the first light has: 0 or 1.
} map_reader;

bool map_read_json(map_reader *r, const char *content);
bool map_read_model(map_reader *r, const char *content);
bool map_read_table(map_reader *r, char *content);

bool map_add(map_reader *r, map_light light);
bool map_fail(map_reader *r, const char *format, ...) TEXT_FORMAT(2);
