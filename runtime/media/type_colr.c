// Reads a glyph's layers from a COLR table. Version 0 is a stack of outlines, each in one colour. Version 1 is a tree
// that adds gradients, transforms and blending. Debian 12's FreeType gives nothing for version 1, so this reads that
// from the table itself. The paints of a variable font keep their default values.
#include "runtime/media/type_face.h"

#include <stdlib.h>

enum {
    FOREGROUND = 0xFFFF, // The palette index that stands for the text's own colour.
    MOST_PARTS = 1 << 15 // Of one glyph's layers and stops. A damaged font could otherwise make billions.
};

// Where the table's header has the offsets of its lists.
enum { GLYPH_LIST = 14, LAYER_LIST = 18, CLIP_LIST = 22 };

// The formats of a paint. Most are followed by a variable twin, which only adds a field at the end.
enum { LAYERS = 1, SOLID, LINEAR = 4, RADIAL = 6, SWEEP = 8, GLYPH = 10, OTHER_GLYPH, TRANSFORM, TRANSLATE = 14 };
enum { SCALE = 16, SCALE_EVENLY = 20, ROTATE = 24, SKEW = 28, COMPOSITE = 32, ABOUT_A_CENTRE = 2 };

typedef struct {
    const type_face *face;
    arena *memory;
    FT_Color *palette;
    uint32_t colours, parts;
    bool damaged;
} reader;

// These read at *at, which is an offset in the table, and move it on.
static uint32_t take(reader *r, uint64_t *at, int bytes) {
    uint32_t number = 0;
    r->damaged |= *at + (uint64_t)bytes > r->face->colr_length;
    for (; bytes > 0; bytes--, ++*at)
        number = number << 8 | (r->damaged ? 0U : r->face->colr[*at]);
    return number;
}

static double take_length(reader *r, uint64_t *at) { return (int16_t)take(r, at, 2); }
static double take_fraction(reader *r, uint64_t *at) { return take_length(r, at) / 16384; }
static double take_radians(reader *r, uint64_t *at) { return take_fraction(r, at) * acos(-1); }

static void take_point(reader *r, uint64_t *at, double point[2]) {
    point[0] = take_length(r, at);
    point[1] = take_length(r, at);
}

static uint32_t number_at(reader *r, uint64_t at, int bytes) { return take(r, &at, bytes); }

static type_layer *new_layer(reader *r, type_layer_kind kind, type_matrix matrix) {
    r->damaged |= ++r->parts > MOST_PARTS;
    return ARENA_COPY(r->memory, (type_layer){.kind = kind, .matrix = matrix, .box = TYPE_EMPTY_BOX});
}

static void add_stop(reader *r, type_layer *fill, double offset, uint32_t index, double opacity) {
    r->damaged |= ++r->parts > MOST_PARTS || (index != FOREGROUND && index >= r->colours);
    const FT_Color c = index < r->colours ? r->palette[index] : (FT_Color){255, 255, 255, 255};
    const float alpha = (float)(fmin(fmax(opacity, 0), 1) * c.alpha / 255), gain = alpha / 255;
    VEC_PUSH(r->memory, fill->stops,
             (type_stop){offset,
                         fill->stops.count,
                         {{gain * (float)c.red, gain * (float)c.green, gain * (float)c.blue, alpha}}});
}

static void take_stop(reader *r, uint64_t *at, type_layer *fill, double offset) {
    const uint32_t index = take(r, at, 2);
    add_stop(r, fill, offset, index, take_fraction(r, at));
}

static int by_offset(const void *first, const void *second) {
    const type_stop *a = first, *b = second;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset) : (int)a->order - (int)b->order;
}

static void read_stops(reader *r, uint64_t at, bool variable, type_layer *fill) {
    const uint32_t extend = take(r, &at, 1);
    fill->extend = extend <= FT_COLR_PAINT_EXTEND_REFLECT ? (FT_PaintExtend)extend : FT_COLR_PAINT_EXTEND_PAD;
    for (uint32_t count = take(r, &at, 2); count && !r->damaged; count--, at += variable ? 4 : 0)
        take_stop(r, &at, fill, take_fraction(r, &at));
    if (fill->stops.count)
        qsort(fill->stops.items, fill->stops.count, sizeof(type_stop), by_offset);
    else
        fill->kind = TYPE_GROUP;
}

// The colour is constant along the line from the first point to a third, so the second is projected on to its normal.
static void take_line(reader *r, uint64_t *at, const double start[2], double end[2]) {
    double third[2];
    take_point(r, at, end);
    take_point(r, at, third);
    const double nx = third[1] - start[1], ny = start[0] - third[0];
    const double along = ((end[0] - start[0]) * nx + (end[1] - start[1]) * ny) / (nx * nx + ny * ny);
    end[0] = start[0] + along * nx;
    end[1] = start[1] + along * ny;
}

static type_layer *read_gradient(reader *r, uint64_t start, type_layer_kind kind, type_matrix matrix) {
    type_layer *fill = new_layer(r, kind, matrix);
    uint64_t at = start;
    const bool variable = take(r, &at, 1) % 2;
    read_stops(r, start + take(r, &at, 3), variable, fill);
    take_point(r, &at, fill->points[0]);
    if (kind == TYPE_LINEAR) {
        take_line(r, &at, fill->points[0], fill->points[1]);
    } else if (kind == TYPE_RADIAL) {
        fill->sizes[0] = take(r, &at, 2);
        take_point(r, &at, fill->points[1]);
        fill->sizes[1] = take(r, &at, 2);
    } else { // A sweep's angles are stored in half turns, less 1.
        fill->sizes[0] = take_fraction(r, &at) + 1;
        fill->sizes[1] = take_fraction(r, &at) + 1;
    }
    return fill;
}

static type_layer *new_clip(reader *r, FT_Outline outline, type_matrix m, type_layer *child) {
    type_layer *clip = new_layer(r, TYPE_CLIP, m);
    clip->outline = outline;
    clip->child = child;
    for (int i = 0; i < outline.n_points; i++) {
        const double x = (double)outline.points[i].x, y = (double)outline.points[i].y;
        type_box_add(&clip->box, m.xx * x + m.xy * y + m.dx, m.yx * x + m.yy * y + m.dy);
    }
    return clip;
}

static type_layer *clip_to_glyph(reader *r, uint32_t id, type_matrix matrix, type_layer *child) {
    FT_Outline outline = {0};
    r->damaged |= !type_face_outline(r->face, r->memory, id, &outline);
    return new_clip(r, outline, matrix, child);
}

// Searches sorted records that each start with a glyph. Returns the last one at or before `id`, or 0 if there is none.
static uint64_t find_record(reader *r, uint64_t first, uint32_t count, uint32_t size, uint32_t id) {
    uint64_t low = 0;
    for (uint64_t high = count; low < high && !r->damaged;) {
        const uint64_t middle = (low + high) / 2;
        if (number_at(r, first + middle * size, 2) <= id)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? first + (low - 1) * size : 0;
}

static type_layer *clip_to_box(reader *r, uint32_t id, type_matrix matrix, type_layer *child) {
    const uint64_t list = number_at(r, CLIP_LIST, 4);
    const uint64_t record = list ? find_record(r, list + 5, number_at(r, list + 1, 4), 7, id) : 0;
    if (!record || id > number_at(r, record + 2, 2))
        return child;
    uint64_t at = list + number_at(r, record + 4, 3) + 1;
    FT_Outline outline = {.n_contours = 1, .n_points = 4, .points = ARENA_NEW(r->memory, FT_Vector, 4)};
    double corners[2][2];
    take_point(r, &at, corners[0]);
    take_point(r, &at, corners[1]);
    outline.tags = arena_allocate(r->memory, 4, sizeof *outline.tags);
    for (int i = 0; i < 4; i++) {
        outline.points[i] = (FT_Vector){(FT_Pos)corners[i / 2][0], (FT_Pos)corners[i == 1 || i == 2][1]};
        outline.tags[i] = FT_CURVE_TAG_ON;
    }
    outline.contours = arena_allocate(r->memory, 1, sizeof *outline.contours);
    *outline.contours = 3;
    return new_clip(r, outline, matrix, child);
}

// Reads the map of a paint whose format is from TRANSFORM up to COMPOSITE.
static type_matrix read_transform(reader *r, uint64_t start, uint32_t format) {
    uint64_t at = start + 4;
    type_matrix m = {.xx = 1, .yy = 1};
    if (format < TRANSLATE) {
        at = start + number_at(r, at, 3);
        double *const fields[] = {&m.xx, &m.yx, &m.xy, &m.yy, &m.dx, &m.dy};
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            *fields[i] = (int32_t)take(r, &at, 4) / 65536.0;
    } else if (format < SCALE) {
        m.dx = take_length(r, &at);
        m.dy = take_length(r, &at);
    } else if (format < ROTATE) {
        m.xx = take_fraction(r, &at);
        m.yy = format < SCALE_EVENLY ? take_fraction(r, &at) : m.xx;
    } else if (format < SKEW) {
        const double angle = take_radians(r, &at);
        m = (type_matrix){cos(angle), -sin(angle), 0, sin(angle), cos(angle), 0};
    } else {
        m.xy = -tan(take_radians(r, &at));
        m.yx = tan(take_radians(r, &at));
    }
    if (format >= SCALE && format & ABOUT_A_CENTRE) {
        double centre[2];
        take_point(r, &at, centre);
        m.dx = centre[0] - m.xx * centre[0] - m.xy * centre[1];
        m.dy = centre[1] - m.yx * centre[0] - m.yy * centre[1];
    }
    return m;
}

static type_layer *read_paint(reader *r, uint64_t start, type_matrix matrix, int depth);

// Returns NULL if version 1 of the table lacks the glyph.
static type_layer *read_tree(reader *r, uint32_t id, type_matrix matrix, int depth) {
    const uint64_t list = number_at(r, 0, 2) ? number_at(r, GLYPH_LIST, 4) : 0;
    const uint64_t record = list ? find_record(r, list + 4, number_at(r, list, 4), 6, id) : 0;
    if (!record || number_at(r, record, 2) != id)
        return NULL;
    return clip_to_box(r, id, matrix, read_paint(r, list + number_at(r, record + 2, 4), matrix, depth + 1));
}

static type_layer *read_group(reader *r, uint64_t start, type_matrix matrix, int depth) {
    type_layer *group = new_layer(r, TYPE_GROUP, matrix), **link = &group->child;
    const uint64_t list = number_at(r, LAYER_LIST, 4);
    uint64_t at = list + 4 + 4 * (uint64_t)number_at(r, start + 2, 4);
    for (uint32_t count = number_at(r, start + 1, 1); count && !r->damaged; count--, link = &(*link)->sibling)
        *link = read_paint(r, list + take(r, &at, 4), matrix, depth);
    return group;
}

static type_layer *read_blend(reader *r, uint64_t start, type_matrix matrix, int depth) {
    type_layer *blend = new_layer(r, TYPE_BLEND, matrix);
    const uint32_t mode = number_at(r, start + 4, 1);
    blend->mode = mode < FT_COLR_COMPOSITE_MAX ? (FT_Composite_Mode)mode : FT_COLR_COMPOSITE_CLEAR;
    blend->child = read_paint(r, start + number_at(r, start + 5, 3), matrix, depth);
    blend->child->sibling = read_paint(r, start + number_at(r, start + 1, 3), matrix, depth);
    return blend;
}

// Returns NULL for a format or a glyph that is unknown.
static type_layer *read_known(reader *r, uint64_t start, type_matrix matrix, int depth) {
    const uint32_t format = number_at(r, start, 1);
    if (!format || format > COMPOSITE)
        return NULL;
    if (format == LAYERS)
        return read_group(r, start, matrix, depth);
    if (format < LINEAR) {
        type_layer *fill = new_layer(r, TYPE_SOLID, matrix);
        take_stop(r, &(uint64_t){start + 1}, fill, 0);
        return fill;
    }
    if (format < GLYPH)
        return read_gradient(r, start,
                             format < RADIAL  ? TYPE_LINEAR
                             : format < SWEEP ? TYPE_RADIAL
                                              : TYPE_SWEEP,
                             matrix);
    if (format == OTHER_GLYPH)
        return read_tree(r, number_at(r, start + 1, 2), matrix, depth);
    if (format == COMPOSITE)
        return read_blend(r, start, matrix, depth);
    const uint64_t child = start + number_at(r, start + 1, 3);
    if (format != GLYPH)
        return read_paint(r, child, type_multiply(matrix, read_transform(r, start, format)), depth);
    const uint32_t id = number_at(r, start + 4, 2);
    return clip_to_glyph(r, id, matrix, read_paint(r, child, matrix, depth));
}

static type_layer *read_paint(reader *r, uint64_t start, type_matrix matrix, int depth) {
    type_layer *layer = !r->damaged && depth < TYPE_DEEPEST_LAYER ? read_known(r, start, matrix, depth + 1) : NULL;
    r->damaged |= !layer;
    return layer ? layer : new_layer(r, TYPE_GROUP, matrix);
}

// Returns NULL if version 0 of the table lacks the glyph.
static type_layer *read_stack(reader *r, uint32_t id, type_matrix matrix) {
    const uint64_t record = find_record(r, number_at(r, 4, 4), number_at(r, 2, 2), 6, id);
    if (!record || number_at(r, record, 2) != id)
        return NULL;
    type_layer *group = new_layer(r, TYPE_GROUP, matrix), **link = &group->child;
    uint64_t at = number_at(r, 8, 4) + 4 * (uint64_t)number_at(r, record + 2, 2);
    for (uint32_t count = number_at(r, record + 4, 2); count && !r->damaged; count--, link = &(*link)->sibling) {
        type_layer *fill = new_layer(r, TYPE_SOLID, matrix);
        *link = clip_to_glyph(r, take(r, &at, 2), matrix, fill);
        add_stop(r, fill, 0, take(r, &at, 2), 1);
    }
    return group;
}

// Only the outermost clips count, since nothing is drawn outside them.
static void add_bounds(const type_layer *layer, type_box *box) {
    if (layer->kind != TYPE_CLIP) {
        for (const type_layer *child = layer->child; child; child = child->sibling)
            add_bounds(child, box);
    } else if (layer->outline.n_points > 0) {
        type_box_add(box, layer->box.low[0], layer->box.low[1]);
        type_box_add(box, layer->box.high[0], layer->box.high[1]);
    }
}

bool type_read_layers(const type_face *face, arena *memory, uint32_t id, type_art *out) {
    if (!face->colr_length)
        return true;
    reader r = {.face = face, .memory = memory};
    FT_Palette_Data palettes;
    if (!FT_Palette_Data_Get(face->glyphs, &palettes) && !FT_Palette_Select(face->glyphs, 0, &r.palette) && r.palette)
        r.colours = palettes.num_palette_entries;
    const type_matrix identity = {.xx = 1, .yy = 1};
    const type_layer *tree = read_tree(&r, id, identity, 0);
    out->layers = tree ? tree : read_stack(&r, id, identity);
    out->coloured = out->layers;
    if (out->layers)
        add_bounds(out->layers, &out->box);
    // A font's coordinates have 16 bits, so only a damaged transform reaches this far.
    for (int axis = 0; axis < 2; axis++)
        r.damaged |= out->box.low[axis] < -65536 || out->box.high[axis] > 65536;
    return !r.damaged;
}
