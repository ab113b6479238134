// Computes the graph's audio signals from the tracks, and follows their envelopes.
#ifndef VOLTA_RUNTIME_AUDIO_FOLLOWERS_H
#define VOLTA_RUNTIME_AUDIO_FOLLOWERS_H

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
    double attack, release;         // How much of the gap to the signal is left after a sample.
    double levels[AUDIO_BLOCK + 1]; // Before each sample of the block, and after the last.
} follower;

typedef struct {
    VEC(signal_step) steps; // Operands first.
    VEC(follower) all;
    held_values held;
    audio_block **blocks;        // Of each node that a signal needs.
    audio_block *clock, *master; // The second may be NULL.
    const track *tracks;
} followers;

// `tracks` are the graph's, in its order, and must stay where they are.
followers followers_open(arena *memory, const ir_graph *graph, track *tracks);

// Gives the signals a tick's values, for the blocks that are made until the next. There must be some that they read.
void followers_hold(followers *set, ir_moment now, const double *inputs);

// Takes in the block that the tracks have just played, which began at `first_sample`.
void followers_listen(followers *set, int64_t first_sample);

// Writes each level as it was after `heard` samples of that block.
void followers_report(const followers *set, size_t heard, double *inputs);

#endif
