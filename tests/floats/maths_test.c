// The float functions against the C library's doubles, and what they make of arguments at the edges.
#define VVM_LANES 1
#include "vm/span/float_lanes.h"
#include "vm/span/floats.h"

#include <criterion/criterion.h>
#include <math.h>

enum { SAMPLES = 200000 };

static double sine(float x) { return vvm_bits_float(float_wave(float_of(x), false)); }
static double cosine(float x) { return vvm_bits_float(float_wave(float_of(x), true)); }
static double exponential(float x) { return vvm_bits_float(float_exp(float_of(x))); }
static double logarithm(float x) { return vvm_bits_float(float_log(float_of(x), 1e-20F)); }
static double cube_root(float x) { return vvm_bits_float(float_cbrt(float_of(x))); }
static double whole_part(float x) { return vvm_bits_float(float_floor(float_of(x))); }
static double angle(float x) { return vvm_bits_float(float_atan2(float_of(x), float_of(-0.75F))); }
static double true_angle(double x) { return atan2(x, -0.75); }
static double power(float x, float p) { return vvm_bits_float(float_pow(float_of(x), float_of(p))); }

// The arguments' sizes are spread evenly over the powers of ten. An error is relative to a result above `floor`.
static void expect_within(double (*ours)(float), double (*theirs)(double), double least, double most, int signs,
                          double floor, double ulps) {
    double worst = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const float x = (float)(least * pow(most / least, (double)i / SAMPLES) * (i % signs ? -1 : 1));
        worst = fmax(worst, fabs(ours(x) - theirs(x)) / fmax(fabs(theirs(x)), floor) * 0x1p23);
    }
    cr_expect_leq(worst, ulps, "from %g to %g it is off by %.2f ulps", least, most, worst);
}

Test(float_maths, each_function_is_within_two_ulps) {
    expect_within(sine, sin, 1e-30, 1.5, 2, 1e-38, 2);
    expect_within(sine, sin, 1e-3, 25000, 2, 1, 2);
    expect_within(cosine, cos, 1e-3, 25000, 2, 1, 2);
    expect_within(exponential, exp, 1e-9, 80, 2, 1e-38, 2);
    expect_within(logarithm, log, 1e-20, 1e38, 1, 1e-38, 2);
    expect_within(logarithm, log, 0.5, 2, 1, 1e-38, 2);
    expect_within(cube_root, cbrt, 1e-37, 1e38, 2, 1e-38, 2);
    expect_within(angle, true_angle, 1e-30, 1e30, 2, 1e-38, 2);
    expect_within(whole_part, floor, 1e-30, 1e30, 2, 1, 0);
}

Test(float_maths, the_edges_are_as_the_ops_define_them) {
    cr_expect(sine(0) == 0 && cosine(0) == 1 && exponential(0) == 1 && logarithm(1) == 0 && cube_root(-27) == -3);
    cr_expect(fabs(sine(3e38F)) <= 1 && exponential(-200) == 0 && exponential(1e30F) == exponential(80));
    cr_expect(logarithm(0) == logarithm(1e-20F) && logarithm(-1) == logarithm(NAN));
    cr_expect(power(0, 2) == 0 && power(-2, 0) == 1 && power(0, -1) == 32767 && power(1e30F, 9) == exponential(80));
    cr_expect_eq(float_divide(float_of(-3), float_of(-0.0F)), float_of(-32767));
    cr_expect_eq(float_atan2(float_of(-0.0F), float_of(-1)), float_of(FLOAT_PI));
    cr_expect_eq(float_atan2(FLOAT_ZERO, FLOAT_ZERO), FLOAT_ZERO);
    cr_expect(float_to_fixed(float_of(NAN), 8) == 0 && float_to_fixed(float_of(-0.001F), 8) == UINT32_MAX);
    cr_expect_gt((int32_t)float_to_fixed(float_of(INFINITY), 8), INT32_MAX - 256);
    cr_expect_eq(float_finite(float_of(-INFINITY)), FLOAT_ZERO);
}
