// An executor with a clock of its own, which is brought up to a tick only when that is wanted.
#ifndef VOLTA_RUNTIME_COMPARE_PLAYBACK_H
#define VOLTA_RUNTIME_COMPARE_PLAYBACK_H

#include "runtime/engine/transport.h"
#include "runtime/media/picture.h"

// A zeroed one can be started or closed. It must not move in between.
typedef struct {
    executor *drawer;
    play_transport transport;
} playback;

// Takes over an executor that has drawn nothing yet. Returns false if it is NULL.
// Runs inside a guard on the program's workspace.
bool playback_start(playback *self, executor *opened, play_program *program, double start);

// Draws up to the tick, which is not an earlier one than the last, and reads it into the frame.
bool playback_draw(playback *self, int64_t tick, picture *frame, exec_error *error);

void playback_close(playback *self);

#endif
