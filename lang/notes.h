// The pattern notation inside !"…": which notes start when.
#pragma once

#include "ir/base/workspace.h"

enum {
    NOTES_MOST_EVENTS = 16384, // In one cycle, with rests. A cycle must be worked out between two audio blocks.
    NOTES_FINEST = 1 << 30,    // The most parts in a cycle. This and NOTES_CYCLES keep times within 64 bits.
    NOTES_CYCLES = 1 << 30,    // A pattern falls silent after so many cycles, which is 68 years at 120bpm.
    NOTES_EUCLID_STEPS = 256,
};

typedef struct notes_pattern notes_pattern;

// In lowest terms, with a positive denominator.
typedef struct {
    int64_t numerator, denominator;
} notes_fraction;

typedef struct {
    notes_fraction start, duration; // In cycles.
    double midi, velocity;
} notes_event;

// `literal` is the span of the whole !"…", so that an error can point inside it. Each `seed` gives other choices and
// drops. Returns NULL after an error.
const notes_pattern *notes_parse(workspace *ws, const char *notation, volta_span literal, uint32_t seed);

// No cycle holds more events than this.
uint32_t notes_most_events(const notes_pattern *pattern);

// Writes the events that start in a cycle, in order of their starts, and returns their number. Allocates nothing.
uint32_t notes_cycle(const notes_pattern *pattern, int64_t cycle, notes_event *events);
