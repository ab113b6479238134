// Fits a tempo map to beats. One beat's time is noisy, and a line through many is not, so music that was made to a
// click gets a single exact tempo. The map is also small enough to be tick code.
#include "runtime/audio/beats_parts.h"

#include "ir/base/limits.h"

#include <math.h>

#define TOLERANCE 0.018 // The seconds by which a span may miss a beat.

// Puts the beats that were not heard evenly between their neighbours, and drops a lone beat's error by a median.
static const double *smooth_times(arena *memory, const beats_beat *beats, uint32_t count) {
    double *filled = ARENA_NEW(memory, double, count), *smooth = ARENA_NEW(memory, double, count);
    filled[0] = beats[0].seconds;
    for (uint32_t i = 1, last = 0; i < count; i++) {
        if (!beats[i].is_heard && i + 1 < count)
            continue;
        for (uint32_t k = last + 1; k <= i; k++)
            filled[k] = filled[last] + (beats[i].seconds - filled[last]) * (k - last) / (i - last);
        last = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        smooth[i] = filled[i];
        if (i >= 2 && i + 2 < count) {
            const double inner = (filled[i - 1] + filled[i + 1]) / 2, outer = (filled[i - 2] + filled[i + 2]) / 2;
            smooth[i] = fmin(fmax(filled[i], fmin(inner, outer)), fmax(inner, outer));
        }
    }
    return smooth;
}

// The beats at which spans meet, from the first beat to the last, with the times that the map gives them.
typedef struct {
    uint32_t beat[LIMIT_TEMPO_SPANS + 1], count;
    double seconds[LIMIT_TEMPO_SPANS + 1];
} joints;

// Least squares. Each beat depends on two joints, so the equations are tridiagonal.
static void place_joints(joints *self, const double *times) {
    double diagonal[LIMIT_TEMPO_SPANS + 1] = {1}, beside[LIMIT_TEMPO_SPANS + 1] = {0};
    double *sums = self->seconds;
    sums[0] = times[0];
    for (uint32_t j = 1; j < self->count; j++) {
        sums[j] = 0;
        for (uint32_t i = self->beat[j - 1] + 1; i <= self->beat[j]; i++) {
            const double late = (double)(i - self->beat[j - 1]) / (self->beat[j] - self->beat[j - 1]), early = 1 - late;
            diagonal[j - 1] += early * early;
            diagonal[j] += late * late;
            beside[j] += early * late;
            sums[j - 1] += early * times[i];
            sums[j] += late * times[i];
        }
        diagonal[j] -= beside[j] * beside[j] / diagonal[j - 1];
        sums[j] -= beside[j] * sums[j - 1] / diagonal[j - 1];
    }
    for (uint32_t j = self->count; j-- > 0;)
        sums[j] = (sums[j] - (j + 1 < self->count ? beside[j + 1] * sums[j + 1] : 0)) / diagonal[j];
}

static double off_line(const joints *self, uint32_t j, double from, double to, uint32_t beat, double seconds) {
    return fabs(seconds - from - (to - from) * (beat - self->beat[j - 1]) / (self->beat[j] - self->beat[j - 1]));
}

// Splits the span that fits worst, where its beats bend most. Returns false if all fit.
static bool add_joint(joints *self, const double *times) {
    enum { SHORTEST = 2 }; // Beats in a span.
    double worst = TOLERANCE;
    uint32_t place = 0, beat = 0;
    for (uint32_t j = 1; j < self->count; j++) {
        const uint32_t first = self->beat[j - 1], last = self->beat[j];
        double miss = 0, bend = -1;
        uint32_t corner = 0;
        for (uint32_t i = first + SHORTEST; i + SHORTEST <= last; i++) {
            miss = fmax(miss, off_line(self, j, self->seconds[j - 1], self->seconds[j], i, times[i]));
            const double here = off_line(self, j, times[first], times[last], i, times[i]);
            corner = here > bend ? i : corner;
            bend = fmax(bend, here);
        }
        if (miss > worst) {
            worst = miss;
            place = j;
            beat = corner;
        }
    }
    if (!place)
        return false;
    for (uint32_t j = self->count++; j > place; j--)
        self->beat[j] = self->beat[j - 1];
    self->beat[place] = beat;
    return true;
}

// The tempo that the most beats are near.
static double usual_tempo(const ir_tempo_span *spans, const joints *self) {
    double usual = 0, most = 0;
    for (uint32_t i = 0; i + 1 < self->count; i++) {
        double beats = 0;
        for (uint32_t k = 0; k + 1 < self->count; k++)
            beats += (self->beat[k + 1] - self->beat[k]) * fmax(1 - 50 * fabs(spans[k].tempo / spans[i].tempo - 1), 0);
        usual = beats > most ? spans[i].tempo : usual;
        most = fmax(most, beats);
    }
    return usual;
}

ir_tempo_map beats_fit_map(arena *memory, const beats_beat *beats, uint32_t count, double first_bar) {
    const double *times = smooth_times(memory, beats, count);
    joints self = {.beat = {0, count - 1}, .count = 2};
    do
        place_joints(&self, times);
    while (self.count <= LIMIT_TEMPO_SPANS && add_joint(&self, times));

    ir_tempo_span *spans = ARENA_NEW(memory, ir_tempo_span, self.count - 1);
    for (uint32_t j = 0; j + 1 < self.count; j++) {
        const double seconds = self.seconds[j + 1] - self.seconds[j];
        if (seconds <= 0) // Beats so wild that the fit runs backwards are not steady.
            return (ir_tempo_map){0};
        spans[j] = (ir_tempo_span){first_bar + (double)self.beat[j] / BEATS_IN_BAR, self.seconds[j],
                                   60 * (self.beat[j + 1] - self.beat[j]) / seconds, 0};
    }
    return (ir_tempo_map){spans, self.count - 1, usual_tempo(spans, &self), true};
}

// Whether nearly all of the transients lie on that many equal steps.
static bool fills_steps(const ir_recording *sound, int steps) {
    uint32_t misses = 0;
    VEC_EACH (note, sound->notes)
        misses += fabs(remainder(note->start, sound->seconds / steps)) > TOLERANCE / 2;
    return 10 * misses <= sound->notes.count;
}

ir_tempo_map beats_fit_loop(arena *memory, const ir_recording *sound, double near) {
    double best = 0;
    for (int beats = BEATS_IN_BAR; beats <= 2 * BEATS_IN_BAR && sound->notes.count >= BEATS_IN_BAR; beats *= 2) {
        const double tempo = 60 * beats / sound->seconds;
        if (tempo >= IR_SLOWEST_FOUND && tempo <= IR_FASTEST_FOUND && fills_steps(sound, 4 * beats) &&
            (best <= 0 || beats_tempo_prior(tempo, near) > beats_tempo_prior(best, near)))
            best = tempo;
    }
    return best > 0 ? (ir_tempo_map){ARENA_COPY(memory, (ir_tempo_span){.tempo = best}), 1, best, true}
                    : (ir_tempo_map){0};
}
