// The VM's own maths against the C library's: the doubles of tick code, and the fixed point of span code.
#define VVM_LANES 1
#include "vm/real.h"
#include "vm/span/show.h"

#include <criterion/criterion.h>
#include <math.h>

enum { SAMPLES = 20000 };

// The worst `error` over x from `low` to `high`, in steps that line up with no power of two.
#define EXPECT_WORST(low, high, error, most)                                  \
    do {                                                                      \
        double worst = 0;                                                     \
        for (int i = 0; i < SAMPLES; i++) {                                   \
            double x = (low) + ((high) - (low)) * i / (SAMPLES - 1.0);        \
            double found = fabs(error);                                       \
            worst = found <= worst ? worst : isnan(found) ? INFINITY : found; \
        }                                                                     \
        cr_expect_leq(worst, most, "%s reaches %g", #error, worst);           \
    } while (0)

Test(maths, doubles_are_good_to_their_last_digits) {
    EXPECT_WORST(-40, 40, vvm_sqrt(exp(x)) / sqrt(exp(x)) - 1, 3e-16);
    EXPECT_WORST(-40, 40, vvm_cbrt(-exp(x)) / cbrt(-exp(x)) - 1, 1e-15);
    EXPECT_WORST(-80, 80, vvm_exp(x) / exp(x) - 1, 5e-16);
    EXPECT_WORST(-40, 40, vvm_log(exp(x)) - log(exp(x)), 1e-14);
    EXPECT_WORST(-9, 9, vvm_pow(7.3, x) / pow(7.3, x) - 1, 1e-14);
    EXPECT_WORST(-10, 10, vvm_sin(x, 0) - sin(x), 5e-16);
    EXPECT_WORST(0, 1e8, vvm_sin(x, 1) - cos(x), 5e-16);
    EXPECT_WORST(-3.14, 3.14, vvm_atan2(sin(x), cos(x)) - x, 1e-15);
    EXPECT_WORST(-1e3, 1e3, vvm_floor(x) - floor(x), 0);
    cr_expect(vvm_pow(2, 10) == 1024 && vvm_sqrt(-1) == 0 && vvm_atan2(0, 0) == 0);
}

static lane q24(double x) { return (lane)(int32_t)lround(ldexp(x, 24)); }
static double number(lane a, int point) { return ldexp((int32_t)a, -point); }
static double rounded(double x) { return number(q24(x), 24); }

Test(maths, fixed_point_is_good_to_about_24_bits) {
    const double step = 0x1p-24;
    const uint16_t points[] = {24, 24};
    EXPECT_WORST(-100, 100, number(fixed_sine(fixed_turns(q24(x), 24)), 28) - sin(rounded(x)), 2 * step);
    EXPECT_WORST(0, 4, number(fixed_sqrt(q24(x), 24, 28), 28) - sqrt(rounded(x)), 2 * step);
    EXPECT_WORST(-1, 1, number(fixed_cbrt(q24(x * x * x), 24, 28), 28) - cbrt(rounded(x * x * x)), 5 * step);
    EXPECT_WORST(-2, 2, number(fixed_hypot(q24(x), q24(0.25), 24, 28), 28) - hypot(rounded(x), 0.25), 2 * step);
    EXPECT_WORST(-20, 0, number(fixed_exp(q24(x), 24, 28), 28) - exp(rounded(x)), 2 * step);
    EXPECT_WORST(1e-3, 100, number(fixed_log(q24(x), 24), 24) - log(rounded(x)), 2 * step);
    EXPECT_WORST(0, 1, number(fixed_pow(q24(x), q24(2.25), points, 28), 28) - pow(rounded(x), 2.25), 4 * step);
    EXPECT_WORST(0.25, 100, number(fixed_divide(q24(-1), q24(x), 28, 28), 28) + 1 / rounded(x), 2 * step);
    EXPECT_WORST(-9, 9, number(fixed_atan2(q24(x), q24(-1)), 29) - atan2(rounded(x), -1), 2 * step);
    EXPECT_WORST(-99, 99, number(fixed_mod(q24(x), q24(0.75)), 24) - (rounded(x) - 0.75 * floor(rounded(x) / 0.75)), 0);
}

Test(maths, overflow_saturates) {
    cr_expect_eq(fixed_add_saturating(q24(100), q24(100)), INT32_MAX);
    cr_expect_eq(fixed_mul_saturating(q24(-100), q24(2), 24), (lane)-INT32_MAX);
    cr_expect_eq(fixed_shift_up(q24(100), 1), INT32_MAX);
    cr_expect_eq(fixed_exp(q24(100), 24, 24), INT32_MAX);
    cr_expect_eq(fixed_divide(q24(-1), 0, 16, 16), (lane)(-32767 * 65536));
}

static double srgb(double light) { return light < 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055; }

Test(maths, srgb_is_within_an_eighth_of_a_code) {
    EXPECT_WORST(0, 65535, encode_srgb((lane)x) / 257.0 - 255 * srgb(floor(x) / 65535), 0.125);
    EXPECT_WORST(0, 2000, encode_srgb((lane)x) / 257.0 - 255 * srgb(floor(x) / 65535), 0.125);
}
