// The span ops that work out floats from their operands alone.
#pragma once

#include "float_noise.h"
#include "maths.h"

#define AS_FLOAT_OP(id, name, operands, expression) PLAIN_OP(name, operands, expression)
FLOAT_PURE_OPS(AS_FLOAT_OP)

LANE_FUNCTION lane pure_frandom(lane a, lane b, lane c, lane laps, unsigned p, const uint16_t *in) {
    (void)p;
    return float_random(a, b, c, laps, UINT32_MAX, vvm_salt(in));
}
SPAN_OP(frandom) {
    const lane laps = *op->from[3].at;
    EACH_LANE(3, pure_frandom(a, b, c, laps, 0, op->in));
}

SPAN_OP(fnoise) {
    float_lattice lattice;
    cursor xs = op->from[0], ys = op->from[1], zs = op->from[2];
    float_noise_start(&lattice, cursor_read(&zs), vvm_salt(op->in));
    for (size_t i = 0; i < op->lanes; i++) {
        if (zs.step && i)
            float_noise_start(&lattice, cursor_read(&zs), vvm_salt(op->in));
        const lane x = cursor_read(&xs), y = cursor_read(&ys);
        if (VVM_LANES > 1 && op->p == 1) {
            op->to[0][i] = float_noise(&lattice, x, y, 1).of[0];
            continue;
        }
        const lane_parts parts = float_noise_with_slopes(&lattice, x, y, op->p);
        int part = -1;
        for (unsigned k = 0; k < op->wanted; k++)
            op->to[k][i] = parts.of[part = next_wanted(op, part)];
    }
}
