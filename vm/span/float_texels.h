// The span ops that read planes and tables at float positions. Each has a fast path, for neighbouring pixels that read
// neighbouring texels, and a general path. Both blend the same numbers in the same order.
#pragma once

#include "float_lanes.h"
#include "floats.h"
#include "texels.h"

// A position as the texel before it, and how far it lies toward the next.
typedef struct {
    lane texel, fraction;
} straddle;

LANE_FUNCTION straddle straddle_of(lane at) {
    at = float_min(float_max(float_of(-0x1p30F), at), float_of(0x1p30F));
    const lane whole = float_floor(at);
    return (straddle){float_to_int(whole), float_sub(at, whole)};
}

// How a plane's texels become floats.
typedef enum { TEXELS_FLOAT, TEXELS_WIDE_CODES, TEXELS_INTEGER } texel_kind;

typedef struct {
    texel_source from;
    texel_kind kind;
    lane scales[4]; // Of each wanted channel, to apply after blending.
} float_source;

static __attribute__((unused)) void open_float_source(float_source *plane, const instruction *op) {
    const vvm_plane *record = &op->span->machine->image.planes[op->in[0]];
    open_source(&plane->from, op);
    plane->kind = record->format == VVM_FORMAT_U16 ? TEXELS_WIDE_CODES
                  : vvm_holds_floats(record)       ? TEXELS_FLOAT
                                                   : TEXELS_INTEGER;
    int channel = -1;
    for (unsigned k = 0; k < op->wanted; k++) {
        const int point = record->points[channel = next_wanted(op, channel)];
        plane->scales[k] = record->format == VVM_FORMAT_U8    ? float_of(1.0F / 255)
                           : plane->kind == TEXELS_WIDE_CODES ? float_power_of_two(-16)
                                                              : float_power_of_two(plane->kind ? -point : 0);
    }
}

// The greatest 16-bit code stands for 1.
LANE_FUNCTION lane texel_to_float(lane texel, texel_kind kind) {
    if (kind == TEXELS_WIDE_CODES)
        texel = lane_if_equal(texel, lane_of(65535), lane_of(65536), texel);
    return kind == TEXELS_FLOAT ? texel : float_from_int(texel);
}

LANE_FUNCTION lane blend_pair(lane_codes pair, lane t, texel_kind kind) {
    return float_lerp(texel_to_float(pair.first, kind), texel_to_float(pair.second, kind), t);
}

static __attribute__((noinline)) void fsample_anywhere(const float_source *plane, size_t i, lane a, lane b, lane top) {
    const texel_source *from = &plane->from;
    const straddle x = straddle_of(a), y = straddle_of(b);
    texel_place columns[2], rows[2];
    LANE_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        columns[k] = bring_inside(x.texel + k, from->width, from->edge);
        rows[k] = bring_inside(y.texel + k, from->height, from->edge);
    }
    for (unsigned k = 0; k < from->op->wanted; k++) {
        lane sides[2];
        LANE_UNROLL
        for (int j = 0; j < 2; j++) {
            const lane start = (top + rows[j].at) * from->stride;
            const texel_place left = {start + columns[0].at, rows[j].kept & columns[0].kept};
            const texel_place right = {start + columns[1].at, rows[j].kept & columns[1].kept};
            sides[j] = blend_pair((lane_codes){fetch(from, k, left), fetch(from, k, right)}, x.fraction, plane->kind);
        }
        from->op->to[k][i] = float_mul(float_lerp(sides[0], sides[1], y.fraction), plane->scales[k]);
    }
}

#if VVM_LANES > 1
// Two neighbouring numbers from each place, out of LANE_WINDOW + 1 that lie side by side.
LANE_FUNCTION lane_codes pick_neighbours(const uint8_t *window, lane index, unsigned bytes) {
    if (bytes == 2) {
        const lane both = lane_pick_codes((const uint16_t *)window, index);
        return (lane_codes){both & 0xFFFF, both >> 16};
    }
    const uint8_t *next = window + bytes;
    return (lane_codes){lane_pick_of_two(lane_load(window, 4), lane_load(window + sizeof(lane), 4), index),
                        lane_pick_of_two(lane_load(next, 4), lane_load(next + sizeof(lane), 4), index)};
}
#endif

LANE_FUNCTION lane_codes fetch_neighbours(const uint8_t *texels, lane index, unsigned bytes) {
    return bytes == 2 ? lane_fetch_codes((const uint16_t *)texels, index)
                      : (lane_codes){lane_fetch(texels, index, 4), lane_fetch(texels + 4, index, 4)};
}

// Samples lane `i`, all of whose texels lie within the slice that starts at row `top`.
LANE_FUNCTION void fsample_within(const float_source *plane, size_t i, straddle x, straddle y, size_t top,
                                  texel_kind kind) {
    const texel_source *from = &plane->from;
    const unsigned bytes = kind == TEXELS_WIDE_CODES ? 2 : 4, wanted = from->op->wanted;
    const size_t stride = from->stride, below = stride * bytes;
#if VVM_LANES > 1
    const uint32_t column = (uint32_t)lane_lower_end(x.texel), row = (uint32_t)lane_lower_end(y.texel);
    const lane across = x.texel - column, down = y.texel - row;
    const size_t start = row * stride + column, deep = !lane_all_zero(down);
    if (lane_all_below(across, lane_of(LANE_WINDOW)) && lane_all_below(down, lane_of(2)) &&
        start + (1 + deep) * stride + LANE_WINDOW < from->height * stride) {
        for (unsigned k = 0; k < wanted; k++) {
            const uint8_t *window = from->texels[k] + (top * stride + start) * bytes;
            lane upper = blend_pair(pick_neighbours(window, across, bytes), x.fraction, kind);
            lane lower = blend_pair(pick_neighbours(window + below, across, bytes), x.fraction, kind);
            if (deep) {
                const lane third = blend_pair(pick_neighbours(window + 2 * below, across, bytes), x.fraction, kind);
                upper = lane_if_equal(down, LANE_ZERO, upper, lower);
                lower = lane_if_equal(down, LANE_ZERO, lower, third);
            }
            from->op->to[k][i] = float_mul(float_lerp(upper, lower, y.fraction), plane->scales[k]);
        }
        return;
    }
#endif
    const lane index = y.texel * (uint32_t)stride + x.texel;
    for (unsigned k = 0; k < wanted; k++) {
        const uint8_t *texels = from->texels[k] + top * below;
        const lane upper = blend_pair(fetch_neighbours(texels, index, bytes), x.fraction, kind);
        const lane lower = blend_pair(fetch_neighbours(texels + below, index, bytes), x.fraction, kind);
        from->op->to[k][i] = float_mul(float_lerp(upper, lower, y.fraction), plane->scales[k]);
    }
}

// Whether every position in the lane is too far outside the plane to touch a texel.
LANE_FUNCTION bool fsample_misses(const texel_source *from, lane x, lane y) {
    const lane before = float_of(-1), all = lane_of(-1);
    const lane across = float_if_less(x, float_of((float)from->width), all, LANE_ZERO);
    const lane down = float_if_less(y, float_of((float)from->height), all, LANE_ZERO);
    return lane_all_zero(float_if_less(before, x, across, LANE_ZERO) & float_if_less(before, y, down, LANE_ZERO));
}

// Most spans miss a small picture, such as a letter. The results then hold one number, and so does what follows.
LANE_FUNCTION bool fsample_clears(const texel_source *from) {
    const instruction *op = from->op;
    cursor xs = op->from[0], ys = op->from[1];
    for (size_t i = 0; i < op->lanes; i++)
        if (!fsample_misses(from, cursor_read(&xs), cursor_read(&ys)))
            return false;
    for (unsigned k = 0; k < 4; k++)
        if (op->p >> k & 1)
            set_register(op->span, op->words[k], LANE_ZERO);
    return true;
}

SPAN_OP(fsample) {
    float_source plane;
    open_float_source(&plane, op);
    const texel_source *from = &plane.from;
    const bool clear_edge = from->edge == VVM_EDGE_TRANSPARENT;
    if (clear_edge && fsample_clears(from))
        return;
    cursor xs = op->from[0], ys = op->from[1], zs = op->from[2];
    const size_t top = (uint32_t)lane_first(slice_start(from, *zs.at));
    const lane last_column = lane_of((int32_t)from->width - 1), last_row = lane_of((int32_t)from->height - 1);
    const bool quick = !zs.step && plane.kind != TEXELS_INTEGER;
    for (size_t i = 0; i < op->lanes; i++) {
        const lane a = cursor_read(&xs), b = cursor_read(&ys), slice = cursor_read(&zs);
        const straddle x = straddle_of(a), y = straddle_of(b);
        if (quick && lane_all_below(x.texel, last_column) && lane_all_below(y.texel, last_row)) {
            if (plane.kind == TEXELS_FLOAT)
                fsample_within(&plane, i, x, y, top, TEXELS_FLOAT);
            else
                fsample_within(&plane, i, x, y, top, TEXELS_WIDE_CODES);
        } else if (clear_edge && fsample_misses(from, a, b)) {
            for (unsigned k = 0; k < op->wanted; k++)
                op->to[k][i] = LANE_ZERO;
        } else {
            fsample_anywhere(&plane, i, a, b, slice_start(from, slice));
        }
    }
}

// The channels of a table of floats that `wanted` has bits for. Its entries are `spacing` apart.
LANE_FUNCTION lane_parts float_lookup(const void *first, uint32_t length, unsigned spacing, lane position,
                                      unsigned wanted) {
    const lane at = float_min(float_max(FLOAT_ZERO, position), float_of((float)(length - 1)));
    const lane index = float_to_int(at), t = float_sub(at, float_from_int(index));
    const size_t channel_bytes = (size_t)(length + 1) * spacing * sizeof(float);
    const uint8_t *entries = first;
    lane_parts found = {{FLOAT_ZERO}};
#if VVM_LANES > 1
    const bool single = lane_all_zero(index ^ lane_of(lane_first(index)));
    int32_t start = lane_lower_end(index) - LANE_WINDOW / 4, latest = (int32_t)length - LANE_WINDOW;
    start = start < 0 ? 0 : start;
    start = start < latest ? start : latest;
    const bool near = spacing == 1 && start >= 0 && lane_all_below(index - (uint32_t)start, lane_of(LANE_WINDOW));
#endif
#pragma GCC unroll 4
    for (unsigned k = 0; k < 4; k++, entries += channel_bytes) {
        if (!(wanted >> k & 1))
            continue;
        lane_codes pair;
#if VVM_LANES > 1
        const int32_t *own = (const int32_t *)entries + (size_t)lane_first(index) * spacing;
        if (near)
            pair = pick_neighbours(entries + (size_t)start * sizeof(float), index - (uint32_t)start, 4);
        else if (single)
            pair = (lane_codes){lane_of(own[0]), lane_of(own[spacing])};
        else
#endif
            pair = (lane_codes){lane_fetch(entries, index * spacing, 4), lane_fetch(entries, (index + 1) * spacing, 4)};
        found.of[k] = float_lerp(pair.first, pair.second, t);
    }
    return found;
}

SPAN_OP(flookup) {
    const vvm_image *image = &op->span->machine->image;
    const vvm_table table = image->tables[op->in[0]];
    const bool uniform = table.format == VVM_FORMAT_UNIFORMS;
    const void *first = uniform ? (const void *)op->span->registers[table.start] : image->data + table.start;
    cursor positions = op->from[0];
    for (size_t i = 0; i < op->lanes; i++) {
        const lane_parts found =
            float_lookup(first, table.length, 1 + uniform * (VVM_LANES - 1U), cursor_read(&positions), op->p);
        lane *const *to = op->to;
#pragma GCC unroll 4
        for (unsigned k = 0; k < 4; k++)
            if (op->p >> k & 1)
                (*to++)[i] = found.of[k];
    }
}
