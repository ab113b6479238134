// The gate: whether two frames of one size show the same picture, and if not, how they differ.
#ifndef VOLTA_RUNTIME_COMPARE_TOLERANCE_H
#define VOLTA_RUNTIME_COMPARE_TOLERANCE_H

#include "runtime/media/picture.h"

// Differences are in 8-bit sRGB codes. Colour is weighted by alpha, since a clear pixel has none to speak of.
typedef struct {
    unsigned max; // A pixel with a channel further off than this is an outlier.
    double mean;
    // A hard edge may fall either side of a pixel, so the larger of these two numbers of outliers is allowed.
    double outlier_share;
    size_t outlier_count;
} gate_limits;

typedef struct {
    bool pass;
    unsigned max;
    double mean;
    size_t outliers, allowed;
    uint32_t worst_x, worst_y;
} gate_verdict;

// `has_planes`: the program stores planes on the way to its output, and each store rounds.
gate_limits gate_default(bool has_planes);

gate_verdict gate_judge(const picture *want, const picture *got, gate_limits limits);

// Where frames differ at a pixel, why that may be no fault.
enum {
    GATE_UNEXCUSED,
    GATE_ROUNDED,  // The pixel is steady, and the difference is a rounding: it counts as equal.
    GATE_SENSITIVE // It is left out.
};

// The same, with one of those for each pixel.
gate_verdict gate_judge_rest(const picture *want, const picture *got, gate_limits limits, const uint8_t *excused);

// A channel of a pixel, as the gate compares it.
static inline int gate_code(const uint8_t *pixel, int channel) {
    return channel == 3 ? pixel[3] : (pixel[channel] * pixel[3] + 127) / 255;
}
static inline int gate_channels(const picture *want, const picture *got) { return want->alpha && got->alpha ? 4 : 3; }

// Every pixel is the same, so that agreeing with it proves little.
bool gate_is_flat(const picture *frame);

// What was done to `want` to give `got`, such as "is flipped top to bottom"; or NULL if it is no common mistake.
const char *gate_diagnose(arena *memory, const picture *want, const picture *got);

// The two frames side by side, then their difference: grey within the limit, and red past it.
picture gate_illustrate(arena *memory, const picture *want, const picture *got, gate_limits limits);

#endif
