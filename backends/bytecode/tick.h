// Tick code for an image, whose two programs share one pool of constants.
#ifndef VOLTA_BACKENDS_BYTECODE_TICK_H
#define VOLTA_BACKENDS_BYTECODE_TICK_H

#include "backends/bytecode/bytecode.h"

typedef struct {
    VEC(double) values;
    map places;
} tick_constants;

uint16_t tick_constant(workspace *ws, tick_constants *pool, double value);

// As bytecode_tick_program, with constants in `pool`. An export that is no value leaves its slot unchanged. The
// returned program sees only the constants that the pool has so far.
vvm_tick_program tick_compile(const ir_plan *plan, const plan_refs *exports, bool keeps_state, tick_constants *pool);

#endif
