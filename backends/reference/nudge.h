// Errors of the size that a back end makes, for finding whether a picture can bear them.
#ifndef VOLTA_BACKENDS_REFERENCE_NUDGE_H
#define VOLTA_BACKENDS_REFERENCE_NUDGE_H

#include "backends/reference/kernel.h"

// Over the machine's span. Equal values stay equal, and whole numbers whole, as on any back end.
void nudge_values(const kernel_machine *machine, const term *entry, double *values);

// What to add to each of the output's codes before it is rounded.
double nudge_codes(reference_nudge nudge);

#endif
