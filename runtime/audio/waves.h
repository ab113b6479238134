// Band-limited wavetables. Each octave has its own sawtooth, with only the harmonics that stay below half the sample
// rate for a note in that octave. The table with a single harmonic serves as the sine.
#ifndef VOLTA_RUNTIME_AUDIO_WAVES_H
#define VOLTA_RUNTIME_AUDIO_WAVES_H

#include <stdbool.h>
#include <stdint.h>

enum { WAVE_BITS = 12, WAVE_LENGTH = 1 << WAVE_BITS, WAVE_OCTAVES = 10 };

typedef struct {
    float points[WAVE_LENGTH + 1]; // The last repeats the first, for interpolation.
} wave;

typedef struct {
    wave saws[WAVE_OCTAVES]; // saws[k] has 2^k harmonics. The fundamental has amplitude 1.
    bool filled;
} wave_bank;

void waves_fill(wave_bank *bank);
const wave *waves_saw(const wave_bank *bank, double hertz);
static inline const wave *waves_sine(const wave_bank *bank) { return &bank->saws[0]; }

// Reads the table with linear interpolation. A `phase` of 2^32 is one whole period.
static inline double wave_read(const wave *shape, uint32_t phase) {
    const float *pair = &shape->points[phase >> (32 - WAVE_BITS)];
    return pair[0] + (pair[1] - pair[0]) * ((uint32_t)(phase << WAVE_BITS) * 0x1p-32);
}

#endif
