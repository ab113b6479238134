// Runs a program's bridges, which turn notes (watchers.h) or sound (meters.h, beams.h) into inputs for the picture.
#ifndef VOLTA_RUNTIME_AUDIO_BRIDGES_H
#define VOLTA_RUNTIME_AUDIO_BRIDGES_H

#include "runtime/audio/beams.h"
#include "runtime/audio/meters.h"
#include "runtime/audio/watchers.h"

typedef struct {
    const char *name; // The name of the bridge's first input, which identifies the bridge across an edit.
    double *values;   // NULL if the program reads none of this bridge's values.
    meter *gauge;     // NULL if the bridge watches notes, in which case `notes` is used.
    watcher notes;
} open_bridge;

typedef struct {
    const ir_graph *graph;
    open_bridge *all;     // Parallel to graph->bridges.
    beam *beams;          // Parallel to graph->media. An entry that is not a beam has a NULL ring.
    bool any, need_sound; // Whether any bridge or beam is in use, and whether any of those needs audio samples.
} bridges;

// `signals` is indexed by graph node, and holds the current block of each signal that a bridge measures.
bridges bridges_open(workspace *ws, const ir_graph *graph, audio_block *const *signals, int64_t first_sample);
void bridges_listen(bridges *set); // Feeds the block that the engine has just made to the meters and beams.
// Updates the values for the next tick. The tick is at sample `now`, `unheard` samples before the latest block's end.
void bridges_tick(bridges *set, int64_t now, size_t unheard);
void bridges_report(const bridges *set, double *inputs);

#endif
