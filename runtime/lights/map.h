// Loads the --map option: the wiring order or the positions of the lights. docs/lights.md describes the file formats.
#pragma once

#include "compiler/compile.h"

// `name` is "serpentine" or a path, and `up` is "y", "z" or NULL. Call this inside an arena_guard on the
// workspace's memory. On failure it adds a diagnostic to the workspace, and returns false.
bool map_load(workspace *ws, const char *name, const char *up, compile_map *out);
