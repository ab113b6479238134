// Errors of the kind and size that single floats make, for finding which pixels of a picture can bear them.
#ifndef VOLTA_BACKENDS_REFERENCE_NUDGE_H
#define VOLTA_BACKENDS_REFERENCE_NUDGE_H

#include "backends/reference/kernel.h"

// These work on the first `count` pixels of a step that runs on the device.

// Returns the step, reading the spare registers in place of the operands that are rounded as they reach it.
kernel_step nudge_operands(const kernel_machine *machine, const kernel_step *step, uint32_t count);
// Moves the values in one of the step's registers.
void nudge_results(const kernel_machine *machine, const kernel_step *step, uint32_t count, double *values);

// Rounds a term's values, over the machine's span, if a device has not done so already.
void nudge_arrival(const kernel_machine *machine, term_id id, double *values);

// What to add to each of the output's codes before it is rounded.
double nudge_codes(uint32_t seed);

#endif
