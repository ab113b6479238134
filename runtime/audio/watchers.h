// The bridges that watch a track's notes. They need no sound to be made.
#ifndef VOLTA_RUNTIME_AUDIO_WATCHERS_H
#define VOLTA_RUNTIME_AUDIO_WATCHERS_H

#include "runtime/audio/score.h"

typedef struct {
    ir_bridge bridge;
    score notes;
    score_note *live; // Oldest first.
    uint32_t live_count, most;
    int64_t last_seen; // The sample of the tick that first saw the latest note.
    bool stole;        // A note has taken the place of one that was still live.
} watcher;

// `values` has the bridge's, which each call brings up to date.
watcher watcher_open(workspace *ws, const ir_graph *graph, const ir_bridge *bridge, int64_t first_sample,
                     double *values);
// A live track's note begins, or with no velocity ends.
void watcher_hear(watcher *self, score_note note);
// Takes the notes of another engine's watcher of the same kind and settings.
void watcher_carry_on(watcher *self, const watcher *previous);
// A tick at `now` sees the notes that start before this.
int64_t watcher_horizon(const watcher *self, int64_t now);
// Moves on to the next tick, which is at the sample `now`.
void watcher_tick(watcher *self, int64_t now, double *values);

#endif
