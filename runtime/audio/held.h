// The tick values that audio signals read. Each is worked out at a tick, and holds until the next.
#ifndef VOLTA_RUNTIME_AUDIO_HELD_H
#define VOLTA_RUNTIME_AUDIO_HELD_H

#include "ir/graph.h"

typedef struct {
    ir_graph graph;      // With nodes of its own, whose `value`s are those of the last tick.
    ir_refs changing;    // Operands first.
    double (*states)[4]; // By the graph's state.
    double *inputs;
    bool started;
} held_values;

// `needed` marks the nodes that signals need.
held_values held_open(arena *memory, const ir_graph *graph, const bool *needed);
void held_tick(held_values *held, ir_moment now, const double *inputs);

#endif
