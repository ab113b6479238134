// The master limiter, which keeps the song's mix under a true peak of -1 dB. A mix well below that is unchanged.
// The limiter reads its source ahead of its output, so it adds no delay.
#pragma once

#include "runtime/audio/engine.h"

enum { MASTER_REACH = 32, MASTER_LOOK_AHEAD = 64, MASTER_RING = 256, MASTER_PHASES = 8 };

// A true peak is found by interpolating at MASTER_PHASES points per frame. This vector holds four of those phases.
typedef float master_phases __attribute__((vector_size(4 * sizeof(float))));

// Supplies the next frame to be limited, as left and right.
typedef void master_source(void *user, float frame[2]);

typedef struct {
    master_source *source; // Is read MASTER_LOOK_AHEAD + MASTER_REACH frames ahead of the output.
    void *user;
    float frames[MASTER_RING][2];
    double allowed[MASTER_RING], held[MASTER_RING]; // Each frame's highest safe gain; the lowest such gain nearby.
    master_phases taps[MASTER_REACH][2];            // The even part and the odd part, for each distance.
    double held_sum, release;
    size_t taken, strictest; // The frames read so far; the frame in the look-ahead that has the lowest safe gain.
} master;

// Limits the output of an engine. Nothing else may advance that engine afterward.
void master_start(master *mix, audio_engine *engine);
void master_start_from(master *mix, master_source *source, void *user);
void master_render(master *mix, float *stereo, size_t frames);
