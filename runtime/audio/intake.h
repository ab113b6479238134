// A jitter buffer between the audio input and the engine, which have different clocks and different burst sizes.
#pragma once

#include "runtime/media/transients.h"

enum { INTAKE_FRAMES = 1 << 14 };

// A zeroed intake is empty and ready for use.
typedef struct {
    float frames[INTAKE_FRAMES][2];
    uint64_t given, taken; // The frames written and read so far.
    bool flowing;          // False until enough frames have built up, and again after the buffer runs dry.
    size_t least_waiting, since_trimmed; // Once a second, a backlog that never drained is dropped to cut latency.
    transient_finder finder;
} intake;

void intake_give(intake *self, float left, float right);
// Returns the next stereo frame, or NULL while the buffer is refilling.
const float *intake_take(intake *self);
