// Typesets a text: shapes its lines in a font, and keeps the glyphs' outlines, which can then be drawn at any size.
#pragma once

#include "compiler/compile.h"

// Fills in the asset's bounds and `paint` callback. `font` is a font file's bytes. Returns NULL or an error message.
const char *type_set(arena *memory, const text *font, int face, const compile_text *wanted, ir_asset *out);

// Like type_set, but with "small", the built-in bitmap font for LED panels. The asset's units are that font's pixels.
void type_set_small(arena *memory, const compile_text *wanted, ir_asset *out);

// font.c

typedef struct {
    const char *path;
    int face; // The FreeType face index within the file.
} font_file;

// Finds a font of that family, or the default font for "". `weight` is as in CSS. Returns NULL or an error message.
const char *font_find(arena *memory, const char *family, int weight, font_file *out);
