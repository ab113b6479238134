// Sets a text in a font: shapes its lines, and keeps their outlines, which can then be drawn at any size.
#ifndef VOLTA_RUNTIME_MEDIA_TYPE_H
#define VOLTA_RUNTIME_MEDIA_TYPE_H

#include "compiler/compile.h"

// Fills in the asset's measures and its painting. `font` is a file's bytes. Returns NULL, or why it cannot.
const char *type_set(arena *memory, const text *font, int face, const compile_text *wanted, ir_asset *out);

// The same in the small face, which is for lights, and whose units are its pixels.
void type_set_small(arena *memory, const compile_text *wanted, ir_asset *out);

#endif
