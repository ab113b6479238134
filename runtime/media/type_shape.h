// Turns one line of any script into glyphs from left to right.
#ifndef VOLTA_RUNTIME_MEDIA_TYPE_SHAPE_H
#define VOLTA_RUNTIME_MEDIA_TYPE_SHAPE_H

#include "ir/base/arena.h"
#include "ir/base/vec.h"

#include <hb.h>

// In the font's units, from the start of the line.
typedef struct {
    uint32_t id;
    uint32_t character; // The first of those in the line that it draws.
    double x, y;
} type_glyph;

typedef struct {
    VEC(type_glyph) glyphs;
    uint32_t characters;
    double advance;
} type_line;

// `tracking` goes between clusters of glyphs, so a mark stays on its letter.
type_line type_shape(arena *memory, hb_font_t *font, hb_buffer_t *buffer, const char *bytes, int length,
                     double tracking);

#endif
