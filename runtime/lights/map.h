// Reads a map of lights. docs/firmware.md describes the files.
#ifndef VOLTA_RUNTIME_LIGHTS_MAP_H
#define VOLTA_RUNTIME_LIGHTS_MAP_H

#include "compiler/compile.h"

// `name` is "serpentine" or a path, and `up` is "y", "z" or NULL. Runs inside a guard on the workspace, and returns
// false after an error there.
bool map_load(workspace *ws, const char *name, const char *up, compile_map *out);

#endif
