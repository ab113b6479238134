#include "runtime/audio/fft.h"

#include <kiss_fftr.h>

struct fft {
    kiss_fftr_cfg plan;
    kiss_fft_cpx bins[];
};

const char *const fft_missing = NULL;

fft *fft_open(arena *memory, size_t length) {
    fft *self = arena_allocate(memory, 1, sizeof *self + (length / 2 + 1) * sizeof *self->bins);
    size_t bytes = 0;
    (void)kiss_fftr_alloc((int)length, 0, NULL, &bytes);
    self->plan = kiss_fftr_alloc((int)length, 0, arena_allocate(memory, bytes, 1), &bytes);
    return self;
}

void fft_transform(fft *self, const float *samples) { kiss_fftr(self->plan, samples, self->bins); }

double fft_magnitude(const fft *self, size_t bin) {
    return hypot((double)self->bins[bin].r, (double)self->bins[bin].i);
}

double fft_power(const fft *self, size_t first, size_t end) {
    double power = 0;
    for (const kiss_fft_cpx *bin = self->bins + first; bin < self->bins + end; bin++)
        power += (double)bin->r * bin->r + (double)bin->i * bin->i;
    return power;
}
