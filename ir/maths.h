// What the maths ops and the clocks mean, in doubles. Folding and the reference both use this definition,
// which has the same bits as tick code on every host.
#pragma once

#include "ir/ops.h"
#include "vm/guards.h"
#include "vm/lattice.h"

#define IR_DIAGONAL 0.7071067811865476 // The x and y of the direction that a vector of length 0 is given.
#define IR_TAU 6.283185307179586476925
#define IR_QUOTIENT_BY_ZERO VVM_QUOTIENT_BY_ZERO
#define IR_LARGEST_EXPONENT VVM_LARGEST_EXPONENT
#define IR_SMALLEST_LOGARITHM VVM_SMALLEST_LOGARITHM
enum { IR_LATTICE_PERIOD = VVM_LATTICE_MASK + 1, IR_RANDOM_LAP = 1 << VVM_LAP_BITS };
#define IR_RANDOM_PERIOD 0x1p32

// The hash of a lattice cell is VVM_HASH_MIX((x & 1023) * X ^ (y & 1023) * Y ^ (z & 1023) * Z ^ salt), where X, Y and Z
// are VVM_HASH_X, VVM_HASH_Y and VVM_HASH_Z.

// Hashes an author's seed into a salt. IR_NOISE and IR_RANDOM carry the salt as their `index`.
uint32_t ir_salt(double seed);

// One component of a maths op. Bools are 0 and 1. `part` matters to IR_NOISE alone: 0 is its value, and 1 to 3,
// which only the plan has, are its slopes along x, y and z.
double ir_evaluate(ir_op op, uint32_t index, uint32_t part, double a, double b, double c);

// The same, with part 0, for `count` sets of operands. `out` overlaps none of them.
void ir_evaluate_many(ir_op op, uint32_t index, uint32_t count, const double *a, const double *b, const double *c,
                      double *restrict out);

// Puts gradient noise, which is centred on 0, in out[0], and its three slopes after it.
void ir_noise(uint32_t salt, double x, double y, double z, double out[4]);

// The sRGB curve and its inverse, for values in [0, 1].
double ir_srgb_encode(double linear);
double ir_srgb_decode(double encoded);

typedef struct {
    uint32_t width, height, depth;
} ir_size;

typedef struct {
    double tick, time, dt;
} ir_moment;

void ir_read_clocks(ir_size canvas, ir_moment now, double clocks[IR_CLOCK_COUNT]);
