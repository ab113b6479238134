// The colour spaces that pictures and videos come in, and their conversion to Volta's: linear light, sRGB primaries.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a sample's code stands for light. PQ and HLG are the two kinds of HDR.
typedef enum { CURVE_SRGB, CURVE_LINEAR, CURVE_GAMMA_22, CURVE_GAMMA_28, CURVE_PQ, CURVE_HLG } colour_curve;

// Red, green, blue and alpha; and the same as integers, which is also what comparing two pixels gives.
typedef float colour_pixel __attribute__((vector_size(4 * sizeof(float))));
typedef int32_t colour_codes __attribute__((vector_size(sizeof(colour_pixel))));

// A zeroed one is sRGB.
typedef struct {
    colour_curve curve;
    bool has_matrix;           // The primaries are not sRGB's.
    colour_pixel primaries[3]; // Its red, green and blue, in sRGB.
} colour_space;

// Sets the matrix, from the CIE x and y of red, green and blue. White stays white.
void colour_set_primaries(colour_space *space, const double xy[3][2]);

// The light of a code from 0 to 1.
double colour_decode(colour_curve curve, double code);

// Takes pixels from colour_decode the rest of the way: to sRGB's primaries, and from HDR into the range 0 to 1.
void colour_convert(const colour_space *space, colour_pixel *pixels, size_t count);
