// The tables that oscillators and samples are read through. Each octave has its own sawtooth and triangle, with only
// the harmonics that stay below half the sample rate for a note in that octave.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { WAVE_BITS = 12, WAVE_LENGTH = 1 << WAVE_BITS, WAVE_OCTAVES = 10 };
enum { SINC_REACH = 16, SINC_STEPS = 256 }; // The samples to each side of a position, and the entries for each.

typedef struct {
    float points[WAVE_LENGTH + 1]; // The last repeats the first, for interpolation.
} wave;

typedef struct {
    // Table k has 2^k harmonics, and its fundamental has amplitude 1. So table 0 is a sine.
    wave saws[WAVE_OCTAVES], triangles[WAVE_OCTAVES];
    float sinc[SINC_REACH * SINC_STEPS + 2]; // Half of a low-pass filter's response.
    bool filled;
} wave_bank;

void waves_fill(wave_bank *bank);
// The richest table that does not alias at that pitch.
int waves_octave(double hertz);
