// How a shader leaves a loop once a step has changed no carry.
#ifndef VOLTA_BACKENDS_SHADER_SETTLING_H
#define VOLTA_BACKENDS_SHADER_SETTLING_H

#include "backends/shader/printer.h"

typedef struct {
    const char *flag; // Holds whether the last step changed nothing. NULL for a loop that does not settle.
    uint32_t stride;  // The steps between two tests of the flag. More than one are an inner loop.
} settling;

// Declares the flag of the loop that `opening`, one of the pass's steps, starts.
settling settling_start(printer *p, const plan_step *opening);
// The start of the loop's body.
void settling_test(printer *p, const settling *leaving);
// The end of a step, before the carries are assigned their `nexts`.
void settling_note(printer *p, const settling *leaving, const plan_loop *loop, const expression *nexts);

#endif
