#include "real.h"

#include "lattice.h"
#include "machine.h"

#include <float.h>

#define PI 3.14159265358979323846
#define LN2_HIGH 0x1.62e42fee00000p-1 // With trailing zeros, so that its small multiples are exact.
#define LN2_LOW 0x1.a39ef35793c76p-33

// Without a floating-point unit, a division costs as much as ten multiplications.
static const double reciprocals[] = {0,        1.0 / 1,  1.0 / 2,  1.0 / 3,  1.0 / 4,  1.0 / 5,  1.0 / 6,  1.0 / 7,
                                     1.0 / 8,  1.0 / 9,  1.0 / 10, 1.0 / 11, 1.0 / 12, 1.0 / 13, 1.0 / 14, 1.0 / 15,
                                     1.0 / 16, 1.0 / 17, 1.0 / 18, 1.0 / 19, 1.0 / 20, 1.0 / 21, 1.0 / 22, 1.0 / 23};

static double magnitude(double x) { return __builtin_fabs(x); }

double vvm_floor(double x) {
    if (vvm_exponent_of(x) >= 52)
        return x;
    const double large = __builtin_copysign(0x1p52, x), whole = x + large - large; // It has no room for a fraction.
    return whole > x ? whole - 1 : whole;
}

// Of a whole number within 2^51, in two's complement.
static uint32_t low_bits(double whole) {
    uint64_t bits;
    whole += 0x1.8p52;
    VVM_COPY(&bits, &whole, sizeof bits);
    return (uint32_t)bits;
}

double vvm_power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power;
    VVM_COPY(&power, &bits, sizeof power);
    return power;
}

int vvm_exponent_of(double x) {
    uint64_t bits;
    VVM_COPY(&bits, &x, sizeof bits);
    return (int)(bits >> 52 & 0x7FF) - 1023;
}

// Positive, and neither so small that it has lost bits nor so large that it cannot be doubled.
static bool is_ordinary(double x) {
    uint64_t bits;
    VVM_COPY(&bits, &x, sizeof bits);
    return (uint32_t)(bits >> 52) - 1 < 2045;
}

double vvm_sqrt(double x) {
    if (!is_ordinary(x))
        return x > 1 ? x : 0;
    double root = vvm_power_of_two(vvm_exponent_of(x) / 2);
    for (int step = 0; step < 7; step++)
        root = (root + x / root) / 2;
    return root;
}

double vvm_cbrt(double x) {
    if (!is_ordinary(magnitude(x)))
        return x;
    double root = __builtin_copysign(vvm_power_of_two(vvm_exponent_of(x) / 3), x);
    for (int step = 0; step < 9; step++)
        root += (x / (root * root) - root) / 3;
    return root;
}

double vvm_exp(double x) {
    if (!(magnitude(x) < 700))
        return x > 0 ? DBL_MAX : 0;
    double twos = vvm_floor(x / (LN2_HIGH + LN2_LOW) + 0.5), rest = x - twos * LN2_HIGH - twos * LN2_LOW, sum = 1;
    for (int n = 14; n > 0; n--)
        sum = 1 + sum * rest * reciprocals[n];
    return sum * vvm_power_of_two((int)twos);
}

// x + sign x^3 / 3 + x^5 / 5 + ..., for x within 0.2.
static double odd_series(double x, double sign) {
    double sum = 0;
    for (int n = 23; n > 1; n -= 2)
        sum = sign * x * x * (reciprocals[n] + sum);
    return x + x * sum;
}

double vvm_log(double x) {
    if (!is_ordinary(x))
        return x > 1 ? 709 : -709;
    int twos = vvm_exponent_of(x * 1.4142135623730951);
    double near_one = x / vvm_power_of_two(twos);
    return twos * LN2_HIGH + (twos * LN2_LOW + 2 * odd_series((near_one - 1) / (near_one + 1), 1));
}

double vvm_pow(double x, double power) {
    if (power == 0.5)
        return vvm_sqrt(x);
    if (power != vvm_floor(power) || magnitude(power) > 64)
        return vvm_exp(power * vvm_log(x));
    double product = 1; // By squaring, so that 2 to the 3 is exactly 8.
    for (unsigned bits = (unsigned)magnitude(power); bits; bits >>= 1) {
        product *= bits & 1 ? x : 1;
        x *= x;
    }
    return power < 0 ? 1 / product : product;
}

double vvm_sin(double x, unsigned quarter_turns_on) {
    // A quarter turn in pieces of 24 bits, whose multiples are exact up to 2^29.
    static const double pieces[] = {0x1.921fb4p+0, 0x1.4442dp-24, 0x1.846988p-48, 0x1.8cc51701b839ap-72};
    if (vvm_exponent_of(x) >= 50)
        return 0;
    double quarters = vvm_floor(x * (2 / PI) + 0.5);
    for (unsigned i = 0; i < sizeof pieces / sizeof *pieces; i++)
        x -= quarters * pieces[i];
    unsigned quadrant = low_bits(quarters) + quarter_turns_on;
    double sum = 1, square = x * x;
    for (int n = quadrant & 1 ? 18 : 19; n > 1; n -= 2)
        sum = 1 - sum * square * (reciprocals[n] * reciprocals[n - 1]);
    sum *= quadrant & 1 ? 1 : x;
    return quadrant & 2 ? -sum : sum;
}

double vvm_atan2(double y, double x) {
    bool steep = magnitude(y) > magnitude(x);
    double ratio = steep ? magnitude(x / y) : x != 0 ? magnitude(y / x) : 0, angle = PI / 4;
    if (ratio < 1) {
        for (int halving = 0; halving < 2; halving++)
            ratio /= 1 + vvm_sqrt(1 + ratio * ratio);
        angle = 4 * odd_series(ratio, -1);
    }
    angle = steep ? PI / 2 - angle : angle;
    angle = x < 0 ? PI - angle : angle;
    return y < 0 ? -angle : angle;
}

// The hash of the cell that holds `at`, or of the neighbour that the bits of `corner` name.
static uint32_t hash_cell(uint32_t salt, const double at[3], unsigned corner) {
    static const uint32_t factors[] = {VVM_HASH_X, VVM_HASH_Y, VVM_HASH_Z};
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t cell = vvm_exponent_of(at[axis]) < 51 ? low_bits(vvm_floor(at[axis])) : 0;
        salt ^= ((cell + (corner >> axis & 1)) & VVM_LATTICE_MASK) * factors[axis];
    }
    return VVM_HASH_MIX(salt);
}

double vvm_random(uint32_t salt, const double at[3]) {
    uint32_t hash = hash_cell(salt, at, 0);
    return (VVM_HASH_MIX(hash) >> 16) / 65536.0;
}

double vvm_noise(uint32_t salt, unsigned part, const double at[3]) {
    static const uint8_t slope_bits[] = {0, 16, 8};
    double sum = 0;
    for (unsigned corner = 0; corner < 8; corner++) {
        uint32_t hash = hash_cell(salt, at, corner);
        double height = 0, weight = 1, own_slope = 0, own_weight = 1, weight_slope = 0;
        for (unsigned axis = 0; axis < 3; axis++) {
            unsigned far = corner >> axis & 1;
            double t = at[axis] - vvm_floor(at[axis]), fade = t * t * t * (t * (6 * t - 15) + 10);
            double slope = (int32_t)(hash << slope_bits[axis]) / 2147483648.0;
            height += slope * (t - far);
            *(part == axis + 1 ? &own_weight : &weight) *= far ? fade : 1 - fade;
            if (part == axis + 1) {
                own_slope = slope;
                weight_slope = (far ? 30 : -30) * t * t * (t - 1) * (t - 1);
            }
        }
        sum += weight * (part ? own_slope * own_weight + height * weight_slope : height);
    }
    return sum;
}
