// The song's whole mix, held under a true peak of -1 dB. What never nears that passes unchanged, and nothing is
// delayed.
#ifndef VOLTA_RUNTIME_AUDIO_MASTER_H
#define VOLTA_RUNTIME_AUDIO_MASTER_H

#include "runtime/audio/engine.h"

enum { MASTER_REACH = 32, MASTER_LOOK_AHEAD = 64, MASTER_RING = 256, MASTER_PHASES = 8 };

// Four phases at once.
typedef float master_phases __attribute__((vector_size(4 * sizeof(float))));

// Gives the next frame, as left and right.
typedef void master_source(void *user, float frame[2]);

typedef struct {
    master_source *source; // It runs a little ahead.
    void *user;
    float frames[MASTER_RING][2];
    double allowed[MASTER_RING], held[MASTER_RING]; // The gain that each frame allows; the least of those near it.
    master_phases taps[2 * MASTER_REACH][MASTER_PHASES / 4];
    double held_sum, release;
    size_t taken, strictest; // The second is the frame within the look-ahead that allows least.
} master;

// The engine must be the master's alone.
void master_start(master *mix, audio_engine *engine);
void master_start_from(master *mix, master_source *source, void *user);
void master_render(master *mix, float *stereo, size_t frames);

#endif
