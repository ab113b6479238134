// Finds the term that magnifies rounding errors the most, by comparing a run with injected errors (nudge.h) with an
// exact run.
#ifndef VOLTA_BACKENDS_REFERENCE_BLAME_H
#define VOLTA_BACKENDS_REFERENCE_BLAME_H

#include "backends/reference/kernel.h"

typedef struct {
    const kernel *code;
    const kernel_machine *exact, *nudged;
    const kernel_step **writers; // For each register, the step outside all loops that fills it; or NULL.
    double *guilt;               // For each term, how much of the difference has been traced to it.
} blame;

// Fills in `writers`, which starts as NULLs.
void blame_start(const blame *self);

// Call this after both machines have run the same span. It traces each pixel's difference in the register `result` back
// to its cause.
void blame_span(const blame *self, uint32_t result);

#endif
