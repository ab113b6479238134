// Plays a track: its notes on an instrument, each from its own sample, or its recording, or what it hears.
#ifndef VOLTA_RUNTIME_AUDIO_TRACK_H
#define VOLTA_RUNTIME_AUDIO_TRACK_H

#include "runtime/audio/intake.h"
#include "runtime/audio/score.h"
#include "runtime/audio/voice.h"

enum { TRACK_VOICES = 32 }; // One more note takes the place of the quietest.

typedef struct {
    score notes;
    const instrument *sound; // NULL for a recording.
    const wave_bank *bank;
    double left, right;
    double presence; // Of a recording, which a scene fades in and out too quickly to hear, so that it does not click.
    intake *heard;   // Of an audio input.
    voice voices[TRACK_VOICES];
    audio_block output, side; // The mean of left and right, and half their difference, after the gain.
} track;

// The first block will begin at `first_sample`.
void track_open(track *player, workspace *ws, const ir_graph *graph, uint32_t index, const wave_bank *bank,
                int64_t first_sample);

// Takes the sounding notes and the last block of a track of another engine, whose bank this one has been given.
void track_carry_on(track *player, const track *previous);

// Fills `output` and `side` with the next block, which begins at `first_sample`.
void track_play(track *player, int64_t first_sample);

#endif
