// Tracks each pixel's range of values over several nudged reference frames, and finds the differences that it explains.
#pragma once

#include "runtime/compare/tolerance.h"

typedef struct {
    uint32_t width, height;
    int channels;
    unsigned limit; // The tolerance's `max`, in 8-bit steps.
    struct spread_pixel *pixels;
} spread;

// Allocates a spread for frames with the same size and alpha as `like`.
spread spread_new(arena *memory, const picture *like, unsigned limit);
// Resets each pixel's range to its value in the exact (not nudged) frame. spread_add then widens the ranges.
void spread_start(spread *self, const picture *exact);
void spread_add(spread *self, const picture *nudged);

// Counts the pixels whose range is wider than the limit.
size_t spread_count_moved(const spread *self);

// Fills `excused` with a PIXEL_ value for each pixel. A pixel is excused if the two frames differ there, and both lie
// within its range plus a margin. Returns the number excused.
size_t spread_excuse(const spread *self, const picture *want, const picture *got, uint8_t *excused);

// Also excuses the area around each pixel whose range is wider than one step. A chaotic feedback starts to diverge at
// different pixels in each run, and only the area where it does so is repeatable.
void spread_excuse_surroundings(const spread *self, uint8_t *excused);
