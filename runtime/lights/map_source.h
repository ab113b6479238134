// Maps that are written in Volta. docs/segments.md describes them.
#pragma once

#include "runtime/lights/map.h"

// As map_load, for a .volta file. The file and those that it imports stay among the workspace's sources.
bool map_load_source(workspace *ws, const map_request *request, compile_map *out);
