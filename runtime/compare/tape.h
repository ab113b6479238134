// Keeps the host's answers to a program's externs, so that a tick which is drawn again sees the same sensors.
#ifndef VOLTA_RUNTIME_COMPARE_TAPE_H
#define VOLTA_RUNTIME_COMPARE_TAPE_H

#include "runtime/engine/program.h"

typedef struct {
    const int64_t *tick; // Whoever steps an executor points this at the tick being drawn.
    arena *memory;
    map questions; // To the answer's place, from 1.
    VEC(double) answers;
} extern_tape;

// Returns externs to use in place of the host's. The tape must not move from then on.
vvm_extern *tape_open(extern_tape *tape, play_program *program, const vvm_extern *hosts);

#endif
