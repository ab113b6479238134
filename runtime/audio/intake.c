#include "runtime/audio/intake.h"

enum {
    CUSHION = 1536,               // Frames that gather before any is taken: a tick's, and a device's buffer.
    TRIM_PERIOD = IR_SAMPLE_RATE, // Frames that have waited all through this are only delay, and are dropped.
};

void intake_give(intake *self, float left, float right) {
    self->taken += self->given - self->taken == INTAKE_FRAMES;
    float *frame = self->frames[self->given++ % INTAKE_FRAMES];
    frame[0] = left;
    frame[1] = right;
}

const float *intake_take(intake *self) {
    size_t waiting = (size_t)(self->given - self->taken);
    self->flowing = waiting >= (self->flowing ? 1 : CUSHION);
    self->least_waiting = self->since_trimmed && self->least_waiting < waiting ? self->least_waiting : waiting;
    if (++self->since_trimmed == TRIM_PERIOD) {
        self->taken += self->least_waiting > CUSHION ? self->least_waiting - CUSHION / 2 : 0;
        self->since_trimmed = 0;
    }
    return self->flowing ? self->frames[self->taken++ % INTAKE_FRAMES] : NULL;
}
