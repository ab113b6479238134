// The song engine: plays a program's tracks, and turns their sound into the inputs that follow it. The same graph
// and start always give the same samples. Once it is open it neither allocates nor locks.
#ifndef VOLTA_RUNTIME_AUDIO_ENGINE_H
#define VOLTA_RUNTIME_AUDIO_ENGINE_H

#include "ir/graph.h"
#include "runtime/audio/block.h"

typedef struct audio_engine audio_engine;

// Starts `start` seconds into the song, with no note sounding and every follower at 0. The graph must outlive
// the engine. Returns NULL if there is no memory for it.
audio_engine *audio_open(const ir_graph *graph, double start);

// Plays up to the sample `elapsed` seconds after the start, which for tick n is n / simRate, and writes what each
// follower and bridge has made of the samples before that one into inputs[slot]. Other slots are left alone. Time never
// goes back: an earlier `elapsed` counts as the latest so far. No sound is made unless something listens to it.
void audio_advance(audio_engine *engine, double elapsed, double *inputs);

// The samples between the last two ticks, for one of the graph's media that is a beam.
ir_feed audio_beam(const audio_engine *engine, uint32_t media);

// Whether that bridge has ever had more live notes than it has room for.
bool audio_has_stolen(const audio_engine *engine, uint32_t bridge);

// Plays the next `frames` samples of every track, and writes their mix as pairs of left and right. Followers
// hear these samples too, and a later audio_advance goes on from where they end.
void audio_render(audio_engine *engine, float *stereo, size_t frames);

// Before an engine has played: moves it on to just after a tick at `elapsed` seconds. With an engine that had the
// same start it moves to where that one is instead, and takes over all of the same name that is sounding or being
// followed; `previous` can then only be closed.
void audio_carry_on(audio_engine *engine, audio_engine *previous, double elapsed);

// A key goes down now, or with no velocity comes up. Channels count from 1.
void audio_key(audio_engine *engine, int channel, int midi, double velocity);
// What the audio input has just heard, with its channels side by side.
void audio_hear(audio_engine *engine, const float *samples, size_t frames, int channels);

// NULL is ignored.
void audio_close(audio_engine *engine);

#endif
