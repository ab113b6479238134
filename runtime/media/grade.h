// Reads colour grades from .cube files, as Adobe and DaVinci Resolve write them.
#pragma once

#include "ir/media.h"

enum { GRADE_MOST_SIDE = 65, GRADE_MOST_CURVE_ENTRIES = 65536 };

// Fills in the asset's grade, and what paints its stills. It overwrites `content`, and keeps no pointer into it.
// Returns NULL, or what is wrong with the file.
const char *grade_read(arena *memory, text *content, ir_asset *out);
