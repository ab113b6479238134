// The spectrum of real samples, through KissFFT.
#pragma once

#include "ir/base/arena.h"

typedef struct fft fft;

// NULL, unless this build has no FFT. It then says so, and the functions must not be called.
extern const char *const fft_missing;

// `length` is even.
fft *fft_open(arena *memory, size_t length);
void fft_transform(fft *self, const float *samples);
// A bin of the last transform, from 0 to length / 2.
double fft_magnitude(const fft *self, size_t bin);
// The sum of the squared magnitudes of the bins from `first` up to, but not including, `end`.
double fft_power(const fft *self, size_t first, size_t end);
