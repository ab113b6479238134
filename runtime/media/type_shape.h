// Shapes one line of text in any script, with FriBidi and HarfBuzz. The glyphs come out in left-to-right order.
#pragma once

#include "runtime/media/type_fallback.h"

// A positioned glyph. x and y are in the main font's units, from the left end of the line.
typedef struct {
    type_face *face;
    uint32_t id;
    uint32_t character; // The index in the line of the first character that this glyph draws.
    double x, y;
} type_glyph;

typedef struct {
    VEC(type_glyph) glyphs;
    double advance;
} type_line;

// Shapes `count` characters of the request's text from `first` on. `faces` has a font for each character of the text,
// and all are scaled to the main font's em. `tracking` is extra letter spacing. It is added only between clusters of
// glyphs, so an accent stays on its letter.
type_line type_shape(const type_request *request, type_face *const *faces, uint32_t first, uint32_t count,
                     double tracking);
