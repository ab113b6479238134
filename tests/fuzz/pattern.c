// A pattern that parses has its events in order, and no more of them than it said.
#include "lang/notes.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static bool is_before(notes_fraction a, notes_fraction b) {
    return (long double)a.numerator / a.denominator < (long double)b.numerator / b.denominator;
}

void fuzz_target(workspace *ws, const text *input) {
    const char *literal = text_format(&ws->memory, "!\"%s\"", input->bytes);
    const uint32_t length = (uint32_t)strlen(literal), file = source_add(ws, "input.volta", literal, length, false);
    const notes_pattern *pattern =
        notes_parse(ws, &(notes_dictionary){0}, input->bytes, (volta_span){file, 0, length}, 0);
    if (!pattern)
        return;
    const uint32_t most = notes_most_events(pattern);
    notes_event *events = ARENA_NEW(&ws->memory, notes_event, most);
    static const int64_t cycles[] = {0, 1, 7, 1000003, NOTES_CYCLES - 1};
    for (size_t i = 0; i < COUNT_OF(cycles); i++) {
        const uint32_t count = notes_cycle(pattern, cycles[i], events);
        for (uint32_t k = 0; k < count; k++)
            if (count > most || events[k].duration.numerator <= 0 ||
                (k && is_before(events[k].start, events[k - 1].start)))
                abort();
    }
}
