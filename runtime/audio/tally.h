// Counts what an engine's bridges have drawn and lost, for reports.
#pragma once

#include "runtime/audio/engine.h"

typedef struct {
    int64_t stolen_notes;  // Those that a `vis.emit` dropped early, because it had more than its `max` at once.
    int64_t strokes;       // Those that all scans have drawn.
    int64_t thinned_ticks; // Those in which the scans drew only every nth sample.
} audio_tally;

// The counts since the engine was opened. NULL gives zeros.
audio_tally audio_count(const audio_engine *engine);
