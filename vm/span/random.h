// The span ops that give a random value for each cell. An operand that is the same along the span is hashed only once.
#pragma once

#include "../lattice.h"
#include "registers.h"

// The p of a `random` whose x is a cell's code already: it is whole, never negative, and has no laps.
enum { RANDOM_PLAIN_X = 1 };

// The number to hash for one axis. `laps` has a byte for each axis, which is added to the top byte of its cell.
LANE_FUNCTION lane random_code(lane cell, lane laps, unsigned axis) {
    cell += laps >> 8 * axis << VVM_LAP_BITS;
    return VVM_CELL_CODE(cell, lane_sar(cell, 31));
}

// A Q16.
LANE_FUNCTION lane random_finish(lane shares) {
    const lane hash = VVM_HASH_MIX(shares);
    return VVM_HASH_MIX(hash) >> 16;
}

// Native code works a narrow y and z out before its loop, so they are combined first.
LANE_FUNCTION lane pure_random(lane a, lane b, lane c, lane laps, unsigned p, const uint16_t *in) {
    const lane rest = random_code(lane_sar(b, in[1]), laps, 1) * VVM_HASH_Y ^
                      random_code(lane_sar(c, in[2]), laps, 2) * VVM_HASH_Z ^ vvm_salt(in + 3);
    return random_finish(rest ^ (p ? a : random_code(lane_sar(a, in[0]), laps, 0)) * VVM_HASH_X);
}

// Only the bits of each code that are in `mask` count. `laps` is read once for the span.
static __attribute__((noinline)) void random_span(const instruction *op, lane laps, uint32_t mask) {
    static const uint32_t factors[] = {VVM_HASH_X, VVM_HASH_Y, VVM_HASH_Z};
    const unsigned plain = op->p == RANDOM_PLAIN_X && op->widths == WIDE_A;
    lane shares[VVM_SPAN / VVM_LANES], narrow = LANE_ZERO + vvm_salt(op->in + 3);
    for (size_t i = plain ? 0 : op->lanes; i--;)
        shares[i] = LANE_ZERO;
    for (unsigned axis = plain; axis < 3; axis++) {
        const cursor from = op->from[axis];
        const unsigned point = op->in[axis];
        lane *to = from.step ? shares : &narrow;
        for (const lane *at = from.at, *end = at + (from.step ? op->lanes : 1); at != end;)
            *to++ ^= (random_code(lane_sar(*at++, point), laps, axis) & mask) * factors[axis];
    }
    const lane *from = plain ? op->from[0].at : shares, rest = narrow;
    const uint32_t factor = plain ? VVM_HASH_X : 1;
    lane *to = op->to[0], *end = to + op->lanes;
    do
        *to++ = random_finish(rest ^ *from++ * factor);
    while (to != end);
}

SPAN_OP(random) { random_span(op, *op->from[3].at, UINT32_MAX); }
SPAN_OP(tiled) { random_span(op, LANE_ZERO, VVM_LATTICE_MASK); }
