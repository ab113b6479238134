// Places beats on the onsets by dynamic programming, as in Ellis, "Beat Tracking by Dynamic Programming" (2007), and
// corrects them: between a tempo and its double, to a click, and to the bar lines.
#include "runtime/audio/beats.h"
#include "runtime/audio/beats_parts.h"
#include "runtime/audio/fft.h"

#include <math.h>

#define TIGHTNESS 600.0 // The cost of a beat's length is this times the square of the logarithm of its stretch.
#define HEARD 0.5       // The least strength that counts as a note.
#define SNAP 0.02       // A beat moves to a transient that is within this many seconds.
// Only a tempo up to this is weighed against its half, and only if the half is at least SLOWEST_CHOICE.
#define FASTEST_CHOICE 190.0
#define SLOWEST_CHOICE 64.0
#define JUMP 0.06    // A greater change of tempo from one second to the next starts a section.
#define STEADY 0.008 // A tempo that stays within this share may come from a click.
#define RIGID 0.6    // A long grid is preferred if it has this share of the chain's strength.

enum { DOUBT = 1 }; // The seconds by which a change of tempo may be misplaced.

// The best chain of beats that ends at each frame follows from the best chains that end about one beat earlier.
static beats_frames chain_beats(arena *memory, const double *strength, uint32_t count, const double *periods) {
    const uint32_t last_second = count / BEATS_FRAME_RATE;
    double *totals = ARENA_NEW(memory, double, count);
    uint32_t *gaps = ARENA_NEW(memory, uint32_t, count), end = 0;
    double costs[4 * 60 * BEATS_FRAME_RATE / IR_SLOWEST_FOUND];
    uint32_t shortest = 1, longest = 0;
    for (uint32_t frame = 0; frame < count; frame++) {
        if (frame % BEATS_FRAME_RATE == 0) {
            const uint32_t second = frame / BEATS_FRAME_RATE;
            const double early = periods[second > DOUBT ? second - DOUBT : 0];
            const double late = periods[second + DOUBT < last_second ? second + DOUBT : last_second];
            shortest = (uint32_t)(0.7 * fmin(early, late));
            longest = (uint32_t)(1.4 * fmax(early, late));
            for (uint32_t gap = shortest; gap <= longest; gap++)
                costs[gap] = TIGHTNESS * pow(fmin(fabs(log(gap / early)), fabs(log(gap / late))), 2);
        }
        double best = 0;
        for (uint32_t gap = shortest; gap <= longest && gap <= frame; gap++) {
            if (totals[frame - gap] - costs[gap] > best) {
                best = totals[frame - gap] - costs[gap];
                gaps[frame] = gap;
            }
        }
        totals[frame] = best + fmax(strength[frame], 0);
        end = totals[frame] > totals[end] ? frame : end;
    }
    beats_frames backwards = {0}, beats = {0};
    for (VEC_PUSH(memory, backwards, end); gaps[end]; VEC_PUSH(memory, backwards, end))
        end -= gaps[end];
    // The music runs from the first beat that is heard to the last.
    uint32_t heard = 0;
    for (uint32_t i = backwards.count; i-- > 0;) {
        const bool is_heard = strength[backwards.items[i]] > HEARD;
        if (is_heard || beats.count)
            VEC_PUSH(memory, beats, backwards.items[i]);
        heard = is_heard ? beats.count : heard;
    }
    beats.count = heard;
    return beats;
}

static double mean_of(const double *periods, uint32_t first, uint32_t end) {
    double sum = 0;
    for (uint32_t i = first; i < end; i++)
        sum += periods[i];
    return sum / (end - first);
}

// The beats from one second up to another.
static beats_frames beats_during(beats_frames beats, uint32_t first, uint32_t end) {
    for (; beats.count && beats.items[0] < first * BEATS_FRAME_RATE; beats.count--)
        beats.items++;
    while (beats.count && beats.items[beats.count - 1] >= end * BEATS_FRAME_RATE)
        beats.count--;
    return beats;
}

// How far the onset near a frame stands out of the trough before it. A soft note beside a loud one still counts.
static double salience(const beats_onsets *onsets, double frame) {
    double trough = INFINITY, rise = 0;
    for (long i = lround(frame) - 6; i <= lround(frame) + 3; i++) {
        if (i >= 0 && i < (long)onsets->count) {
            trough = fmin(trough, onsets->flux[i]);
            rise = fmax(rise, onsets->flux[i] - trough);
        }
    }
    return rise;
}

// Beats at twice the true tempo show three signs: little is played between them, every other one is weak, and the snare
// falls on one in four of them instead of one in two.
static bool is_double(const beats_onsets *onsets, beats_frames beats, double tempo) {
    enum { GROUP = 16 }; // Judging a few bars at a time, a miscounted beat does no harm.
    double weak = 0, strong = 0, between = 0, lone_snare = 0, all_snare = 1e-9;
    for (uint32_t first = 0; first + BEATS_IN_BAR < beats.count; first += GROUP) {
        double sides[2] = {0}, snare[BEATS_IN_BAR] = {0};
        const uint32_t left = (beats.count - 1 - first) / BEATS_IN_BAR * BEATS_IN_BAR;
        for (uint32_t i = first; i < first + (left < GROUP ? left : GROUP); i++) {
            const double frame = beats.items[i], gap = beats.items[i + 1] - frame;
            sides[i % 2] += salience(onsets, frame);
            snare[i % BEATS_IN_BAR] += beats_peak_near(onsets, onsets->middle, frame);
            // A swung note is a surer sign of a beat's own subdivision than a straight one.
            between += fmax(salience(onsets, frame + gap / 2), 1.4 * salience(onsets, frame + gap * 2 / 3));
        }
        weak += fmin(sides[0], sides[1]);
        strong += fmax(sides[0], sides[1]);
        lone_snare += fmin(fabs(snare[0] - snare[2]) + fabs(snare[1] - snare[3]),
                           fabs(snare[0] + snare[2] - snare[1] - snare[3]));
        all_snare += snare[0] + snare[1] + snare[2] + snare[3];
    }
    const double prior = beats_tempo_prior(tempo, 0) - beats_tempo_prior(tempo / 2, 0);
    if (strong <= 0)
        return prior < 0;
    const double filling = fmin(between / (weak + strong), 0.4);
    // The weights are set by trial, on songs of many styles.
    return prior + 4 * (filling - 0.14) + 1.15 * (weak / strong - 0.6) - 3 * lone_snare / all_snare < 0;
}

// The second at which each section starts, and then the end. A section lies between two jumps of tempo.
static const uint32_t *find_sections(arena *memory, const double *periods, uint32_t seconds) {
    VEC(uint32_t) starts = {0};
    for (uint32_t i = 0; i <= seconds; i++)
        if (i == 0 || i == seconds || fabs(periods[i] / periods[i - 1] - 1) > JUMP)
            VEC_PUSH(memory, starts, i);
    return starts.items;
}

// Each section is counted as fast as it could be, and then halved if it shows those signs.
static void settle_octaves(arena *memory, const beats_onsets *onsets, double *periods) {
    const uint32_t seconds = beats_seconds_in(onsets), *starts = find_sections(memory, periods, seconds);
    for (const uint32_t *start = starts; *start < seconds; start++) {
        const bool can_double = 2 * beats_tempo_of(mean_of(periods, start[0], start[1])) <= FASTEST_CHOICE;
        for (uint32_t i = start[0]; i < start[1] && can_double; i++)
            periods[i] /= 2;
    }
    const beats_frames fast = chain_beats(memory, onsets->strength, onsets->count, periods);
    for (const uint32_t *start = starts; *start < seconds; start++) {
        const double tempo = beats_tempo_of(mean_of(periods, start[0], start[1]));
        const bool halves =
            tempo / 2 >= SLOWEST_CHOICE && is_double(onsets, beats_during(fast, start[0], start[1]), tempo);
        for (uint32_t i = start[0]; i < start[1] && halves; i++)
            periods[i] *= 2;
    }
}

// Beats at a fixed period, and their mean strength.
typedef struct {
    double first, period, strength;
} grid;

// The strongest grid between two frames whose period is within STEADY of the one given.
static grid find_grid(const double *strength, uint32_t first, uint32_t end, double period) {
    grid best = {0};
    const uint32_t beats = (uint32_t)((end - first) / (period * (1 + STEADY))) - 1;
    // From one period that is tried to the next, the last beat moves by a frame.
    for (int step = -(int)(STEADY * period * beats); step <= (int)(STEADY * period * beats); step++) {
        const double tried = period + (double)step / beats;
        for (uint32_t start = first; start < first + tried; start++) {
            double sum = 0;
            for (uint32_t i = 0; i < beats; i++)
                sum += strength[start + (uint32_t)(i * tried + 0.5)];
            best = sum / beats > best.strength ? (grid){start, tried, sum / beats} : best;
        }
    }
    return best;
}

// Most music is made to a click, but a loud figure between the beats can lead the chain astray for a few bars. So a
// grid is preferred if it does nearly as well as the chain. Its period is 0 if it does not.
static grid find_click(const beats_onsets *onsets, beats_frames chain, double period) {
    if (chain.count < 2 * BEATS_FEWEST)
        return (grid){0};
    double chained = 0;
    for (uint32_t i = 0; i < chain.count; i++)
        chained += onsets->strength[chain.items[i]] / chain.count;
    const grid best = find_grid(onsets->strength, chain.items[0], chain.items[chain.count - 1], period);
    // Over a few bars, a player with no click stays near a grid too.
    return best.strength > 0 && best.strength >= (RIGID + 5.0 / chain.count) * chained ? best : (grid){0};
}

// Chains the beats freely, and then again with only the onsets that lie on the click, wherever there is one.
static beats_frames place_beats(arena *memory, const beats_onsets *onsets, const double *periods) {
    enum { LONGEST = 400 }; // Seconds of one grid. The time to find it grows as the square of this.
    const beats_frames chain = chain_beats(memory, onsets->strength, onsets->count, periods);
    if (!chain.count)
        return chain;
    const uint32_t seconds = beats_seconds_in(onsets);
    bool *has_click = ARENA_NEW(memory, bool, seconds), *is_on_click = ARENA_NEW(memory, bool, onsets->count);
    for (uint32_t first = 0, end = 0; first < seconds; first = end) {
        while (end < seconds && end - first < LONGEST && fabs(periods[end] / periods[first] - 1) < 1.5 * STEADY)
            end++;
        const beats_frames sure =
            beats_during(chain, first ? first + DOUBT : 0, end < seconds && end > DOUBT ? end - DOUBT : end);
        const grid click = find_click(onsets, sure, mean_of(periods, first, end));
        for (uint32_t second = first; second < end; second++)
            has_click[second] = click.period > 0;
        // Around a change of tempo both clicks run on, and the onsets decide where one takes over.
        for (uint32_t frame = first > DOUBT ? (first - DOUBT) * BEATS_FRAME_RATE : 0;
             click.period > 0 && frame < (end + DOUBT) * BEATS_FRAME_RATE && frame < onsets->count; frame++)
            is_on_click[frame] |= fabs(remainder(frame - click.first, click.period)) <= 1.5;
    }
    double *guide = arena_copy(memory, onsets->strength, onsets->count * sizeof *guide);
    for (uint32_t frame = chain.items[0]; frame <= chain.items[chain.count - 1]; frame++)
        if (has_click[frame / BEATS_FRAME_RATE])
            guide[frame] = is_on_click[frame] ? fmax(guide[frame], 0) + HEARD : 0;
    return chain_beats(memory, guide, onsets->count, periods);
}

// A beat is easily miscounted where the tempo jumps, so each long section has its own say on the bar lines. Where it
// disagrees, the four beats that lead into it become three, five or six. Returns which beat is the first downbeat.
static uint32_t align_bars(arena *memory, const beats_onsets *onsets, const double *periods, beats_frames *beats) {
    const uint32_t seconds = beats_seconds_in(onsets);
    const uint32_t *starts = find_sections(memory, periods, seconds);
    const beats_frames opening = beats_during(*beats, 0, starts[1]);
    const uint32_t downbeat =
        beats_find_downbeat(memory, onsets, opening.count >= 2 * BEATS_FEWEST ? opening : *beats, 0);
    beats_frames aligned = {0};
    uint32_t copied = 0;
    for (const uint32_t *start = starts + 1; *start < seconds; start++) {
        const beats_frames section = beats_during(*beats, start[0] + DOUBT, start[1]);
        const uint32_t first = (uint32_t)(section.items - beats->items);
        if (section.count < 3 * BEATS_FEWEST || first < copied + 2 * BEATS_FEWEST)
            continue;
        while (copied < first - BEATS_IN_BAR)
            VEC_PUSH(memory, aligned, beats->items[copied++]);
        const uint32_t expected = (downbeat - aligned.count) % BEATS_IN_BAR;
        const uint32_t extra = (expected - beats_find_downbeat(memory, onsets, section, expected)) % BEATS_IN_BAR;
        if (!extra)
            continue;
        const uint32_t count = extra == 3 ? 3 : BEATS_IN_BAR + extra, from = beats->items[copied];
        for (uint32_t i = 0; i < count; i++)
            VEC_PUSH(memory, aligned, from + (section.items[0] - from) * i / count);
        copied = first;
    }
    while (copied < beats->count)
        VEC_PUSH(memory, aligned, beats->items[copied++]);
    *beats = aligned;
    return downbeat;
}

// A transient gives a beat's time to a millisecond. Failing that, the top of the onset's peak gives it to a few.
static const beats_beat *refine(arena *memory, const ir_recording *sound, const beats_onsets *onsets,
                                const beats_frames *frames) {
    beats_beat *beats = ARENA_NEW(memory, beats_beat, frames->count);
    const double *strength = onsets->strength;
    for (uint32_t i = 0, next = 0; i < frames->count; i++) {
        const uint32_t at = frames->items[i];
        const double before = strength[at ? at - 1 : at], after = strength[at + 1 < onsets->count ? at + 1 : at];
        const double curve = 2 * strength[at] - before - after;
        const double nudge = curve > 0 ? fmin(fmax((after - before) / (2 * curve), -1), 1) : 0;
        beats[i] = (beats_beat){beats_seconds_of(at + nudge), strength[at] > HEARD};
        while (next < sound->notes.count && sound->notes.items[next].start < beats[i].seconds - SNAP)
            next++;
        if (next < sound->notes.count && sound->notes.items[next].start < beats[i].seconds + SNAP)
            beats[i].seconds = sound->notes.items[next].start;
    }
    return beats;
}

const char *beats_find(arena *memory, const ir_recording *sound, double near, ir_tempo_map *out) {
    *out = (ir_tempo_map){0};
    if (fft_missing)
        return fft_missing;
    arena *scratch = arena_scratch(memory);
    const beats_onsets onsets = beats_measure_onsets(scratch, sound);
    double *periods = beats_find_periods(scratch, &onsets, near);
    if (periods && near <= 0)
        settle_octaves(scratch, &onsets, periods);
    beats_frames frames = periods ? place_beats(scratch, &onsets, periods) : (beats_frames){0};
    if (periods && frames.count >= BEATS_FEWEST) {
        const double first_bar = -(double)align_bars(scratch, &onsets, periods, &frames) / BEATS_IN_BAR;
        *out = beats_fit_map(scratch, refine(scratch, sound, &onsets, &frames), frames.count, first_bar);
        out->spans = out->count ? arena_copy(memory, out->spans, out->count * sizeof *out->spans) : NULL;
    }
    arena_release(scratch);
    if (!out->count)
        *out = beats_fit_loop(memory, sound, near);
    return NULL;
}
