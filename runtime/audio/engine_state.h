// The inside of an engine, which engine.c plays and engine_live.c changes as it plays.
#ifndef VOLTA_RUNTIME_AUDIO_ENGINE_STATE_H
#define VOLTA_RUNTIME_AUDIO_ENGINE_STATE_H

#include "runtime/audio/bridges.h"
#include "runtime/audio/engine.h"
#include "runtime/audio/followers.h"

#define LATEST_SAMPLE 0x1p52 // Thousands of years in; up to twice this, a double holds a sample's number exactly.

struct audio_engine {
    workspace ws;
    track *tracks;
    uint32_t track_count;
    followers listeners;
    bridges readers;
    double sim_rate, start;
    int64_t next_tick;
    wave_bank *bank;
    bool bank_filled;     // That waits for the first block, so an engine that is never played costs nothing.
    int64_t first_sample; // In the song.
    int64_t last_tick;    // Its sample, since the start.
    int64_t made, heard;  // Samples since the start: in finished blocks, and passed by the host.
};

static inline int64_t audio_samples(double seconds) {
    return llround(fmin(fmax(seconds * AUDIO_RATE, 0), LATEST_SAMPLE));
}

#endif
