// Capsules summed into a plane, as docs/ops.md defines them.
#ifndef VOLTA_BACKENDS_REFERENCE_SPLAT_H
#define VOLTA_BACKENDS_REFERENCE_SPLAT_H

#include "backends/reference/plane.h"

// All three are of IR_FORMAT_FLOAT. The target has one channel, and the others three.
void splat_draw(const plane_frame *target, const plane_frame *starts, const plane_frame *ends);

#endif
