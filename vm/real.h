// The maths ops on doubles, as docs/ops.md defines them, for tick code, constant folding and the reference. They are
// made from IEEE arithmetic alone, so neither the processor nor a C library affects their bits.
//
// The shader back end copies functions from this file, real.c and real_noise.c into the tick.c that it prints. They
// must therefore be plain C99, each with a blank line before and after it and none inside, calling only those above.
#ifndef VOLTA_VM_REAL_H
#define VOLTA_VM_REAL_H

#include "target.h"

#include <stdbool.h>
#include <stdint.h>

// A file that wants to inline the library defines this as `static inline` and includes the sources.
#ifndef VVM_REAL
#define VVM_REAL
#endif

VVM_REAL double vvm_floor(double x);
VVM_REAL double vvm_divide(double a, double b);
VVM_REAL double vvm_modulo(double a, double b);
VVM_REAL double vvm_sqrt(double x);
VVM_REAL double vvm_hypot(double a, double b);
VVM_REAL double vvm_cbrt(double x);
VVM_REAL double vvm_exp(double x);
VVM_REAL double vvm_log(double x);
VVM_REAL double vvm_pow(double x, double power);
VVM_REAL double vvm_sin(double x, unsigned quarter_turns_on);
VVM_REAL double vvm_atan2(double y, double x);
// The binary exponent: the e for which 1 <= |x| / 2^e < 2.
VVM_REAL int vvm_exponent_of(double x);
VVM_REAL double vvm_power_of_two(int exponent); // From -1022 to 1023.

// The correctly rounded square root of a positive number. IEEE 754 asks the same of C's sqrt, so code that has a C
// library may define vvm_root with that in place of real_root.c.
VVM_REAL double vvm_root(double x);
double vvm_root_by_digits(double x); // What vvm_root does on a processor that has no instruction for it.

// Puts gradient noise, which is centred on 0, in parts[0], and its slopes along x, y and z after it. Only the first
// `count` parts are worked out.
VVM_REAL void vvm_noise(uint32_t salt, const double at[3], double parts[4], unsigned count);
// Only the bits of each cell's number that are in `mask` count. It is all ones, except for the `tiled` op.
VVM_REAL double vvm_random(uint32_t salt, const double at[3], uint32_t mask);
VVM_REAL double vvm_random_of_cell(uint32_t salt, const uint32_t cells[3], uint32_t mask);

static inline uint64_t vvm_bits_of(double x) {
    const union {
        double number;
        uint64_t bits;
    } both = {x};
    return both.bits;
}

static inline double vvm_from_bits(uint64_t bits) {
    const union {
        uint64_t bits;
        double number;
    } both = {bits};
    return both.number;
}

// The low 32 bits of a whole number within 2^51, in two's complement.
static inline uint32_t vvm_low_bits(double whole) { return (uint32_t)vvm_bits_of(whole + 0x1.8p52); }

// Without a floating-point unit, comparing doubles is a call, and looking at their bits is not.
static inline bool vvm_is_not_zero(double x) { return vvm_bits_of(x) << 1 != 0; }

static inline int vvm_is_finite(double x) { return (vvm_bits_of(x) >> 52 & 0x7FF) != 0x7FF; }

#endif
