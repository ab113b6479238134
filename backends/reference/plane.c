#include "backends/reference/plane.h"

#include <float.h>
#include <math.h>

// Doubles miss a texel's centre or a code by far less than this. Forgiving it lets a plane that is read and stored
// again stay as it was, where rounding toward zero would otherwise take a code from it on every tick.
#define SLACK 1e-9
#define FARTHEST 1e15 // Texels: whole numbers up to here are exact, and fit an int64_t.

enum { OUTSIDE = -1, MOST_CHANNELS = 4 };

size_t plane_frame_bytes(const plane_frame *frame) {
    size_t code_bytes = ir_format_bytes(frame->format);
    return code_bytes * frame->channels * frame->most.width * frame->most.height * frame->most.depth;
}

static size_t first_code(const plane_frame *frame, size_t column, size_t row, size_t slice) {
    return ((slice * frame->most.height + row) * frame->most.width + column) * frame->channels;
}

static double clip(double value) { return !isfinite(value) || value < 0 ? 0 : value > 1 ? 1 : value; }

static uint8_t nearest_byte(double value) { return (uint8_t)(255 * value + 0.5); }

static uint16_t wide_code(double value) {
    double scaled = 65536 * value + SLACK;
    return (uint16_t)(scaled < UINT16_MAX ? scaled : UINT16_MAX);
}

void plane_write(const plane_frame *frame, const plane_span *span, uint32_t channel, const double *values) {
    size_t at = first_code(frame, span->column, span->row, span->slice) + channel;
    for (uint32_t i = 0; i < span->count; i++, at += frame->channels) {
        double value = values[i];
        switch (frame->format) {
        case IR_FORMAT_FLOAT: ((float *)frame->codes)[at] = fabs(value) <= FLT_MAX ? (float)value : 0; break;
        case IR_FORMAT_WIDE: ((uint16_t *)frame->codes)[at] = wide_code(clip(value)); break;
        case IR_FORMAT_PORTABLE: ((uint8_t *)frame->codes)[at] = nearest_byte(clip(value)); break;
        case IR_FORMAT_DISPLAY:
            ((uint8_t *)frame->codes)[at] =
                nearest_byte((channel < 3 ? ir_srgb_encode(clip(value)) : clip(value)) + frame->bias / 255);
            break;
        }
    }
}

static inline double decode(const plane_frame *frame, size_t at) {
    if (frame->format == IR_FORMAT_FLOAT)
        return ((const float *)frame->codes)[at];
    if (frame->format != IR_FORMAT_WIDE)
        return ((const uint8_t *)frame->codes)[at] / 255.0;
    uint16_t code = ((const uint16_t *)frame->codes)[at];
    return code == UINT16_MAX ? 1 : code / 65536.0;
}

// The texel that a read of texel `at` finds along one axis, or OUTSIDE.
static inline int64_t apply_edge(ir_edge edge, int64_t at, int64_t length) {
    if (at >= 0 && at < length)
        return at;
    switch (edge) {
    case IR_EDGE_TRANSPARENT:
    case IR_EDGE_RUN_ON: break;
    case IR_EDGE_CLAMP: return at < 0 ? 0 : length - 1;
    case IR_EDGE_REPEAT: return (at % length + length) % length;
    case IR_EDGE_MIRROR: at = (at < 0 ? -1 - at : at) % (2 * length); return at < length ? at : 2 * length - 1 - at;
    }
    return OUTSIDE;
}

static inline void fetch(const plane_frame *frame, int64_t column, int64_t row, double slice,
                         double texel[MOST_CHANNELS]) {
    bool inside = column != OUTSIDE && row != OUTSIDE;
    size_t at =
        first_code(frame, (size_t)column, (size_t)row, slice > 0 && slice < frame->size.depth ? (size_t)slice : 0);
    for (uint32_t channel = 0; channel < frame->channels; channel++)
        texel[channel] = inside ? decode(frame, at + channel) : 0;
}

// What is not a number lies far to the left.
static inline double within_reach(double at) { return at > FARTHEST ? FARTHEST : at > -FARTHEST ? at : -FARTHEST; }

// The two texels on either side of a position, and how far it is from the first to the second.
typedef struct {
    int64_t first, second;
    double fraction;
} texel_pair;

static inline texel_pair straddle(ir_edge edge, double position, uint32_t length) {
    double at = within_reach(position), whole = floor(at + SLACK);
    return (texel_pair){.first = apply_edge(edge, (int64_t)whole, length),
                        .second = apply_edge(edge, (int64_t)whole + 1, length),
                        .fraction = at - whole > SLACK ? at - whole : 0};
}

static inline double between(double a, double b, double fraction) { return a + (b - a) * fraction; }

void plane_sample(const plane_frame *frame, ir_edge edge, const plane_span *span, plane_places at, double *out) {
    double corners[4][MOST_CHANNELS] = {{0}};
    for (uint32_t i = 0; i < span->count; i++) {
        texel_pair across = straddle(edge, at.x[i], frame->size.width),
                   down = straddle(edge, at.y[i], frame->size.height);
        fetch(frame, across.first, down.first, at.slice[i], corners[0]);
        fetch(frame, across.second, down.first, at.slice[i], corners[1]);
        fetch(frame, across.first, down.second, at.slice[i], corners[2]);
        fetch(frame, across.second, down.second, at.slice[i], corners[3]);
        for (uint32_t c = 0; c < frame->channels; c++)
            out[c * span->stride + i] = between(between(corners[0][c], corners[1][c], across.fraction),
                                                between(corners[2][c], corners[3][c], across.fraction), down.fraction);
    }
}

void plane_load(const plane_frame *frame, ir_edge edge, const plane_span *span, plane_places at, double *out) {
    double texel[MOST_CHANNELS] = {0};
    for (uint32_t i = 0; i < span->count; i++) {
        int64_t x = (int64_t)floor(within_reach(at.x[i])), y = (int64_t)floor(within_reach(at.y[i]));
        if (edge == IR_EDGE_RUN_ON && x > 0) {
            y = x / frame->size.width;
            x %= frame->size.width;
        }
        fetch(frame, apply_edge(edge, x, frame->size.width), apply_edge(edge, y, frame->size.height),
              (uint32_t)at.slice[i], texel);
        for (uint32_t c = 0; c < frame->channels; c++)
            out[c * span->stride + i] = texel[c];
    }
}

const float *plane_unpack(const plane_frame *frame, arena *memory) {
    const ir_size size = frame->size;
    const size_t row_codes = (size_t)size.width * frame->channels;
    float *values = arena_allocate(memory, row_codes * size.height * size.depth, sizeof *values);
    for (uint32_t row = 0; row < size.height * size.depth; row++) {
        const size_t first = first_code(frame, 0, row % size.height, row / size.height);
        for (size_t code = 0; code < row_codes; code++)
            values[row * row_codes + code] = (float)decode(frame, first + code);
    }
    return values;
}

double plane_reduce(const plane_frame *frame, ir_reduction reduction) {
    const ir_size size = frame->size;
    double sum = 0, least = INFINITY, most = -INFINITY;
    for (uint32_t row = 0; row < size.height * size.depth; row++) {
        for (uint32_t column = 0; column < size.width; column++) {
            double value = decode(frame, first_code(frame, column, row % size.height, row / size.height));
            sum += value;
            least = value < least ? value : least;
            most = value > most ? value : most;
        }
    }
    switch (reduction) {
    case IR_REDUCE_MAX: return most;
    case IR_REDUCE_MIN: return least;
    case IR_REDUCE_MEAN: break;
    }
    return sum / ((double)size.width * size.height * size.depth);
}
