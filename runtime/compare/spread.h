// How far each pixel of a frame moves over several nudged references, and which differences that explains.
#ifndef VOLTA_RUNTIME_COMPARE_SPREAD_H
#define VOLTA_RUNTIME_COMPARE_SPREAD_H

#include "runtime/compare/tolerance.h"

typedef struct {
    uint32_t width, height;
    int channels;
    unsigned limit; // The gate's, in codes.
    struct spread_pixel *pixels;
} spread;

// For frames like this one.
spread spread_new(arena *memory, const picture *like, unsigned limit);
// Forgets all frames, and starts from the exact one.
void spread_start(spread *self, const picture *exact);
void spread_add(spread *self, const picture *nudged);

// How many pixels have moved by more than the limit.
size_t spread_count_moved(const spread *self);

// Marks each pixel where the frames differ and both are as near as the reference comes to itself, and clears the
// other marks. Returns how many are marked.
size_t spread_excuse(const spread *self, const picture *want, const picture *got, uint8_t *excused);

// Also marks all that is near a pixel which has moved by more than a rounding. A feedback's chaos starts at other
// pixels in each run, so only its neighbourhood is the same.
void spread_excuse_surroundings(const spread *self, uint8_t *excused);

#endif
