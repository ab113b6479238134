// Shapes one line of text in any script, with FriBidi and HarfBuzz. The glyphs come out in left-to-right order.
#pragma once

#include "ir/base/vec.h"

#include <hb.h>

// A positioned glyph. x and y are in the font's units, from the left end of the line.
typedef struct {
    uint32_t id;
    uint32_t character; // The index in the line of the first character that this glyph draws.
    double x, y;
} type_glyph;

typedef struct {
    VEC(type_glyph) glyphs;
    uint32_t characters;
    double advance;
} type_line;

// `tracking` is extra letter spacing. It is added only between clusters of glyphs, so an accent stays on its letter.
type_line type_shape(arena *memory, hb_font_t *font, hb_buffer_t *buffer, const char *bytes, int length,
                     double tracking);
