// The sound of both decks, faded and limited. One thread may render it while another changes it.
#pragma once

#include "runtime/audio/master.h"
#include "runtime/os/threads.h"

enum { MIX_DECKS = 2 };

typedef struct {
    monitor lock;
    audio_engine *engines[MIX_DECKS];
    double start, fader, heard_fader;
    double origins[MIX_DECKS]; // When each deck's song began, in seconds into the show.
    int64_t played, given;     // Counts of samples: those the engines have played, and those the limiter has put out.
    master limiter;
    bool passes_input; // Microphones are mixed in. That is off for speakers, where it would feed back.
} live_mix;

// What a deck plays. The graph may be NULL.
typedef struct {
    const ir_graph *graph;
    double origin;        // As in live_deck.
    const double *inputs; // As for audio_set_inputs; or NULL.
} mix_song;

void mix_open(live_mix *mix, bool passes_input);
// Starts over, `elapsed` seconds after `start`.
void mix_place(live_mix *mix, const mix_song songs[MIX_DECKS], double start, double elapsed);
// Swaps a deck's song. The old graph may be freed afterward. With `carries_on`, its notes go on sounding.
void mix_change(live_mix *mix, unsigned deck, mix_song song, bool carries_on);
void mix_fade(live_mix *mix, double fader);
void mix_set_inputs(live_mix *mix, unsigned deck, const double *inputs);
void mix_key(live_mix *mix, int channel, int midi, double velocity);
void mix_hear(live_mix *mix, const float *samples, size_t frames, int channels);
// Returns the number of the first sample.
int64_t mix_render(live_mix *mix, float *stereo, size_t frames);
void mix_close(live_mix *mix);
