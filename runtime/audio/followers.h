// Computes the graph's audio signals from the tracks, and runs the envelope followers (`follow`) on them.
#pragma once

#include "runtime/audio/held.h"
#include "runtime/audio/track.h"

typedef struct {
    ir_op op;
    uint32_t index;
    const audio_block *operands[3];
    audio_block *result;
} signal_step;

typedef struct {
    const audio_block *signal;
    const char *name;
    uint32_t slot;
    double min, max;
    double attack, release;         // The fraction of the gap between level and signal that remains after one sample.
    double levels[AUDIO_BLOCK + 1]; // The level before each sample of the block, and after the last.
} follower;

typedef struct {
    VEC(signal_step) steps; // In dependency order.
    VEC(follower) all;
    held_values held;
    audio_block **blocks;        // Indexed by graph node; NULL for a node that no signal depends on.
    audio_block *clock, *master; // Each sample's time in seconds; the sum of all tracks, or NULL if nothing taps it.
    const track *tracks;
} followers;

// `tracks` is parallel to graph->tracks, and must not move afterward.
followers followers_open(arena *memory, const ir_graph *graph, track *tracks);

// Updates the tick values that signals read, which then hold until the next tick. Requires held.changing.count > 0.
void followers_hold(followers *set, ir_moment now, const double *inputs);

// Computes the signals and levels for the block that the tracks have just played, which began at `first_sample`.
void followers_listen(followers *set, int64_t first_sample);

// Writes each follower's level, as it was `heard` samples into that block, to the follower's slot of `inputs`.
void followers_report(const followers *set, size_t heard, double *inputs);
