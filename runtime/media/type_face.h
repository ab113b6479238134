// An open font of any kind, at one weight and, if it is a bitmap font, at one size.
#pragma once

#include "runtime/media/type.h"
#include "runtime/media/type_art.h"

#include <hb.h>

enum { TYPE_PIXEL = 64 }; // A bitmap font's units in one of its pixels.

// Lengths are in the font's units.
typedef struct {
    FT_Face glyphs;
    hb_font_t *shaper;
    double em, ascender, descender;
    bool is_bitmap;   // It is made for one size in pixels. A font of colour bitmaps is not, since emoji scale freely.
    uint32_t strikes; // How many sizes a bitmap font has.
    const type_art **arts; // The glyphs that have been loaded, by their ids.
    const uint8_t *colr;   // The COLR table, if the font has one.
    unsigned colr_length;
} type_face;

// Opens a font that has been read, until `owner` is released. Returns NULL if it is not a font or is damaged.
type_face *type_face_open(arena *owner, FT_Library library, const font_file *file, int weight, uint32_t strike);
// Loads a glyph into `memory`, once. Returns NULL if it is damaged, or is only an SVG picture.
const type_art *type_face_art(type_face *face, arena *memory, uint32_t id);
// Copies a glyph's plain outline into `memory`. Returns false if it has none or is damaged.
bool type_face_outline(const type_face *face, arena *memory, uint32_t id, FT_Outline *out);

// type_colr.c

// Reads a glyph's layers into `out`, if the font's COLR table has any for it. Returns false if they are damaged.
bool type_read_layers(const type_face *face, arena *memory, uint32_t id, type_art *out);
