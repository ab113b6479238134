// Compares two frames of one size against a tolerance, and describes how they differ.
#pragma once

#include "runtime/media/picture.h"

// Differences are in steps of 8-bit sRGB. Colour is multiplied by alpha, so a transparent pixel's colour is ignored.
typedef struct {
    unsigned max; // A pixel with a channel further off than this is an outlier.
    double mean;  // The largest mean difference that passes.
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

// `has_planes` says that the program stores intermediate planes. Each store rounds, so the tolerance is then wider.
tolerance tolerance_default(bool has_planes);

tolerance_verdict tolerance_test(const picture *want, const picture *got, tolerance limits);

// Whether a difference at a pixel is excused, and why.
enum {
    PIXEL_UNEXCUSED,
    PIXEL_ROUNDED,  // The difference is only rounding, at a stable pixel. It counts as a difference of 0.
    PIXEL_SENSITIVE // The pixel is sensitive to rounding, and is left out of the comparison.
};

// Like tolerance_test, but `excused` holds one of the values above for each pixel.
tolerance_verdict tolerance_test_rest(const picture *want, const picture *got, tolerance limits,
                                      const uint8_t *excused);

// The value that is compared for one channel of a pixel: its alpha, or its colour multiplied by its alpha.
static inline int tolerance_code(const uint8_t *pixel, int channel) {
    return channel == 3 ? pixel[3] : (pixel[channel] * pixel[3] + 127) / 255;
}
static inline int tolerance_channels(const picture *want, const picture *got) {
    return want->alpha && got->alpha ? 4 : 3;
}

// Whether every pixel is the same. Matching such a frame proves little.
bool tolerance_is_flat(const picture *frame);

// Names the common mistake that would turn `want` into `got`, such as "is flipped top to bottom", or returns NULL.
const char *tolerance_diagnose(arena *memory, const picture *want, const picture *got);

// Returns the two frames and their difference side by side. The difference is grey within the limit, and red past it.
picture tolerance_illustrate(arena *memory, const picture *want, const picture *got, tolerance limits);
