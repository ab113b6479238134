// The audio sample rate, and the fixed-size blocks of samples that the engine works in.
#pragma once

#include "ir/song.h"

#include <math.h>

enum { AUDIO_RATE = IR_SAMPLE_RATE, AUDIO_BLOCK = 128 };

typedef struct {
    double samples[AUDIO_BLOCK];
} audio_block;

// The factor to apply at each sample for an exponential decay that falls to 1/e in `seconds`.
static inline double audio_decay(double seconds) { return seconds > 0 ? exp(-1 / (seconds * AUDIO_RATE)) : 0; }

// Flushes an inaudible value to 0. Otherwise a decay would reach the subnormal numbers, which are slow.
static inline double audio_settle(double value) { return fabs(value) < 1e-20 ? 0 : value; }

// An instrument or an effect is any formula, so a sample may be huge or no number at all. It then counts as silence.
static inline double audio_sane(double sample) { return fabs(sample) < 1e6 ? sample : 0; }
