// Evaluates the tick values that a host needs itself: those that audio signals read, and videos' positions. Each is
// computed at a tick, and held until the next tick.
#pragma once

#include "ir/graph.h"

typedef struct {
    ir_graph graph;      // A copy of the graph, in which each node's `value` is its result at the latest tick.
    ir_refs changing;    // The nodes to evaluate at each tick, in dependency order.
    double (*states)[4]; // The value of each of graph.states.
    double *inputs;
    bool started;
} held_values;

// `needed` is indexed by graph node, and marks the nodes to evaluate.
held_values held_open(arena *memory, const ir_graph *graph, const bool *needed);
void held_tick(held_values *held, ir_moment now, const double *inputs);
// Takes over the states whose identities match, after a live edit.
void held_carry_on(held_values *held, const held_values *previous);
