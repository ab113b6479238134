// Finds the term that magnifies a nudge the most, by comparing a nudged run of a kernel with an exact one.
#ifndef VOLTA_BACKENDS_REFERENCE_BLAME_H
#define VOLTA_BACKENDS_REFERENCE_BLAME_H

#include "backends/reference/kernel.h"

typedef struct {
    const kernel *code;
    const kernel_machine *exact, *nudged;
    const kernel_step **writers; // For each register, the step outside all loops that fills it; or NULL.
    double *guilt;               // For each term, the harm that has been traced to it.
} blame;

// Fills in `writers`, which starts as NULLs.
void blame_start(const blame *self);

// Both machines have just run the same span. Traces each pixel's difference in that register back to its cause.
void blame_span(const blame *self, uint32_t result);

#endif
