// Works only from the notes that the score gives, so it need not know how patterns, scenes and tempos combine.
#include "runtime/audio/note_loop.h"

#include "runtime/audio/score.h"

enum {
    LONGEST_PERIOD = 1024,                     // Bars. A period counts if the notes keep to it for twice this long.
    CUT_OFF = 64,                              // The bars that are kept of a pattern with no period.
    MOST_HEARD = 2 * IR_MOST_LOOPED_NOTES + 2, // Enough to see the largest loop twice.
    ROUNDING = 2,                              // The samples by which a time may differ between two repeats.
};

// Every note that starts before the sample `end`, and perhaps some that start on it.
typedef struct {
    VEC(score_note) notes;
    int64_t end;
} heard_notes;

static double samples_in(const ir_graph *graph, double bars) {
    return bars * (AUDIO_RATE * ir_bar_seconds(graph->tempo));
}

static heard_notes hear(arena *memory, const ir_graph *graph, uint32_t track, double samples) {
    heard_notes heard = {.end = llround(samples)};
    score source = score_open(graph->ws, graph, track, 0);
    for (score_note note; score_take(&source, heard.end, &note);) {
        VEC_PUSH(memory, heard.notes, note);
        if (heard.notes.count == MOST_HEARD) {
            heard.end = note.start;
            break;
        }
    }
    return heard;
}

static uint32_t count_before(const heard_notes *heard, double samples) {
    const int64_t end = llround(samples);
    uint32_t count = 0;
    while (count < heard->notes.count && heard->notes.items[count].start < end)
        count++;
    return count;
}

static bool is_repeat(const score_note *first, const score_note *again, double samples_later) {
    return again->midi == first->midi && again->velocity == first->velocity &&
           fabs((double)(again->start - first->start) - samples_later) <= ROUNDING &&
           fabs(again->length - first->length) <= ROUNDING;
}

static bool repeats_after(const heard_notes *heard, double samples) {
    const uint32_t count = count_before(heard, samples);
    const score_note *notes = heard->notes.items;
    for (uint32_t i = 0; i < heard->notes.count; i++) {
        const bool is_kept = i + count < heard->notes.count
                                 ? is_repeat(&notes[i], &notes[i + count], samples)
                                 : (double)notes[i].start + samples + ROUNDING >= (double)heard->end;
        if (!is_kept)
            return false;
    }
    return true;
}

// A pattern keeps its place when the arrangement starts over, so its period is a whole number of arrangements.
static double bars_in_a_pass(const ir_graph *graph) { return graph->bars > 0 ? graph->bars : 1; }

static int most_passes(const ir_graph *graph) {
    return (int)fmin(fmax(LONGEST_PERIOD / bars_in_a_pass(graph), 1), LONGEST_PERIOD);
}

static double find_period(const ir_graph *graph, const heard_notes *heard) {
    const double bars = bars_in_a_pass(graph);
    for (int passes = 1; passes <= most_passes(graph); passes++) {
        const double samples = samples_in(graph, passes * bars);
        if (samples > UINT32_MAX || 2 * samples > (double)heard->end + ROUNDING)
            break;
        if (repeats_after(heard, samples))
            return samples;
    }
    return fmin(samples_in(graph, ceil(CUT_OFF / bars) * bars), UINT32_MAX);
}

// The fewest parts of a sample that measure the period best.
static uint32_t choose_parts(double period) {
    uint32_t best = 1;
    double least = INFINITY;
    for (uint32_t parts = 1; parts <= IR_MOST_SAMPLE_PARTS && parts * period <= UINT32_MAX; parts++) {
        const double error = fabs(remainder(parts * period, 1)) / parts;
        if (error < least - 1e-6) {
            best = parts;
            least = error;
        }
    }
    return best;
}

// Where a note lies within the samples that it first starts and ends on, in parts.
typedef struct {
    int64_t start, end;
} note_phase;

static int64_t end_of(const score_note *note) { return note->start + llround(note->length); }

static void raise_phase(int64_t *phase, int64_t least, uint32_t parts) {
    if (least > *phase)
        *phase = least < parts ? least : parts - 1;
}

// The score gives only whole samples. But `parts` repeats round a time in every way that it can be rounded, and the one
// that rounds it up the most shows where it lies.
static void find_phases(const ir_graph *graph, uint32_t track, const score_note *first, const ir_note_loop *loop,
                        note_phase *phases) {
    const int64_t parts = loop->parts, period = loop->period;
    score source = score_open(graph->ws, graph, track, 0);
    for (int64_t repeat = 0; repeat < parts; repeat++) {
        for (uint32_t i = 0; i < loop->notes.count; i++) {
            score_note note;
            if (!score_take(&source, period + ROUNDING, &note) ||
                !is_repeat(&first[i], &note, (double)(repeat * period) / (double)parts))
                return;
            raise_phase(&phases[i].start, (note.start - first[i].start) * parts - repeat * period, loop->parts);
            raise_phase(&phases[i].end, (end_of(&note) - end_of(&first[i])) * parts - repeat * period, loop->parts);
        }
    }
}

static uint32_t held_within(int64_t value, uint32_t least, uint32_t most) {
    return value < least ? least : value > most ? most : (uint32_t)value;
}

ir_note_loop note_loop_find(const ir_graph *graph, uint32_t track) {
    arena *memory = &graph->ws->memory, *scratch = arena_scratch(memory);
    const bool is_file = graph->tracks.items[track].file.notes.count;
    const double searched = samples_in(graph, fmax(2 * most_passes(graph) * bars_in_a_pass(graph), 2 * CUT_OFF));
    const heard_notes heard = hear(scratch, graph, track, is_file ? UINT32_MAX : searched);
    const double period = is_file ? 0 : find_period(graph, &heard);
    ir_note_loop loop = {.parts = choose_parts(period)};
    loop.period = is_file ? 0 : held_within(llround(period * loop.parts), 1, UINT32_MAX);
    const uint32_t count = is_file ? heard.notes.count : count_before(&heard, period);
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(memory, loop.notes, (ir_looped_note){0, 0, heard.notes.items[i].midi, heard.notes.items[i].velocity});

    note_phase *phases = ARENA_NEW(scratch, note_phase, count);
    if (loop.parts > 1 && count <= IR_MOST_LOOPED_NOTES)
        find_phases(graph, track, heard.notes.items, &loop, phases);
    for (uint32_t i = 0, previous = 0; i < count; i++) {
        const score_note *note = &heard.notes.items[i];
        previous =
            held_within(note->start * loop.parts + phases[i].start, previous, is_file ? UINT32_MAX : loop.period - 1);
        loop.notes.items[i].start = previous;
        loop.notes.items[i].length = held_within(end_of(note) * loop.parts + phases[i].end - previous, 0, UINT32_MAX);
    }
    arena_release(scratch);
    return loop;
}
