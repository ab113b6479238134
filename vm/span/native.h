// What a file from `voltac --emit c` is written in: the span ops one pixel at a time, to be strung into loops.
//
// A block is a run of instructions with no jump. Its narrow ones come first, and leave what the wide ones need in
// constants. The wide ones then share one loop over the span, whose registers are the processor's.
#pragma once

#define VVM_LANES 1
#define LANE_FOLDS_CONSTANTS
#include "float_maths.h"
#include "float_texels.h"
#include "show.h"
#include "splat.h"

// Every block declares the same variables, and may not use them all.
#pragma GCC diagnostic ignored "-Wunused-variable"

#define NATIVE_BLOCK(name) static __attribute__((noinline)) void name(const vvm_span *span)
#define NATIVE_REGISTERS(first_narrow)             \
    const lane column = span->column;              \
    native_part inside = {0, span->count};         \
    const lane *const u = span->machine->uniforms; \
    lane *const n = span->first_wide > (first_narrow) ? span->registers[first_narrow] : NULL
#define SPAN_OF(index) (span->registers[index] + 1)
#define RUNNING (!VVM_CANCELLED(span->machine))
#define IN(...) ((const uint16_t[]){__VA_ARGS__})

// Outside a loop over pixels, whether any of these caches has yet to be filled; and the same within one.
#define EMPTY(caches) ((caches) & ~(unsigned)span->filled)
#define FILLING(caches) ((caches) & (USUAL ? USUALLY_EMPTY : empty))

// Some pixels of a span, counted from its first.
typedef struct {
    size_t first, end;
} native_part;

// Each loop is compiled three times. The first copy is for the usual case: only the caches of the file's USUALLY_EMPTY
// have yet to be filled, the layer has the format that voltac was given, and the pixel is `inside`, where no read along
// a row passes an edge. The second is for that case in a row that every disc misses. The third is for any other case.
#define NATIVE_LOOP(usual, missed, end, ...)         \
    {                                                \
        enum { USUAL = (usual), MISSED = (missed) }; \
        do {                                         \
            __VA_ARGS__                              \
        } while (++i < (end));                       \
    }
#define EACH_PIXEL(caches, usual, missed, ...)                                        \
    const unsigned empty = ~(unsigned)span->filled;                                   \
    const size_t pixels = span->count;                                                \
    if ((empty ^ USUALLY_EMPTY) & (caches) || !(usual) || inside.first >= inside.end) \
        inside.first = pixels;                                                        \
    for (size_t i = 0, stop = inside.first;; stop = pixels) {                         \
        if (__builtin_expect(i < stop, 0))                                            \
            NATIVE_LOOP(0, 0, stop, __VA_ARGS__)                                      \
        if (i == pixels)                                                              \
            break;                                                                    \
        if (missed)                                                                   \
            NATIVE_LOOP(1, 1, inside.end, __VA_ARGS__)                                \
        else                                                                          \
            NATIVE_LOOP(1, 0, inside.end, __VA_ARGS__)                                \
    }

LANE_FUNCTION uint32_t native_count(lane count, uint32_t limit) { return lane_clamp(count, 0, limit); }

// Starts with the cell at a column that no coordinate can have, since saturation is symmetric.
LANE_FUNCTION void native_start(noise_line *line, lane y, lane z, const uint16_t *in) {
    noise_start(&line->cell, 0, z, in);
    line->cell.column = SIGN_BIT;
    line->y = y;
}

LANE_FUNCTION lane_parts native_slopes(lane_codes slopes) { return (lane_parts){{0, slopes.first, slopes.second, 0}}; }

// `first` is the table's first entry.
LANE_FUNCTION lane_parts native_lookup(const void *first, vvm_table table, lane position, unsigned p, unsigned point) {
    const bool codes = table.format == VVM_FORMAT_U16;
    const lane last = last_position(table, point), at = lane_up_to(position, last);
    const palette_mix by = palette_mix_of(fixed_fraction(at, point) >> 20);
    lane_parts found = {{0}};
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++) {
        const void *entries = (const uint8_t *)first + k * (table.length + 1U) * vvm_format_bytes(table.format);
        if (p >> k & 1)
            found.of[k] = codes && __builtin_popcount(p) == 3
                              ? palette_mixed((const uint16_t *)entries + (at >> point), by)
                              : between_entries(entries, at, last, point, 1, codes);
    }
    return found;
}

// One slice of a plane.
typedef struct {
    const uint8_t *texels;
    size_t channel_bytes;
    uint32_t stride, last_column, last_row;
} native_view;

// `plane` is the image's record of it, which the C compiler then sees as constants.
LANE_FUNCTION native_view native_open(const vvm_span *span, vvm_plane plane, lane slice, const uint16_t *in) {
    const vvm_plane_state *state = &span->machine->planes[in[0]];
    if (!__builtin_constant_p(slice) || slice)
        slice = lane_clamp(slice, 0, state->slices - 1);
    return (native_view){vvm_texels_of(&plane, state, in[1], slice), state->channel_bytes, state->stride,
                         state->width - 1U, state->height - 1U};
}

LANE_FUNCTION uint8_t *native_store_start(const vvm_span *span, vvm_plane plane, unsigned index, unsigned age,
                                          unsigned channel) {
    const vvm_plane_state *state = &span->machine->planes[index];
    return vvm_texels_of(&plane, state, age, span->slice) + channel * state->channel_bytes +
           ((size_t)span->row * state->stride + span->column) * vvm_format_bytes(plane.format);
}

// A row of a plane, and the column in it that the span's first pixel reads.
typedef struct {
    lane column, row;
} native_run;

// Narrows `inside` to the pixels that read within the plane.
LANE_FUNCTION void native_keep_inside(native_part *inside, native_view view, native_run run) {
    const int32_t column = (int32_t)run.column;
    if (run.row > view.last_row || column > (int32_t)view.last_column || column < -VVM_MOST_SIDE) {
        inside->end = 0;
        return;
    }
    inside->first = lane_max((lane)inside->first, -run.column);
    inside->end = lane_min((lane)inside->end, view.last_column + 1 - run.column);
}

LANE_FUNCTION lane_parts native_texel(native_view view, unsigned bytes, native_run run, size_t i, unsigned p) {
    const uint8_t *texel = view.texels + ((size_t)run.row * view.stride + (size_t)(int32_t)run.column + i) * bytes;
    lane_parts found = {{0}};
#pragma GCC unroll 4
    for (unsigned k = 0; k < 4; k++, texel += view.channel_bytes)
        if (p >> k & 1)
            found.of[k] = decode(lane_load(texel, bytes), bytes);
    return found;
}

// An instruction whose results go to `found`.
LANE_FUNCTION instruction native_instruction(const vvm_span *span, lane_parts *found, unsigned p, const uint16_t *in) {
    instruction op = {.span = span, .in = in, .p = p};
    for (unsigned k = 0; k < 4; k++)
        if (p >> k & 1)
            op.to[op.wanted++] = &found->of[k];
    return op;
}

// A read of any place, as the interpreter makes it.
static __attribute__((noinline, unused)) lane_parts native_read(const vvm_span *span, vvm_op name, lane x, lane y,
                                                                lane z, unsigned p, const uint16_t *in) {
    lane_parts found = {{0}};
    const instruction op = native_instruction(span, &found, p, in);
    texel_source from;
    open_source(&from, &op);
    (name == VVM_SAMPLE ? sample_anywhere : load_anywhere)(&from, 0, x, y, slice_start(&from, z));
    return found;
}

static __attribute__((noinline, unused)) lane_parts native_fsample(const vvm_span *span, lane x, lane y, lane z,
                                                                   unsigned p, const uint16_t *in) {
    lane_parts found = {{0}};
    const instruction op = native_instruction(span, &found, p, in);
    float_source plane;
    open_float_source(&plane, &op);
    fsample_anywhere(&plane, 0, x, y, slice_start(&plane.from, z));
    return found;
}

LANE_FUNCTION lane_parts native_load(const vvm_span *span, native_view view, unsigned bytes, lane x, lane y, lane z,
                                     unsigned p, const uint16_t *in) {
    if (__builtin_expect(x > view.last_column || y > view.last_row, 0)) {
        if (in[2] != VVM_EDGE_CLAMP)
            return native_read(span, VVM_LOAD, x, y, z, p, in);
        x = lane_clamp(x, 0, view.last_column);
        y = lane_clamp(y, 0, view.last_row);
    }
    return native_texel(view, bytes, (native_run){x, y}, 0, p);
}

// The row in which most of a loadRun's texels lie.
LANE_FUNCTION native_run native_find_run(const vvm_span *span, native_view view, lane offset) {
    const lane first = span->column + offset, width = view.last_column + 1;
    const lane row = view.last_row ? lane_min(lane_max(first + span->count / 2, 0) / width, view.last_row) : 0;
    return (native_run){first - row * width, row};
}

LANE_FUNCTION lane_parts native_load_run(native_view view, unsigned bytes, native_run run, lane i, unsigned p) {
    const lane width = view.last_column + 1, number = run.row * width + run.column + i;
    if (number >= width * (view.last_row + 1))
        return (lane_parts){{0}};
    const lane y = view.last_row ? number / width : 0;
    return native_texel(view, bytes, (native_run){number - y * width, y}, 0, p);
}

// At a clamped edge the texel to the right is read and has no weight. Every plane has room for that.
LANE_FUNCTION lane_parts native_sample(const vvm_span *span, native_view view, unsigned bytes, lane x, lane y, lane z,
                                       unsigned p, const uint16_t *in) {
    size_t below = (size_t)view.stride * bytes;
    if (__builtin_expect(x >> 16 >= view.last_column || y >> 16 >= view.last_row, 0)) {
        if (in[2] != VVM_EDGE_CLAMP)
            return native_read(span, VVM_SAMPLE, x, y, z, p, in);
        x = lane_clamp(x, 0, view.last_column << 16);
        y = lane_clamp(y, 0, view.last_row << 16);
        below = y >> 16 < view.last_row ? below : 0;
    }
    const uint8_t *texel = view.texels + ((size_t)(y >> 16) * view.stride + (x >> 16)) * bytes;
    lane_parts found = {{0}};
#pragma GCC unroll 4
    for (unsigned k = 0; k < 4; k++, texel += view.channel_bytes)
        if (p >> k & 1)
            found.of[k] = blend_texels(
                (lane_codes){lane_load(texel, bytes), lane_load(texel + bytes, bytes)},
                (lane_codes){lane_load(texel + below, bytes), lane_load(texel + below + bytes, bytes)}, x, y, bytes);
    return found;
}

// Where the span starts in the layer, if that has the format of `usual`; otherwise NULL.
LANE_FUNCTION uint8_t *native_layer(const vvm_span *span, const vvm_layer *usual) {
    const vvm_layer *layer = &span->machine->config.layer;
    bool same = layer->bytes == usual->bytes && layer->srgb == usual->srgb && layer->channels == usual->channels;
#pragma GCC unroll 5
    for (unsigned slot = 0; slot < usual->channels; slot++)
        same = same && layer->order[slot] == usual->order[slot];
    return same ? show_start(span) : NULL;
}

LANE_FUNCTION void native_show(uint8_t *to, size_t i, const vvm_layer *usual, lane_parts colour, const uint16_t *in) {
    lane light[VVM_WHITE + 1] = {to_code(colour.of[0], in[0]), to_code(colour.of[1], in[1]),
                                 to_code(colour.of[2], in[2]), to_code(colour.of[3], in[3])};
    bool has_white = false;
#pragma GCC unroll 5
    for (unsigned slot = 0; slot < usual->channels; slot++)
        has_white |= usual->order[slot] == VVM_WHITE;
    if (has_white)
        move_into_white(light);
    to += i * usual->channels * usual->bytes;
#pragma GCC unroll 5
    for (unsigned slot = 0; slot < usual->channels; slot++, to += usual->bytes) {
        unsigned k = usual->order[slot];
        lane_store(to, usual->bytes, encode_sample(light[k], usual->bytes, usual->srgb && k != VVM_ALPHA));
    }
}

// Writes four registers to a layer that has any other format.
static __attribute__((unused)) void native_show_span(const vvm_span *span, const uint16_t *registers,
                                                     const uint16_t *in) {
    instruction op = {.span = span, .in = in};
    for (int k = 0; k < 4; k++)
        op.from[k] = register_cursor(span, registers[k]);
    run_show(&op);
}

// Defines what VVM_NATIVE declares, from the file's `image` and `run`. The VM's spans must be no longer than the
// file's.
#define NATIVE_EFFECT(NAME)                                                                               \
    VVM_NATIVE(NAME);                                                                                     \
    static vvm_config with_engine(vvm_config config) {                                                    \
        static const vvm_engine engine = {"native", VVM_LANES, run, HAS_SPLATS ? run_splat : NULL};       \
        config.engine = &engine;                                                                          \
        return config;                                                                                    \
    }                                                                                                     \
    vvm_status NAME##_measure(const vvm_config *config, vvm_needs *needs) {                               \
        const vvm_config own = with_engine(*config);                                                      \
        return vvm_measure(&image, sizeof image, &own, needs);                                            \
    }                                                                                                     \
    vvm_status NAME##_prepare(const vvm_config *config, void *block, size_t block_bytes, vvm **machine) { \
        const vvm_config own = with_engine(*config);                                                      \
        vvm_status status = vvm_prepare(&image, sizeof image, &own, block, block_bytes, machine);         \
        return status == VVM_OK && (*machine)->span > VVM_SPAN ? VVM_BAD_CONFIG : status;                 \
    }
