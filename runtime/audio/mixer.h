// Plays every track for one block, sums them, and applies the effects of the mix.
#pragma once

#include "runtime/audio/track.h"

typedef struct {
    patch_board board;
    track *tracks;          // Parallel to the graph's.
    VEC(track *) finishing; // Each comes after those that its effects listen to.
    audio_block sum;        // Of the tracks' outputs, in mono.
    audio_block mixed[2];   // The sum of the tracks' left sides, and of their right sides.
    effects chain;
    audio_block left, right; // The song.
    bool *done;              // As for patch_open.
} mixer;

// It must not move afterward.
void mixer_open(mixer *desk, workspace *ws, const ir_graph *graph, int64_t first_sample);
void mixer_play(mixer *desk, const unit_context *context);
// Takes over the sounding notes and the effects' tails of the tracks whose names match.
void mixer_carry_on(mixer *desk, const mixer *previous);
