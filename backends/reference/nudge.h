// A nudge is a deliberate error of the kind and size that 32-bit floats make. A pixel that changes under nudges is too
// sensitive for any back end to be held to it.
#ifndef VOLTA_BACKENDS_REFERENCE_NUDGE_H
#define VOLTA_BACKENDS_REFERENCE_NUDGE_H

#include "backends/reference/kernel.h"

// These work on the first `count` pixels of a step that runs on the device.

// Rounds the operands that a device would round as they reach this step, into the spare registers. Returns a copy of
// the step that reads them there.
kernel_step nudge_operands(const kernel_machine *machine, const kernel_step *step, uint32_t count);
// Adds the step's own error to the values in one of its result registers.
void nudge_results(const kernel_machine *machine, const kernel_step *step, uint32_t count, double *values);

// Rounds a term's values over the machine's span, if they come from tick code and so are not yet floats.
void nudge_arrival(const kernel_machine *machine, term_id id, double *values);

// What to add to each of the output's codes before it is rounded.
double nudge_codes(uint32_t seed);

#endif
