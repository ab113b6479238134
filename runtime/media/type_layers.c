// Draws a colour glyph's tree of layers. It works one tile at a time, so that a huge glyph needs little memory.
#include "runtime/media/type_art.h"

#include <string.h>
#include FT_OUTLINE_H

enum { TILE_PIXELS = TYPE_TILE * TYPE_TILE };

struct type_painter {
    arena *memory;
    FT_Library library;
    type_matrix to_pixels;
    type_area tile;
    VEC(FT_Vector) points;
    // Each depth of the tree has its own buffers, which are made when they are first needed.
    float *masks[TYPE_DEEPEST_LAYER + 2];
    type_colour *sheets[TYPE_DEEPEST_LAYER + 2][2];
};

// Where a layer is drawn. A NULL mask lets everything through.
typedef struct {
    type_area area;
    const float *mask;
    type_colour *sheet;
    int depth;
} target;

type_matrix type_multiply(type_matrix outer, type_matrix inner) {
    const type_matrix a = outer, b = inner;
    return (type_matrix){a.xx * b.xx + a.xy * b.yx, a.xx * b.xy + a.xy * b.yy, a.xx * b.dx + a.xy * b.dy + a.dx,
                         a.yx * b.xx + a.yy * b.yx, a.yx * b.xy + a.yy * b.yy, a.yx * b.dx + a.yy * b.dy + a.dy};
}

type_area type_area_of(type_box box, type_matrix to_pixels, type_area within) {
    const double scale[] = {to_pixels.xx, to_pixels.yy}, shift[] = {to_pixels.dx, to_pixels.dy};
    type_area area;
    for (int axis = 0; axis < 2; axis++) {
        const double low = floor(box.low[axis] * scale[axis] + shift[axis]);
        const double high = ceil(box.high[axis] * scale[axis] + shift[axis]);
        area.low[axis] = (int)fmin(fmax(low, within.low[axis]), within.high[axis]);
        area.high[axis] = (int)fmin(fmax(high, area.low[axis]), within.high[axis]);
    }
    return area;
}

static size_t place_of(const type_painter *self, int x, int y) {
    return (size_t)(y - self->tile.low[1]) * TYPE_TILE + (size_t)(x - self->tile.low[0]);
}

static void clear(const type_painter *self, type_area area, void *buffer, size_t size) {
    for (int y = area.low[1]; y < area.high[1]; y++)
        memset((char *)buffer + size * place_of(self, area.low[0], y), 0, size * (size_t)(area.high[0] - area.low[0]));
}

static type_colour *clear_sheet(type_painter *self, type_area area, int depth, int which) {
    type_colour **sheet = &self->sheets[depth][which];
    *sheet = *sheet ? *sheet : ARENA_NEW(self->memory, type_colour, TILE_PIXELS);
    clear(self, area, *sheet, sizeof **sheet);
    return *sheet;
}

static void put_over(const target *to, size_t place, type_colour colour) {
    const float share = to->mask ? to->mask[place] : 1;
    float *below = to->sheet[place].rgba;
    for (int c = 0; c < 4; c++)
        below[c] = share * colour.rgba[c] + (1 - share * colour.rgba[3]) * below[c];
}

typedef struct {
    const type_painter *painter;
    const float *outer;
    float *mask;
} masking;

static void mask_spans(int y, int count, const FT_Span *spans, void *user) {
    const masking *job = user;
    for (const FT_Span *span = spans; span < spans + count; span++)
        for (size_t first = place_of(job->painter, span->x, y), i = first; i < first + span->len; i++)
            job->mask[i] = (float)span->coverage / UINT8_MAX * (job->outer ? job->outer[i] : 1);
}

// FreeType takes 64ths of a pixel, and refuses an outline that reaches further than this.
static FT_Pos to_64ths(double pixels) { return lround(fmin(fmax(64 * pixels, -0x1000000), 0x1000000)); }

// Narrows the target to the clip's outline. Returns false if nothing is left.
static bool clip(type_painter *self, const type_layer *layer, target *to) {
    const type_area area = to->area = type_area_of(layer->box, self->to_pixels, to->area);
    if (area.low[0] == area.high[0] || area.low[1] == area.high[1])
        return false;
    float **mask = &self->masks[to->depth];
    *mask = *mask ? *mask : ARENA_NEW(self->memory, float, TILE_PIXELS);
    clear(self, area, *mask, sizeof **mask);
    const type_matrix m = type_multiply(self->to_pixels, layer->matrix);
    FT_Outline outline = layer->outline;
    self->points.count = 0;
    for (int i = 0; i < outline.n_points; i++) {
        const double x = (double)outline.points[i].x, y = (double)outline.points[i].y;
        VEC_PUSH(self->memory, self->points,
                 (FT_Vector){to_64ths(m.xx * x + m.xy * y + m.dx), to_64ths(m.yx * x + m.yy * y + m.dy)});
    }
    outline.points = self->points.items;
    FT_Outline_Render(self->library, &outline,
                      &(FT_Raster_Params){.flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
                                          .gray_spans = mask_spans,
                                          .user = &(masking){self, to->mask, *mask},
                                          .clip_box = {area.low[0], area.low[1], area.high[0], area.high[1]}});
    to->mask = *mask;
    return true;
}

static void fill(const type_painter *self, const type_layer *layer, const target *to) {
    const type_matrix m = type_multiply(self->to_pixels, layer->matrix);
    const double determinant = m.xx * m.yy - m.xy * m.yx;
    for (int y = to->area.low[1]; y < to->area.high[1]; y++) {
        for (int x = to->area.low[0]; x < to->area.high[0]; x++) {
            const size_t place = place_of(self, x, y);
            const double u = x + 0.5 - m.dx, v = y + 0.5 - m.dy;
            if (!to->mask || to->mask[place] > 0)
                put_over(to, place,
                         type_fill_at(layer, (m.yy * u - m.xy * v) / determinant, (m.xx * v - m.yx * u) / determinant));
        }
    }
}

static void draw(type_painter *self, const type_layer *layer, target to);

static void blend(type_painter *self, const type_layer *layer, const target *to) {
    type_colour *backdrop = clear_sheet(self, to->area, to->depth, 0);
    type_colour *source = clear_sheet(self, to->area, to->depth, 1);
    draw(self, layer->child, (target){to->area, NULL, backdrop, to->depth});
    draw(self, layer->child->sibling, (target){to->area, NULL, source, to->depth});
    for (int y = to->area.low[1]; y < to->area.high[1]; y++)
        for (size_t i = place_of(self, to->area.low[0], y); i < place_of(self, to->area.high[0], y); i++)
            put_over(to, i, type_blend(layer->mode, source[i], backdrop[i]));
}

static void draw(type_painter *self, const type_layer *layer, target to) {
    to.depth++;
    if (layer->kind == TYPE_BLEND) {
        blend(self, layer, &to);
    } else if (layer->kind != TYPE_GROUP && layer->kind != TYPE_CLIP) {
        fill(self, layer, &to);
    } else if (layer->kind == TYPE_GROUP || clip(self, layer, &to)) {
        for (const type_layer *child = layer->child; child; child = child->sibling)
            draw(self, child, to);
    }
}

type_painter *type_painter_new(arena *memory, FT_Library library) {
    return ARENA_COPY(memory, (type_painter){.memory = memory, .library = library});
}

const type_colour *type_draw_layers(type_painter *self, const type_layer *layers, type_matrix to_pixels,
                                    type_area area) {
    self->to_pixels = to_pixels;
    self->tile = area;
    type_colour *sheet = clear_sheet(self, area, 0, 0);
    draw(self, layers, (target){.area = area, .sheet = sheet});
    return sheet;
}
