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
} tolerance;

typedef struct {
    bool pass;
    unsigned max;
    double mean;
    size_t outliers, allowed;
    uint32_t worst_x, worst_y;
} tolerance_verdict;

// `has_planes`: the program stores planes on the way to its output, and each store rounds.
tolerance tolerance_default(bool has_planes);

tolerance_verdict tolerance_test(const picture *want, const picture *got, tolerance limits);

// Where frames differ at a pixel, why that may be no fault.
enum {
    PIXEL_UNEXCUSED,
    PIXEL_ROUNDED,  // The pixel is steady, and the difference is a rounding: it counts as equal.
    PIXEL_SENSITIVE // It is left out.
};

// The same, with one of those for each pixel.
tolerance_verdict tolerance_test_rest(const picture *want, const picture *got, tolerance limits, const uint8_t *excused);

// A channel of a pixel, as the gate compares it.
static inline int tolerance_code(const uint8_t *pixel, int channel) {
    return channel == 3 ? pixel[3] : (pixel[channel] * pixel[3] + 127) / 255;
}
static inline int tolerance_channels(const picture *want, const picture *got) { return want->alpha && got->alpha ? 4 : 3; }

// Every pixel is the same, so that agreeing with it proves little.
bool tolerance_is_flat(const picture *frame);

// What was done to `want` to give `got`, such as "is flipped top to bottom"; or NULL if it is no common mistake.
const char *tolerance_diagnose(arena *memory, const picture *want, const picture *got);

// The two frames side by side, then their difference: grey within the limit, and red past it.
picture tolerance_illustrate(arena *memory, const picture *want, const picture *got, tolerance limits);

#endif
