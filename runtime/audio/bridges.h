// All the bridges that a program reads, and the inputs that their values go to.
#ifndef VOLTA_RUNTIME_AUDIO_BRIDGES_H
#define VOLTA_RUNTIME_AUDIO_BRIDGES_H

#include "runtime/audio/beams.h"
#include "runtime/audio/meters.h"
#include "runtime/audio/watchers.h"

typedef struct {
    const char *name; // Of its first input.
    double *values;   // NULL if the program reads none of them.
    meter *gauge;     // Or NULL, for one that watches notes.
    watcher notes;
} open_bridge;

typedef struct {
    const ir_graph *graph;
    open_bridge *all; // Beside the graph's.
    beam *beams;      // Beside the graph's media; one that is no beam has no ring.
    bool any, need_sound;
} bridges;

// `signals` has the block of each node that an input names.
bridges bridges_open(workspace *ws, const ir_graph *graph, audio_block *const *signals, int64_t first_sample);
void bridges_listen(bridges *set);
// Moves on to the next tick, at the sample `now`, which is `unheard` before the end of the last block.
void bridges_tick(bridges *set, int64_t now, size_t unheard);
void bridges_report(const bridges *set, double *inputs);

#endif
