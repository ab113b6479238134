// Division, roots, powers and angles of doubles. Images that are already on devices depend on these functions' bits,
// so the order of their arithmetic must stay. Loops have fixed lengths, which lets the reference vectorise them.
#include "real.h"

#include "guards.h"

#define VVM_PI 3.14159265358979323846
#define VVM_LN2_HIGH 0x1.62e42fee00000p-1 // With trailing zeros, so that its small multiples are exact.
#define VVM_LN2_LOW 0x1.a39ef35793c76p-33
#define VVM_LARGEST_POWER 0x1.55779b984f3ebp+115 // exp 80.
#define VVM_SIGN_BIT 0x8000000000000000U

// Without a floating-point unit, a division costs as much as ten multiplications.
static inline double one_over(int n) {
    static const double table[] = {0,        1.0 / 1,  1.0 / 2,  1.0 / 3,  1.0 / 4,  1.0 / 5,  1.0 / 6,  1.0 / 7,
                                   1.0 / 8,  1.0 / 9,  1.0 / 10, 1.0 / 11, 1.0 / 12, 1.0 / 13, 1.0 / 14, 1.0 / 15,
                                   1.0 / 16, 1.0 / 17, 1.0 / 18, 1.0 / 19, 1.0 / 20, 1.0 / 21, 1.0 / 22, 1.0 / 23};
    return table[n];
}

static inline double unsigned_part(double x) { return vvm_from_bits(vvm_bits_of(x) & ~VVM_SIGN_BIT); }

// `size` must be positive.
static inline double with_sign_of(double size, double x) {
    return vvm_from_bits(vvm_bits_of(size) | (vvm_bits_of(x) & VVM_SIGN_BIT));
}

double vvm_power_of_two(int exponent) { return vvm_from_bits((uint64_t)(exponent + 1023) << 52); }

int vvm_exponent_of(double x) { return (int)(vvm_bits_of(x) >> 52 & 0x7FF) - 1023; }

double vvm_floor(double x) {
    if (vvm_exponent_of(x) >= 52)
        return x;
    const double large = with_sign_of(0x1p52, x), whole = x + large - large; // It has no room for a fraction.
    return whole > x ? whole - 1 : whole;
}

double vvm_divide(double a, double b) {
    return vvm_is_not_zero(b) ? a / b : unsigned_part(a) > 0 ? with_sign_of(VVM_QUOTIENT_BY_ZERO, a) : 0;
}

double vvm_modulo(double a, double b) { return vvm_is_not_zero(b) ? a - b * vvm_floor(a / b) : 0; }

double vvm_sqrt(double x) { return x > 0 ? vvm_root(x) : 0; }

double vvm_hypot(double a, double b) { return vvm_sqrt(a * a + b * b); }

double vvm_cbrt(double x) {
    if (!vvm_is_not_zero(x) || !vvm_is_finite(x))
        return x;
    // A number below the normal range has no exponent to start from, so small numbers are first multiplied by a cube.
    const int twos = vvm_exponent_of(x) < -1022 ? 20 : 0;
    x *= vvm_power_of_two(3 * twos);
    double root = with_sign_of(vvm_power_of_two(vvm_exponent_of(x) / 3), x);
    for (int step = 0; step < 9; step++)
        root += (x / (root * root) - root) / 3;
    return vvm_from_bits(vvm_bits_of(root) - ((uint64_t)twos << 52));
}

double vvm_exp(double x) {
    if (!(x > -700))
        return 0;
    x = x > VVM_LARGEST_EXPONENT ? VVM_LARGEST_EXPONENT : x;
    const double twos = vvm_floor(x / (VVM_LN2_HIGH + VVM_LN2_LOW) + 0.5);
    const double rest = x - twos * VVM_LN2_HIGH - twos * VVM_LN2_LOW;
    double sum = 1;
    for (int n = 14; n > 0; n--)
        sum = 1 + sum * rest * one_over(n);
    return sum * vvm_power_of_two((int)twos);
}

// x + sign x^3 / 3 + x^5 / 5 + ..., for x within 0.2.
static double odd_series(double x, double sign) {
    const double square = sign * x * x;
    double sum = 0;
    for (int n = 23; n > 1; n -= 2)
        sum = square * (one_over(n) + sum);
    return x + x * sum;
}

// Of any positive number, however small.
static double natural_log(double x) {
    if (!vvm_is_finite(x))
        return x;
    const int moved = vvm_exponent_of(x) < 0 ? 60 : -60; // Towards 1, from where arithmetic has no room.
    x *= vvm_power_of_two(moved);
    const int exponent = vvm_exponent_of(x * 1.4142135623730951);
    const double near_one = x / vvm_power_of_two(exponent), twos = exponent - moved;
    return twos * VVM_LN2_HIGH + (twos * VVM_LN2_LOW + 2 * odd_series((near_one - 1) / (near_one + 1), 1));
}

double vvm_log(double x) { return natural_log(x > VVM_SMALLEST_LOGARITHM ? x : VVM_SMALLEST_LOGARITHM); }

// Whether a power is a small whole number. Those are multiplied out, so that 3 to the 30 is exact.
static inline bool is_multiplied_out(double power) { return power == vvm_floor(power) && unsigned_part(power) <= 64; }

// The error grows with the result's exponent. A result that is within that error of a number with at most 21 bits
// becomes that number, so that 4 to the 1.5 is exactly 8, and its floor is not 7.
static inline double power_by_logarithm(double x, double power) {
    const double result = vvm_exp(x == 1 ? 0 : power * natural_log(x));
    const int exponent = vvm_exponent_of(result);
    const uint32_t error = 2 + 2 * (uint32_t)(exponent < 0 ? -exponent : exponent);
    const uint64_t above = vvm_bits_of(result) + error;
    return (uint32_t)above <= 2 * error ? vvm_from_bits(above >> 32 << 32) : result;
}

static inline double limit_power(double x) { return x < VVM_LARGEST_POWER ? x : VVM_LARGEST_POWER; }

double vvm_pow(double x, double power) {
    if (!(x > 0))
        return power < 0 ? VVM_QUOTIENT_BY_ZERO : power > 0 ? 0 : 1;
    if (power == 0.5)
        return limit_power(vvm_root(x));
    if (!is_multiplied_out(power))
        return power_by_logarithm(x, power);
    double product = 1;
    for (int bits = (int)unsigned_part(power); bits; bits >>= 1) {
        if (bits & 1)
            product *= x;
        x *= x;
    }
    return limit_power(power < 0 ? 1 / product : product);
}

double vvm_sin(double x, unsigned quarter_turns_on) {
    // A quarter turn in pieces of 24 bits, whose multiples are exact up to 2^29.
    static const double pieces[] = {0x1.921fb4p+0, 0x1.4442dp-24, 0x1.846988p-48, 0x1.8cc51701b839ap-72};
    x = vvm_exponent_of(x) < 50 ? x : 0; // Beyond that, neighbouring doubles are too far apart to be angles.
    const double quarters = vvm_floor(x * (2 / VVM_PI) + 0.5);
    for (unsigned i = 0; i < sizeof pieces / sizeof *pieces; i++)
        x -= quarters * pieces[i];
    const unsigned quadrant = vvm_low_bits(quarters) + quarter_turns_on;
    const double square = x * x;
    double sum = 1;
    for (int n = 18; n > 1; n -= 2)
        sum = 1 - sum * square * (one_over(n) * (quadrant & 1 ? one_over(n - 1) : one_over(n + 1)));
    sum *= quadrant & 1 ? 1 : x;
    return quadrant & 2 ? -sum : sum;
}

double vvm_atan2(double y, double x) {
    const bool steep = unsigned_part(y) > unsigned_part(x);
    double ratio = unsigned_part(steep ? x / y : vvm_is_not_zero(x) ? y / x : 0), angle = VVM_PI / 4;
    if (ratio < 1) {
        for (int halving = 0; halving < 2; halving++)
            ratio /= 1 + vvm_root(1 + ratio * ratio);
        angle = 4 * odd_series(ratio, -1);
    }
    angle = steep ? VVM_PI / 2 - angle : angle;
    angle = x < 0 ? VVM_PI - angle : angle;
    return y < 0 ? -angle : angle;
}
