// Renders one track's audio: notes on an instrument (with sample-accurate starts), a recording, or the audio input.
#pragma once

#include "runtime/audio/intake.h"
#include "runtime/audio/score.h"
#include "runtime/audio/voice.h"

enum { TRACK_VOICES = 32 }; // When all voices are in use, a new note replaces the quietest.

typedef struct {
    score notes;
    const instrument *sound; // NULL for a recording.
    double left, right;      // The gain of each side, from `pan`.
    double presence; // A recording's gain, from 0 to 1. It ramps quickly at the edges of a scene, to avoid a click.
    intake *heard;   // NULL unless the track is the audio input.
    voice voices[TRACK_VOICES];
    audio_block output, side; // Mid and side: (left + right) / 2 and (left - right) / 2, after the track's gain.
} track;

// The first block will begin at `first_sample`.
void track_open(track *player, workspace *ws, const ir_graph *graph, uint32_t index, int64_t first_sample);

// Copies the sounding notes and latest block from the track that this one replaces. Both must use the same wave bank.
void track_carry_on(track *player, const track *previous);

// Fills `output` and `side` with the next block, which begins at `first_sample`.
void track_play(track *player, const wave_bank *bank, int64_t first_sample);
