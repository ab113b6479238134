// What a glyph looks like, in a form that needs no open font: an outline, a bitmap, or layers of colour.
#pragma once

#include "ir/base/vec.h"
#include "ir/media.h"

#include <ft2build.h>
#include <math.h>
#include FT_FREETYPE_H
#include FT_COLOR_H

typedef struct {
    double low[2], high[2];
} type_box;
#define TYPE_EMPTY_BOX ((type_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline void type_box_add(type_box *box, double x, double y) {
    *box = (type_box){{fmin(box->low[0], x), fmin(box->low[1], y)}, {fmax(box->high[0], x), fmax(box->high[1], y)}};
}

// An affine map. A point's new x is xx * x + xy * y + dx.
typedef struct {
    double xx, xy, dx, yx, yy, dy;
} type_matrix;

// Red, green, blue and alpha, encoded as sRGB and premultiplied. Browsers mix a glyph's colours in that form, so fonts
// are drawn for it.
typedef struct {
    float rgba[4];
} type_colour;

typedef struct {
    double offset;
    uint32_t order; // Its place in the font, which decides between stops at one offset.
    type_colour colour;
} type_stop;

typedef enum {
    TYPE_GROUP,
    TYPE_CLIP,
    TYPE_BLEND,
    TYPE_SOLID,
    TYPE_LINEAR,
    TYPE_RADIAL,
    TYPE_SWEEP,
} type_layer_kind;

enum { TYPE_DEEPEST_LAYER = 64 }; // This ends a cycle in a damaged font.

// A node of a COLR table's tree. A group draws its children in order. A clip draws its child within an outline. A blend
// combines its second child with its first, the backdrop. The other kinds fill the plane.
typedef struct type_layer {
    type_layer_kind kind;
    struct type_layer *child, *sibling;
    type_matrix matrix; // From the outline's or the gradient's own space to the glyph's.
    FT_Outline outline;
    type_box box; // Of a clip, in the glyph's space.
    FT_Composite_Mode mode;
    // A linear gradient has two points. A radial one has two centres and radii, and a sweep a centre and two angles.
    double points[2][2], sizes[2];
    FT_PaintExtend extend;
    VEC(type_stop) stops; // In order. A solid fill has one.
} type_layer;

// Lengths are in the font's units, from the glyph's origin. It has an outline with points, or texels, or layers, or
// else it is blank.
typedef struct {
    type_box box;
    bool coloured;
    FT_Outline outline;
    const uint16_t *texels; // They fill the box, and are laid out like an asset's.
    uint32_t width, height;
    const type_layer *layers;
} type_art;

// A glyph in a text. Its place is in the main font's units, and `scale` turns its own units into those.
typedef struct {
    const type_art *art;
    double x, y, scale;
} type_placed;

// A text asset's subject.
typedef struct {
    VEC(type_placed) glyphs;
    double unit; // The main font's units in one of the asset's.
} type_lettering;

// type_paint.c

// Starts FreeType, which lasts until `owner` is released.
FT_Library type_open_library(arena *owner);
// An ir_asset's `paint`.
void type_paint(const void *lettering, arena *memory, const ir_view *view, uint16_t *texels);
// Gives the texel for a colour.
void type_to_texel(type_colour colour, uint16_t texel[IR_MEDIA_CHANNELS]);

// type_layers.c

enum { TYPE_TILE = 128 };

// A rectangle of pixels, with y up. The high ends are excluded.
typedef struct {
    int low[2], high[2];
} type_area;

typedef struct type_painter type_painter;
type_painter *type_painter_new(arena *memory, FT_Library library);
// Draws layers in an area of at most TYPE_TILE pixels a side. The result has rows of TYPE_TILE, from the area's lower
// left corner, and lasts until the next call.
const type_colour *type_draw_layers(type_painter *self, const type_layer *layers, type_matrix to_pixels,
                                    type_area area);
// The map that applies `inner` and then `outer`.
type_matrix type_multiply(type_matrix outer, type_matrix inner);
// The pixels of `within` that the box touches, once `to_pixels`, which only scales and moves, has been applied.
type_area type_area_of(type_box box, type_matrix to_pixels, type_area within);

// type_fill.c

// The colour of a fill at a point of its own space.
type_colour type_fill_at(const type_layer *fill, double x, double y);
type_colour type_blend(FT_Composite_Mode mode, type_colour source, type_colour backdrop);
