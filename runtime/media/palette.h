// Reads palettes: GIMP's .gpl, GMT's .cpt and WLED's JSON. The content says which it is, whatever the file's name.
#pragma once

#include "ir/media.h"

enum { PALETTE_MOST_SWATCHES = 1024 };

// Fills in the asset's palette. It overwrites `content`, and keeps no pointer into it. Returns NULL, or what is wrong
// with the file.
const char *palette_read(arena *memory, text *content, ir_asset *out);
