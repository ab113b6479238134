// Maths for tick code that works on a double's bits, since arithmetic on doubles is slow on a chip with no
// floating-point unit.
#pragma once

#include "real.h"

// The low 64 bits of floor(x 2^point). Infinity and NaN give 0.
int64_t vvm_scaled(double x, int point);

// Gives the same bits as vvm_floor.
static inline double vvm_quick_floor(double x) {
    return vvm_exponent_of(x) < 31 ? (int32_t)vvm_scaled(x, 0) : vvm_floor(x);
}

// Gives the same bits as vvm_modulo. Dividing by a power of two is multiplying by another.
static inline double vvm_quick_modulo(double a, double b) {
    const int exponent = vvm_exponent_of(b);
    if (vvm_bits_of(b) << 12 || !(b > 0) || exponent < -1022 || exponent > 1022)
        return vvm_modulo(a, b);
    return a - b * vvm_quick_floor(a * vvm_power_of_two(-exponent));
}

// Gives the same bits as vvm_random.
static inline double vvm_quick_random(uint32_t salt, const double at[3], uint32_t mask) {
    uint32_t cells[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        if (vvm_exponent_of(at[axis]) >= 50)
            return vvm_random(salt, at, mask);
        cells[axis] = (uint32_t)vvm_scaled(at[axis], 0);
    }
    return vvm_random_of_cell(salt, cells, mask);
}

// Gives the same bits as microseconds / 1e6. A product is right to its last bit or two, and the exact remainder of the
// division then shows which way to move it. The remainder is small, so its low 32 bits are enough.
static inline double vvm_quick_seconds(uint64_t microseconds) {
    enum { MILLION = 1000000 };
    if (!microseconds || microseconds >> 52)
        return (double)microseconds / MILLION;
    const double near = (double)microseconds * (1.0 / MILLION);
    const int point = 52 - vvm_exponent_of(near);
    uint64_t bits = vvm_bits_of(near);
    int32_t rest = (int32_t)((point < 32 ? (uint32_t)microseconds << point : 0) - (uint32_t)bits * MILLION);
    for (; rest > MILLION / 2; rest -= MILLION)
        bits++;
    for (; rest < -MILLION / 2; rest += MILLION)
        bits--;
    return vvm_from_bits(bits);
}

#define VVM_WAVE_ERROR 4e-9

// The sine of an angle that is given in turns, within VVM_WAVE_ERROR. It is exact at each quarter turn.
static inline double vvm_wave(double turns) {
    static const int32_t over_angle[] = {172072, -5026892, 85569282, -693598666, 1686629713};
    enum { POINT = 30, ONE = 1 << POINT };
    const uint32_t phase = (uint32_t)vvm_scaled(turns, 32);
    const int32_t t = (int32_t)((phase + ONE) >> 31 ? (1U << 31) - phase : phase); // Within a quarter turn of 0.
    const int32_t square = (int32_t)(((int64_t)t * t + ONE / 2) >> POINT);
    int32_t sum = -3685;
    for (unsigned i = 0; i < sizeof over_angle / sizeof *over_angle; i++)
        sum = (int32_t)(((int64_t)sum * square + ONE / 2) >> POINT) + over_angle[i];
    sum = (int32_t)(((int64_t)sum * t + ONE / 2) >> POINT);
    return (sum > ONE ? ONE : sum < -ONE ? -ONE : sum) * (1.0 / ONE);
}
