// Prints the early exit of a loop that "settles": one that can end once a step changes none of its variables.
#ifndef VOLTA_BACKENDS_SHADER_SETTLING_H
#define VOLTA_BACKENDS_SHADER_SETTLING_H

#include "backends/shader/printer.h"

typedef struct {
    const char *flag; // The variable that is true if the last step changed nothing. NULL if the loop does not settle.
    uint32_t stride;  // The steps between two tests of the flag. If more than one, they form an inner loop.
} settling;

// Declares the loop's flag. `opening` is the step of the pass that starts the loop.
settling settling_start(printer *p, const plan_step *opening);
// Prints the test of the flag, at the start of the loop's body.
void settling_test(printer *p, const settling *leaving);
// Sets the flag at the end of a step, before the carries are assigned their `nexts`.
void settling_note(printer *p, const settling *leaving, const plan_loop *loop, const expression *nexts);

#endif
