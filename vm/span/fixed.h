// Fixed-point maths on lanes. Qn means n fraction bits. The functions normalise their argument and take a
// polynomial of its mantissa, so that they are good to about 24 bits at every magnitude.
#pragma once

#include "lanes.h"

#define SIGN_BIT 0x80000000U
#define LARGEST lane_of(INT32_MAX) // Saturation is symmetric, so that negating is always safe.
#define FIXED_PI 1686629713        // Q29

LANE_FUNCTION lane fixed_add_saturating(lane a, lane b) {
    lane sum = a + b;
    return lane_if_less((sum ^ a) & (sum ^ b), LANE_ZERO, lane_with_sign(LARGEST, a), lane_max(sum, -LARGEST));
}

LANE_SHARED lane fixed_mul_saturating(lane a, lane b, unsigned shift) {
    lane low = lane_mul(a, b, shift), high = lane_product(a, b, half_step(shift), 32);
    return lane_if_equal(lane_sar(high, shift ? shift - 1 : 0), lane_sar(low, 31), lane_max(low, -LARGEST),
                         lane_with_sign(LARGEST, high));
}

LANE_FUNCTION lane fixed_shift_up(lane a, unsigned shift) {
    return lane_if_less(LARGEST >> shift, lane_abs(a), lane_with_sign(LARGEST, a), a << shift);
}

// Two products, since b - a might not fit.
LANE_FUNCTION lane fixed_mix(lane a, lane b, lane t, unsigned t_point) {
    return a + lane_mul(b, t, t_point) - lane_mul(a, t, t_point);
}

// What lies below the binary point, as an unsigned Q32.
LANE_FUNCTION lane fixed_fraction(lane a, unsigned point) {
    return VVM_LANES == 1 ? a * (2U << (31 - point)) : a << 1 << (31 - point);
}

// An unsigned number shifted down by a count of either sign: rounded, and saturated if the count is negative.
LANE_FUNCTION lane fixed_scale(lane a, lane down) {
    lane rounded = lane_shr(a, down) + (lane_shr(a, down - 1) & 1);
    return lane_if_less(down, LANE_ZERO, LARGEST, lane_min_unsigned(rounded, LARGEST));
}

// t is a Q32 within a half of 0, so each step keeps the coefficients' point. They come highest first.
LANE_FUNCTION lane fixed_horner(lane t, const int32_t *coefficients, unsigned count) {
    lane sum = lane_of(coefficients[0]);
#pragma GCC unroll 16
    for (unsigned i = 1; i < count; i++)
        sum = lane_high_add(sum, t, lane_of(coefficients[i]));
    return sum;
}
#define FIXED_POLYNOMIAL(t, coefficients) fixed_horner(t, coefficients, sizeof(coefficients) / sizeof *(coefficients))

// A positive integer is m 2^exponent with m from 1/2 up to 1. The polynomials below are Chebyshev fits in
// t = 2m - 3/2.
typedef struct {
    lane m, t, exponent; // m is a Q31.
} fixed_float;

LANE_FUNCTION fixed_float fixed_normalise(lane a) {
    a = lane_max(a, lane_of(1));
    lane zeros = lane_leading_zeros(a), m = lane_shl(a, zeros - 1);
    return (fixed_float){m, m << 2 ^ SIGN_BIT, 32 - zeros};
}

// 1 / m as a Q29: a quadratic that is good to 1%, and two of Newton's steps.
LANE_FUNCTION lane fixed_reciprocal(fixed_float x) {
    static const int32_t first_guess[] = {347068064, -520602096, 715827883};
    lane r = FIXED_POLYNOMIAL(x.t, first_guess);
    r += lane_high(r, -(lane_high(x.m, r) << 4));
    return r + lane_high(r, -(lane_high(x.m, r) << 4));
}

// a 2^up / b, for a and b that are not negative. Where b is 0 it is taken to be 1.
LANE_SHARED lane fixed_ratio(lane a, lane b, int up) {
    fixed_float top = fixed_normalise(a), bottom = fixed_normalise(b);
    lane q31 = lane_min(lane_high(top.m, fixed_reciprocal(bottom)), lane_of((1 << 29) - 1)) << 3;
    return lane_if_equal(a, LANE_ZERO, a, fixed_scale(q31, lane_of(31 - up) + bottom.exponent - top.exponent));
}

LANE_FUNCTION lane fixed_by_zero(unsigned point) { return lane_of(point > 16 ? INT32_MAX : 32767 << point); }

LANE_FUNCTION lane fixed_divide(lane a, lane b, int up, unsigned point) {
    lane size = lane_abs(a), by_zero = lane_min(size, lane_of(1)) * fixed_by_zero(point);
    return lane_with_sign(lane_if_equal(b, LANE_ZERO, by_zero, fixed_ratio(size, lane_abs(b), up)), a ^ b);
}

// Exact while the quotient is below 2^25.
LANE_SHARED lane fixed_mod(lane a, lane b) {
    lane size = lane_abs(b), dividend = lane_with_sign(a, b);
    lane rest = dividend - lane_with_sign(fixed_ratio(lane_abs(a), size, 0), dividend) * size;
    rest = lane_if_less(rest, LANE_ZERO, rest + size, rest);
    return lane_with_sign(lane_if_less(rest, size, lane_max(rest, LANE_ZERO), LANE_ZERO), b);
}

// The root of a 2^-in, where `in` may differ from lane to lane.
LANE_SHARED lane fixed_sqrt(lane a, lane in, unsigned point) {
    static const int32_t root[] = {1025365, -1940212, 3324337, -7132049, 17221361, -51662607, 309962556, 929887714};
    fixed_float x = fixed_normalise(a);
    lane exponent = x.exponent - in, q30 = FIXED_POLYNOMIAL(x.t, root);
    lane q31 = lane_if_equal(exponent & 1, LANE_ZERO, q30 << 1, lane_high(q30, lane_of(1518500250)) << 3);
    return lane_if_less(LANE_ZERO, a, fixed_scale(q31, 31 - point - lane_sar(exponent, 1)), LANE_ZERO);
}

LANE_SHARED lane fixed_hypot(lane a, lane b, unsigned in, unsigned point) {
    a = lane_abs(a);
    b = lane_abs(b);
    lane up = 31 - fixed_normalise(lane_max(a, b)).exponent;
    a = lane_shl(a, up);
    b = lane_shl(b, up);
    return fixed_sqrt(lane_high(a, a) + lane_high(b, b), 2 * (up + in) - 32, point);
}

LANE_FUNCTION lane fixed_cbrt(lane a, unsigned in, unsigned point) {
    static const int32_t root[] = {-2303861, 4403213, -7892299, 17775077, -48176958, 216793071, 975559190};
    fixed_float x = fixed_normalise(lane_abs(a));
    lane exponent = x.exponent + (30 - in); // Raised by a multiple of 3, so that it is not negative.
    lane thirds = exponent * 43 >> 7, rest = exponent - 3 * thirds;
    lane factor = lane_if_equal(rest, lane_of(1), lane_of(1352829926), lane_of(1704458901));
    lane q31 = lane_high(FIXED_POLYNOMIAL(x.t, root), lane_if_equal(rest, LANE_ZERO, lane_of(1 << 30), factor)) << 3;
    return lane_if_equal(a, LANE_ZERO, a, lane_with_sign(fixed_scale(q31, 41 - point - thirds), a));
}

LANE_SHARED lane fixed_exp2(lane a, unsigned in, unsigned point) {
    static const int32_t half_power[] = {117391, 1017428, 7302511, 42140866, 182392007, 526272103, 759250125};
    lane fraction = fixed_fraction(a, in), q30 = FIXED_POLYNOMIAL((fraction ^ SIGN_BIT), half_power) << 1;
    lane whole = lane_clamp(lane_sar(a, in), lane_of(-64), lane_of(64));
    return fixed_scale(lane_if_equal(fraction, LANE_ZERO, lane_of(1 << 30), q30), 30 - point - whole);
}

// A Q24. What is not positive counts as 1e-20.
LANE_SHARED lane fixed_log2(lane a, unsigned in) {
    static const int32_t logarithm[] = {-9304724,  15859780,   -22323128,  40229338,  -76522147,
                                        153036050, -344239987, 1032720576, -445643122};
    fixed_float x = fixed_normalise(a);
    lane sum = ((x.exponent - in) << 24) + lane_shift_down(FIXED_POLYNOMIAL(x.t, logarithm), 6);
    return lane_if_less(LANE_ZERO, a, sum, lane_of(-1114654104));
}

// The factor is log2(e) as a Q30; one more bit is dropped so that the product fits.
LANE_FUNCTION lane fixed_exp(lane a, unsigned in, unsigned point) {
    return fixed_exp2(lane_mul(a, lane_of(1549082005), 31), in ? in - 1 : 0, point);
}

LANE_FUNCTION lane fixed_log(lane a, unsigned in) { return lane_mul(fixed_log2(a, in), lane_of(1488522236), 31); }

LANE_FUNCTION lane fixed_pow(lane a, lane power, const uint16_t *in, unsigned point) {
    lane result = fixed_exp2(fixed_mul_saturating(fixed_log2(a, in[0]), power, in[1]), 24, point);
    lane of_zero = lane_if_less(power, LANE_ZERO, fixed_by_zero(point), lane_of(1 << point));
    return lane_if_less(LANE_ZERO, a, result, lane_if_less(LANE_ZERO, power, LANE_ZERO, of_zero));
}

// Radians as Q32 turns, which wrap. The factor is 1 / tau, as a whole number and a signed fraction.
LANE_FUNCTION lane fixed_turns(lane radians, unsigned in) {
    uint64_t factor = VVM_TURNS_IN_RADIAN >> in;
    return radians * (uint32_t)((factor + SIGN_BIT) >> 32) + lane_high(radians, lane_of((int32_t)factor));
}

// A Q28. The phase is folded into a quarter turn each side of 0, and doubled.
LANE_FUNCTION lane fixed_sine(lane turns) {
    static const int32_t over_angle[] = {20845600, -160602359, 684531186, -1387196611, 843314853};
    lane t = (turns ^ lane_sar(turns ^ turns << 1, 31)) << 1;
    return lane_high(FIXED_POLYNOMIAL(lane_high(t, t), over_angle), t);
}

// The smoothstep of a number held within 0 and 1, as a Q28.
LANE_FUNCTION lane fixed_smooth(lane a, unsigned in) {
    lane t = lane_clamp(a, LANE_ZERO, lane_of(1 << in)) << (30 - in);
    return lane_high(lane_high(t, t) << 2, (3U << 29) - t) << 1;
}

// A Q29. The polynomial gives atan(r) / r from r^2 - 1/2.
LANE_FUNCTION lane fixed_atan2(lane y, lane x) {
    static const int32_t over_ratio[] = {2970274,   -5010203, 6917298,    -12219988, 22609459,
                                         -43227759, 89557870, -218777964, 934606091};
    lane across = lane_abs(x), up = lane_abs(y);
    lane ratio = fixed_ratio(lane_min(across, up), lane_max(across, up), 31);
    lane angle = lane_high(FIXED_POLYNOMIAL((lane_high(ratio, ratio) << 2 ^ SIGN_BIT), over_ratio), ratio);
    angle = lane_if_less(across, up, FIXED_PI / 2 - angle, angle);
    return lane_with_sign(lane_if_less(x, LANE_ZERO, FIXED_PI - angle, angle), y);
}
