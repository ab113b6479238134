// Computes the audio signals that the picture listens to, and runs the envelope followers (`follow`) on them.
#pragma once

#include "runtime/audio/mixer.h"

typedef struct {
    const audio_block *signal;
    const char *name;
    uint32_t slot;
    double min, max;
    double attack, release;         // The fraction of the gap between level and signal that remains after one sample.
    double levels[AUDIO_BLOCK + 1]; // The level before each sample of the block, and after the last.
} follower;

typedef struct {
    patch code;
    patch_memory memory;
    VEC(follower) all;
    audio_block **blocks; // Indexed by graph node; NULL for a node that nothing listens to.
} followers;

followers followers_open(mixer *desk);

// Computes the signals and levels for the block that the mixer has just played.
void followers_listen(followers *set, const unit_context *context);

// Writes each follower's level, as it was `heard` samples into that block, to the follower's slot of `inputs`.
void followers_report(const followers *set, size_t heard, double *inputs);
