// A live sound on its way into an engine. It arrives and leaves in bursts of other sizes, by other clocks.
#ifndef VOLTA_RUNTIME_AUDIO_INTAKE_H
#define VOLTA_RUNTIME_AUDIO_INTAKE_H

#include "runtime/media/transients.h"

enum { INTAKE_FRAMES = 1 << 14 };

// A zeroed one is silent.
typedef struct {
    float frames[INTAKE_FRAMES][2];
    uint64_t given, taken;
    bool flowing;
    size_t least_waiting, since_trimmed;
    transient_finder finder;
} intake;

void intake_give(intake *self, float left, float right);
// The next frame, or NULL while too few are waiting.
const float *intake_take(intake *self);

#endif
