// Onset strength by spectral flux: the sum, over bands that widen with pitch, of how much each has just risen.
#include "runtime/audio/beats_parts.h"
#include "runtime/audio/fft.h"

#include "ir/maths.h"

#include <math.h>

enum {
    DECIMATION = IR_SAMPLE_RATE / BEATS_RATE,
    HOP = BEATS_RATE / BEATS_FRAME_RATE,
    WINDOW = 512,
    LEAD = 4,        // The frames before the sound starts.
    LAG = 2,         // A frame is compared with the one this many before it.
    MEAN_REACH = 25, // The local mean is over this many frames on each side.
    BANDS = 24,
    LOW_BANDS = 3, // Up to 150 Hz.
    FIRST_MIDDLE = 10,
    END_MIDDLE = 21, // From 700 to 4,000 Hz.
};
// The first bin of each band. A bin is 23 Hz wide.
static const int edges[BANDS + 1] = {1,  3,  5,  7,  9,  11,  14,  17,  20,  24,  29,  35, 42,
                                     50, 59, 69, 81, 94, 109, 126, 146, 168, 194, 223, 256};
#define LATENCY (-0.002) // From a note's start to the peak of its flux.
// A held tone ripples from frame to frame. A band must rise by more than this factor to count.
#define RIPPLE 1.03

double beats_seconds_of(double frame) { return (frame - LEAD) / BEATS_FRAME_RATE - LATENCY; }

double beats_peak_near(const beats_onsets *onsets, const double *values, double frame) {
    double peak = 0;
    for (long i = lround(frame) - 3; i <= lround(frame) + 3; i++)
        peak = i >= 0 && i < (long)onsets->count ? fmax(peak, values[i]) : peak;
    return peak;
}

// A plain mean lets some treble fold down, which keeps hats in the analysis.
static const float *mix_down(arena *memory, const ir_recording *sound, size_t samples) {
    float *mono = ARENA_NEW(memory, float, samples);
    for (size_t i = 0; i < samples; i++) {
        float sum = 0;
        for (size_t k = 0; k < (size_t)2 * DECIMATION; k++)
            sum += sound->stereo[i * 2 * DECIMATION + k];
        mono[i] = isfinite(sum) ? sum / (2 * DECIMATION) : 0;
    }
    return mono;
}

// The flux of levels that are compressed counts each note, however soft. That of the plain levels counts the loud ones,
// which are more often on the beat. This returns two parts of the first to one of the second.
static const double *measure_flux(arena *memory, beats_onsets *self) {
    double *flux = ARENA_NEW(memory, double, self->count), *loud = ARENA_NEW(memory, double, self->count);
    double all_flux = 0, all_loud = 0;
    fft *spectrum = fft_open(memory, WINDOW);
    float window[WINDOW], piece[WINDOW];
    for (int i = 0; i < WINDOW; i++)
        window[i] = (float)(0.5 - 0.5 * cos(IR_TAU * i / WINDOW));
    double past[LAG + 1][BANDS] = {0};
    // A sound that is cut off splashes across the spectrum, so no window reaches past the end.
    for (uint32_t frame = 0; ((long)frame - LEAD) * HOP + WINDOW / 2 <= (long)self->samples; frame++) {
        const long start = ((long)frame - LEAD) * HOP - WINDOW / 2;
        for (long i = 0; i < WINDOW; i++)
            piece[i] = start + i >= 0 ? window[i] * self->mono[start + i] : 0;
        fft_transform(spectrum, piece);
        double loudness = 0;
        for (int band = 0; band < BANDS; band++) {
            const double size = sqrt(fft_power(spectrum, (size_t)edges[band], (size_t)edges[band + 1]));
            const double level = sqrt(size);
            double *oldest = &past[frame % (LAG + 1)][band];
            const double before = fmax(*oldest, past[(frame + 1) % (LAG + 1)][band]);
            const double rise = fmax(level - RIPPLE * before, 0);
            *oldest = level;
            flux[frame] += band < LOW_BANDS ? 2 * rise : rise;
            self->low[frame] += band < LOW_BANDS ? rise * rise : 0;
            self->middle[frame] += band >= FIRST_MIDDLE && band < END_MIDDLE ? rise * (level + before) : 0;
            loudness += rise * rise * (level + before) * (level + before);
        }
        self->low[frame] = sqrt(self->low[frame]);
        loud[frame] = sqrt(loudness);
        all_flux += flux[frame];
        all_loud += loud[frame];
    }
    for (uint32_t frame = 0; frame < self->count && all_loud > 0; frame++)
        flux[frame] += loud[frame] * all_flux / (2 * all_loud);
    return flux;
}

static void standardise(beats_onsets *self) {
    const double *flux = self->flux;
    double power = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        const uint32_t first = i > MEAN_REACH ? i - MEAN_REACH : 0;
        const uint32_t end = i + MEAN_REACH < self->count ? i + MEAN_REACH + 1 : self->count;
        double sum = 0;
        for (uint32_t k = first; k < end; k++)
            sum += flux[k];
        const double smooth = (flux[i ? i - 1 : i] + 2 * flux[i] + flux[i + 1 < self->count ? i + 1 : i]) / 4;
        self->strength[i] = smooth - sum / (end - first);
        power += self->strength[i] * self->strength[i];
    }
    for (uint32_t i = 0; i < self->count && power > 0; i++)
        self->strength[i] /= sqrt(power / self->count);
}

beats_onsets beats_measure_onsets(arena *memory, const ir_recording *sound) {
    beats_onsets self = {.samples = sound->frames / DECIMATION};
    self.mono = mix_down(memory, sound, self.samples);
    self.count = (uint32_t)(self.samples / HOP) + LEAD + 1;
    self.strength = ARENA_NEW(memory, double, self.count);
    self.low = ARENA_NEW(memory, double, self.count);
    self.middle = ARENA_NEW(memory, double, self.count);
    self.flux = measure_flux(memory, &self);
    standardise(&self);
    return self;
}
