// --dump-events: the notes that a program's tracks start.
#include "tools/voltac/reports.h"

#include "lang/fraction.h"

#include <math.h>

enum { MOST_EVENTS = 1000000 };

static const char *fraction_text(arena *memory, notes_fraction value) {
    if (value.denominator == 1)
        return text_format(memory, "%lld", (long long)value.numerator);
    return text_format(memory, "%lld/%lld", (long long)value.numerator, (long long)value.denominator);
}

static void put_event(cli_job *job, const char *track, const notes_event *event, text *out) {
    const char *start = fraction_text(job->memory, event->start);
    const char *duration = fraction_text(job->memory, event->duration);
    text_printf(out, "%-16s %-10s %-10s %-6g %.3g\n", track, start, duration, event->midi, event->velocity);
    json_int_t whole = (json_int_t)event->midi;
    session_append(job->session, "events",
                   json_pack("{ss ss ss so sf}", "track", track, "start", start, "duration", duration, "midi",
                             (double)whole == event->midi ? json_integer(whole) : json_real(event->midi), "velocity",
                             event->velocity));
}

// A file keeps its own time, so its notes are given to the nearest sample.
static void put_file(cli_job *job, const ir_track *track, const char *name, text *out) {
    const int64_t bar = llround(fmax(IR_SAMPLE_RATE * ir_bar_seconds(job->program.graph->tempo), 1));
    VEC_EACH (note, track->file.notes) {
        notes_event event = {fraction_of(llround((track->offset + note->start) * IR_SAMPLE_RATE), bar),
                             fraction_of(llround(note->duration * IR_SAMPLE_RATE), bar), note->midi, note->velocity,
                             .to = 1};
        if (event.start.numerator >= 0 && fraction_floor(event.start) < job->request->cycles)
            put_event(job, name, &event, out);
    }
}

void events_dump(cli_job *job, text *out) {
    session_set(job->session, "events", json_array());
    text_printf(out, "%-16s %-10s %-10s %-6s %s\n", "track", "start", "duration", "midi", "velocity");
    size_t total = 0;
    VEC_EACH (track, job->program.graph->tracks) {
        const char *name = session_utf8(job->memory, track->name);
        if (!track->pattern) {
            put_file(job, track, name, out);
            continue;
        }
        const notes_pattern *pattern = track->pattern;
        notes_event *events = ARENA_NEW(job->memory, notes_event, notes_most_events(pattern));
        for (int64_t cycle = 0; cycle < job->request->cycles; cycle++) {
            uint32_t count = notes_cycle(pattern, cycle, events);
            if ((total += count) > MOST_EVENTS)
                diag_limit(job->ws, track->span, "a dump holds at most %d events; ask for fewer cycles", MOST_EVENTS);
            for (uint32_t i = 0; i < count; i++)
                put_event(job, name, &events[i], out);
        }
    }
}
