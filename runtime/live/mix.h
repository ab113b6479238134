// The sound of both decks, faded and limited. One thread may render it while another changes it.
#ifndef VOLTA_RUNTIME_LIVE_MIX_H
#define VOLTA_RUNTIME_LIVE_MIX_H

#include "runtime/audio/master.h"

#include <pthread.h>

enum { BAND_DECKS = 2 };

typedef struct {
    pthread_mutex_t lock;
    audio_engine *engines[BAND_DECKS];
    double start, fader, heard_fader;
    int64_t played, given; // Samples since the start: by the engines, and out of the limiter.
    master limiter;
    bool passes_input; // Audio inputs are part of it. In speakers they would howl.
} live_band;

void band_open(live_band *band, bool passes_input);
// Starts over, `elapsed` seconds after `start`. Either graph may be NULL.
void band_place(live_band *band, const ir_graph *const graphs[BAND_DECKS], double start, double elapsed);
// The old graph is free once this returns. With `carries_on`, its notes go on sounding.
void band_change(live_band *band, unsigned deck, const ir_graph *graph, bool carries_on);
void band_fade(live_band *band, double fader);
void band_key(live_band *band, int channel, int midi, double velocity);
void band_hear(live_band *band, const float *samples, size_t frames, int channels);
// Returns the number of the first sample.
int64_t band_render(live_band *band, float *stereo, size_t frames);
void band_close(live_band *band);

#endif
