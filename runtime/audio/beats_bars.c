// Finds the bar lines. Of the four beats, the downbeat is the one on which the harmony most often changes and the bass
// is strongest.
#include "runtime/audio/beats_parts.h"
#include "runtime/audio/fft.h"

#include "ir/maths.h"

#include <math.h>

enum { WINDOW = 4096, CLASSES = 12, FIRST_BIN = 21, END_BIN = 600 }; // The bins span 60 to 1,750 Hz.

// How much of each pitch class sounds.
typedef struct {
    double of[CLASSES];
} chroma;

static chroma *measure_chroma(arena *memory, const beats_onsets *onsets, beats_frames beats) {
    fft *spectrum = fft_open(memory, WINDOW);
    float *piece = ARENA_NEW(memory, float, WINDOW);
    long classes[END_BIN] = {0};
    for (int bin = FIRST_BIN; bin < END_BIN; bin++)
        classes[bin] = lround(CLASSES * log2((double)bin * BEATS_RATE / WINDOW / 27.5)) % CLASSES;
    chroma *found = ARENA_NEW(memory, chroma, beats.count);
    for (uint32_t i = 0; i < beats.count; i++) {
        const uint32_t *pair = &beats.items[i + 1 < beats.count ? i : i - 1];
        const size_t start = (size_t)(fmax(beats_seconds_of(beats.items[i]), 0) * BEATS_RATE);
        const double length = fmin((double)(pair[1] - pair[0]) * BEATS_RATE / BEATS_FRAME_RATE, WINDOW);
        for (size_t k = 0; k < WINDOW; k++) {
            const double x = (double)k / length; // The window is Welch's, squared.
            piece[k] =
                x < 1 && start + k < onsets->samples ? (float)(x * x * (1 - x) * (1 - x)) * onsets->mono[start + k] : 0;
        }
        fft_transform(spectrum, piece);
        // The tilt towards the treble keeps the bass and the kick from drowning the chords.
        for (size_t bin = FIRST_BIN; bin < END_BIN; bin++)
            found[i].of[classes[bin]] += fft_power(spectrum, bin, bin + 1) * (double)bin;
    }
    return found;
}

// From 0 to 1: how far `reach` beats from this one differ in harmony from as many before it.
static double harmonic_change(const chroma *beat, int reach) {
    double product = 0, early_power = 0, late_power = 0;
    for (int i = 0; i < CLASSES; i++) {
        double early = 0, late = 0;
        for (int k = 0; k < reach; k++) {
            early += beat[-1 - k].of[i];
            late += beat[k].of[i];
        }
        product += sqrt(early * late);
        early_power += early;
        late_power += late;
    }
    return product > 0 ? 1 - product / sqrt(early_power * late_power) : 0;
}

uint32_t beats_find_downbeat(arena *memory, const beats_onsets *onsets, beats_frames beats, uint32_t expected) {
    const chroma *harmony = measure_chroma(memory, onsets, beats);
    double change[BEATS_IN_BAR] = {0}, low[BEATS_IN_BAR] = {0}, all_change = 0, all_low = 0;
    const uint32_t bars = (beats.count - 3) / BEATS_IN_BAR; // Whole bars, so that each of the four has as many turns.
    for (uint32_t i = 2; i < 2 + bars * BEATS_IN_BAR; i++) {
        change[i % BEATS_IN_BAR] += harmonic_change(&harmony[i], 2) / bars;
        // Whole bars hear through a line that changes its note on every beat.
        if (i >= 2 + BEATS_IN_BAR && i < 2 + (bars - 1) * BEATS_IN_BAR)
            change[i % BEATS_IN_BAR] += 2 * harmonic_change(&harmony[i], BEATS_IN_BAR) / bars;
        low[i % BEATS_IN_BAR] += beats_peak_near(onsets, onsets->low, beats.items[i]) / bars;
    }
    for (int i = 0; i < BEATS_IN_BAR; i++) {
        all_change += change[i];
        all_low += low[i];
    }
    uint32_t best = 0;
    double scores[BEATS_IN_BAR];
    for (uint32_t i = 0; i < BEATS_IN_BAR; i++) {
        // Each sign counts by its share. Drums alone change the harmony a little, which must not decide.
        scores[i] = change[i] / (all_change + 0.2) + (all_low > 0 ? low[i] / all_low : 0) + (i == expected ? 0.05 : 0);
        best = scores[i] > scores[best] ? i : best;
    }
    return best;
}
