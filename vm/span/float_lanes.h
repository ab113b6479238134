// Treats a lane as IEEE 32-bit floats. Only operations that IEEE defines exactly are here, so every processor gives the
// same bits. Processors differ in which NaN they make, so nothing may depend on a NaN's sign or payload.
#pragma once

#include "lanes.h"

// Each instruction set's header gives these, and the type `floats`:
//   float_sqrt(a)  float_floor(a)
//   float_min(a, b)  float_max(a, b)                      a, unless b is beyond it: so a NaN in a stays
//   float_if_less(a, b, x, y)  float_if_less_equal(a, b, x, y)  float_if_equal(a, b, x, y)
#if VVM_LANES == 1
#include "float_scalar.h"
#else
typedef int32_t lane_ints __attribute__((vector_size(sizeof(lane))));

LANE_FUNCTION floats lane_to_floats(lane a) { return (floats)a; }
LANE_FUNCTION lane floats_to_lane(floats a) { return (lane)a; }
LANE_FUNCTION lane float_from_int(lane a) { return (lane) __builtin_convertvector((lane_ints)a, floats); }
LANE_FUNCTION lane float_to_int(lane a) { return (lane) __builtin_convertvector((floats)a, lane_ints); }
#endif

LANE_FUNCTION lane float_of(float x) { return lane_of((int32_t)vvm_float_bits(x)); }
LANE_FUNCTION lane float_add(lane a, lane b) { return floats_to_lane(lane_to_floats(a) + lane_to_floats(b)); }
LANE_FUNCTION lane float_sub(lane a, lane b) { return floats_to_lane(lane_to_floats(a) - lane_to_floats(b)); }
LANE_FUNCTION lane float_div(lane a, lane b) { return floats_to_lane(lane_to_floats(a) / lane_to_floats(b)); }

LANE_FUNCTION lane float_mul(lane a, lane b) {
    lane product = floats_to_lane(lane_to_floats(a) * lane_to_floats(b));
#if VVM_LANES == 1 && (defined(__FP_FAST_FMAF) || defined(__ARM_FEATURE_FMA))
    __asm__("" : "+r"(product)); // Stops a firmware's compiler from fusing this product with an addition.
#endif
    return product;
}

// C's operators as functions, since floats.h may use no operator on a lane.
LANE_FUNCTION lane bits_add(lane a, lane b) { return a + b; }
LANE_FUNCTION lane bits_sub(lane a, lane b) { return a - b; }
LANE_FUNCTION lane bits_mul(lane a, lane b) { return a * b; }
LANE_FUNCTION lane bits_shr(lane a, unsigned n) { return a >> n; }
LANE_FUNCTION lane bits_and(lane a, lane b) { return a & b; }
LANE_FUNCTION lane bits_xor(lane a, lane b) { return a ^ b; }
LANE_FUNCTION lane bits_shl(lane a, unsigned n) { return a << n; }
