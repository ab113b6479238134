// The bridges that read a track's notes, such as `vis.onset` and `vis.emit`. They need no audio samples.
#ifndef VOLTA_RUNTIME_AUDIO_WATCHERS_H
#define VOLTA_RUNTIME_AUDIO_WATCHERS_H

#include "runtime/audio/score.h"

typedef struct {
    ir_bridge bridge;
    score notes;
    score_note *live; // The notes that are active now, oldest first.
    uint32_t live_count, most;
    int64_t last_seen; // The sample of the tick that first saw the latest note.
    bool stole;        // A note has taken the place of one that was still live.
} watcher;

// `values` is the bridge's array of results. watcher_open initialises it, and watcher_tick updates it.
watcher watcher_open(workspace *ws, const ir_graph *graph, const ir_bridge *bridge, int64_t first_sample,
                     double *values);
// Delivers a live track's note-on, or a note-off if the velocity is 0.
void watcher_hear(watcher *self, score_note note);
// Copies the notes of the watcher that this one replaces after an edit. Both must have the same kind and capacity.
void watcher_carry_on(watcher *self, const watcher *previous);
// A tick at sample `now` sees the notes that start before the returned sample. `vis.emit`'s `ahead` makes that later.
int64_t watcher_horizon(const watcher *self, int64_t now);
// Moves on to the next tick, which is at the sample `now`.
void watcher_tick(watcher *self, int64_t now, double *values);

#endif
