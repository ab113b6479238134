// The tempo of each second. A tempo scores by how well the onsets of that second repeat after a half, one, two and
// four of its beats, and the result is the path through those scores that is best after paying for each change.
#include "runtime/audio/beats_parts.h"

#include <math.h>
#include <stdlib.h>

enum {
    STEPS = 140,  // Candidate tempos to the octave.
    TEMPOS = 300, // From IR_SLOWEST_FOUND to just past IR_FASTEST_FOUND.
    LAGS = 4 * 60 * BEATS_FRAME_RATE / IR_SLOWEST_FOUND + 2,
    REACH = 3, // A second's scores are shares of the mean power of this many seconds on each side.
};
#define LIKELIEST 120.0
// Costs, against scores of at most 1 a second: of each step of a drift, and of a jump of any size.
#define DRIFT_COST 0.05
#define JUMP_COST 2.0

double beats_tempo_prior(double tempo, double near) {
    const double octaves = near > 0 ? log2(tempo / near) / 0.45 : log2(tempo / LIKELIEST);
    return -0.5 * octaves * octaves;
}

static double tempo_of(int step) { return IR_SLOWEST_FOUND * exp2((double)step / STEPS); }
static double period_of(int step) { return 60 * BEATS_FRAME_RATE / tempo_of(step); }

// For each second and lag, the sum of the products of the pairs of frames that straddle a frame of that second.
static double *correlate(arena *memory, const beats_onsets *onsets, uint32_t seconds) {
    double *padded = ARENA_NEW(memory, double, (size_t)seconds *BEATS_FRAME_RATE + LAGS);
    for (uint32_t i = 0; i < onsets->count; i++)
        padded[i + LAGS / 2] = onsets->strength[i];
    double *sums = ARENA_NEW(memory, double, (size_t)seconds *LAGS);
    for (size_t second = 0; second < seconds; second++) {
        for (size_t lag = 0; lag < LAGS; lag++) {
            const double *early = padded + second * BEATS_FRAME_RATE + LAGS / 2 - lag / 2;
            double sum = 0;
            for (size_t i = 0; i < BEATS_FRAME_RATE; i++)
                sum += early[i] * early[i + lag];
            sums[second * LAGS + lag] = sum;
        }
    }
    return sums;
}

static void score_second(const double *sums, uint32_t seconds, uint32_t second, double scores[TEMPOS]) {
    static const struct { double beats, weight; } comb[] = {{0.5, 0.1}, {1, 0.3}, {2, 0.3}, {4, 0.3}};
    // A passage far quieter than the rest has little say.
    double power = 0.1 * BEATS_FRAME_RATE;
    for (size_t other = second > REACH ? second - REACH : 0; other <= second + REACH && other < seconds; other++)
        power += sums[other * LAGS] / (2 * REACH + 1);
    const double *own = sums + (size_t)second * LAGS;
    for (int step = 0; step < TEMPOS; step++) {
        scores[step] = 0;
        for (size_t i = 0; i < COUNT_OF(comb); i++) {
            const double lag = comb[i].beats * period_of(step), part = lag - floor(lag);
            scores[step] += comb[i].weight * ((1 - part) * own[(int)lag] + part * own[(int)lag + 1]) / power;
        }
    }
}

// A passage in half time, or one with a dotted or triplet figure, looks like a jump by a simple ratio and seldom is.
static double change_cost(int steps) {
    const double ratio = exp2((double)steps / STEPS);
    const bool is_octave = fabs(ratio - 2) < 0.08, is_simple = fabs(ratio - 1.5) < 0.02 || fabs(ratio - 4.0 / 3) < 0.02;
    return fmin(DRIFT_COST * steps, JUMP_COST * (is_octave ? 20 : is_simple ? 1.5 : 1));
}

// The Viterbi algorithm. `scores` has a row for each second.
static int *find_path(arena *memory, const double *scores, uint32_t seconds, double near) {
    double costs[TEMPOS], weights[TEMPOS], totals[2][TEMPOS] = {0};
    for (int step = 0; step < TEMPOS; step++) {
        costs[step] = change_cost(step);
        // Only a tempo that was asked for gets the prior's full say, since the octave is otherwise settled later.
        weights[step] = exp(beats_tempo_prior(tempo_of(step), near) / (near > 0 ? 1 : 2));
    }
    int *sources = ARENA_NEW(memory, int, (size_t)seconds *TEMPOS);
    for (size_t second = 0; second < seconds; second++) {
        const double *before = totals[second % 2];
        for (int step = 0; step < TEMPOS; step++) {
            int source = step;
            double best = before[step];
            for (int other = 0; other < TEMPOS; other++) {
                if (before[other] - costs[abs(step - other)] > best) {
                    best = before[other] - costs[abs(step - other)];
                    source = other;
                }
            }
            sources[second * TEMPOS + (size_t)step] = source;
            totals[(second + 1) % 2][step] = best + weights[step] * fmax(scores[second * TEMPOS + (size_t)step], 0);
        }
    }
    int *path = ARENA_NEW(memory, int, seconds), at = 0;
    for (int step = 1; step < TEMPOS; step++)
        at = totals[seconds % 2][step] > totals[seconds % 2][at] ? step : at;
    for (size_t second = seconds; second-- > 0; at = sources[second * TEMPOS + (size_t)at])
        path[second] = at;
    return path;
}

double *beats_find_periods(arena *memory, const beats_onsets *onsets, double near) {
    const uint32_t seconds = beats_seconds_in(onsets);
    const double *sums = correlate(memory, onsets, seconds);
    double *scores = ARENA_NEW(memory, double, (size_t)seconds *TEMPOS);
    for (uint32_t second = 0; second < seconds; second++)
        score_second(sums, seconds, second, scores + (size_t)second * TEMPOS);
    const int *path = find_path(memory, scores, seconds, near);

    double *periods = ARENA_NEW(memory, double, seconds), total = 0, sounding = 0;
    for (size_t second = 0; second < seconds; second++) {
        const double weight = fmin(sums[second * LAGS] / (0.25 * BEATS_FRAME_RATE), 1);
        periods[second] = period_of(path[second]);
        total += weight * scores[second * TEMPOS + (size_t)path[second]];
        sounding += weight;
    }
    // The best of many tempos scores something by chance, and the more so in a short sound.
    return sounding > 0 && total / sounding > 0.08 + 0.35 / sqrt(sounding) ? periods : NULL;
}
