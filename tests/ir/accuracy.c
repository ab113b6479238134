// The maths library against the C library's long doubles, to the bounds that docs/ops.md states. Everything else is
// compared with the reference, which uses this library, so this is the independent check.
#include "ir/maths.h"
#include "tests/ir/operands.h"
#include "vm/real.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

enum { COUNT = 500000 };

static double as[COUNT], bs[COUNT], cs[COUNT];

static void fill_operands(void) { operands_fill(7, COUNT, as, bs, cs); }

TestSuite(accuracy, .init = fill_operands);

static double ours(ir_op op, double a, double b) { return ir_evaluate(op, 0, 0, a, b, 0); }

// The gap between the doubles on either side of x.
static double ulp(long double x) { return fabsl(x) < DBL_MIN ? DBL_TRUE_MIN : ldexp(DBL_EPSILON, ilogbl(x)); }

// For all finite `a` and `b` that meet the condition, the op is within `most` units of `exact`, which is `want` there.
#define EXPECT_WITHIN(op, condition, exact, most, unit)                                                  \
    do {                                                                                                 \
        double worst = 0;                                                                                \
        uint32_t tried = 0, place = 0;                                                                   \
        for (uint32_t i = 0; i < COUNT; i++) {                                                           \
            const double a = as[i], b = bs[i];                                                           \
            if (!isfinite(a) || !isfinite(b) || !(condition))                                            \
                continue;                                                                                \
            const long double want = exact;                                                              \
            const double error = (double)(fabsl(ours(op, a, b) - want) / (unit));                        \
            if (!(error <= worst))                                                                       \
                worst = isnan(error) ? INFINITY : error, place = i;                                      \
            tried++;                                                                                     \
        }                                                                                                \
        cr_expect_gt(tried, 1000, "few operands have %s", #condition);                                   \
        cr_expect_leq(worst, most, "%s is %g units off at %a, %a", #exact, worst, as[place], bs[place]); \
    } while (0)

Test(accuracy, square_roots_and_floors_are_exact) {
    for (uint32_t i = 0; i < COUNT; i++) {
        const double x = fabs(as[i]), middle = 1 + fabs(remainder(bs[i], 1)) + DBL_EPSILON / 2;
        // The second is near the square of a number half way between two doubles, where rounding is hardest.
        const double squares[] = {x, middle * nextafter(middle, 2), vvm_from_bits(vvm_bits_of(x) >> 12)};
        for (int j = 0; j < 3; j++)
            if (squares[j] > 0 &&
                (vvm_root(squares[j]) != sqrt(squares[j]) || vvm_root_by_digits(squares[j]) != sqrt(squares[j])))
                cr_assert_fail("the root of %a", squares[j]);
        if (!isnan(x) && ours(IR_FLOOR, as[i], 0) != floor(as[i]))
            cr_assert_fail("the floor of %a", as[i]);
    }
}

Test(accuracy, roots_exponentials_and_logarithms) {
    EXPECT_WITHIN(IR_CBRT, true, cbrtl(a), 1, ulp(want));
    EXPECT_WITHIN(IR_HYPOT, hypot(a, b) > 1e-150 && hypot(a, b) < 1e150, hypotl(a, b), 2, ulp(want));
    EXPECT_WITHIN(IR_EXP, a > -700, expl(fminl(a, 80)), 2, ulp(want));
    EXPECT_WITHIN(IR_LOG, true, logl(fmaxl(a, 1e-20)), 3, ulp(want));
}

Test(accuracy, powers) {
    EXPECT_WITHIN(IR_POW, a > 0 && b == floor(b) && fabs(b) <= 64 && pow(a, b) > 1e-300, fminl(powl(a, b), expl(80)), 1,
                  ulp(want) * fmax(fabs(b), 1));
    EXPECT_WITHIN(IR_POW, a > 0 && (b != floor(b) || fabs(b) > 64) && pow(a, b) > 1e-300, fminl(powl(a, b), expl(80)),
                  6, ulp(want) * (1 + fabsl(log2l(want))));
}

Test(accuracy, angles) {
    EXPECT_WITHIN(IR_SIN, fabs(a) < 8e8, sinl(a), 3, ulp(want));
    EXPECT_WITHIN(IR_COS, fabs(a) < 8e8, cosl(a), 3, ulp(want));
    EXPECT_WITHIN(IR_SIN, fabs(a) >= 8e8 && fabs(a) < 0x1p50, sinl(a), 1, ulp(a));
    EXPECT_WITHIN(IR_COS, fabs(a) >= 8e8 && fabs(a) < 0x1p50, cosl(a), 1, ulp(a));
    EXPECT_WITHIN(IR_ATAN2, true, atan2l(a + 0.0, b + 0.0), 8, ulp(want));
}

Test(accuracy, the_srgb_curve) {
    for (int i = 0; i <= COUNT; i++) {
        const double x = 1.5 * i / COUNT;
        const long double encoded = x <= 0.0031308 ? 12.92L * x : 1.055L * powl(x, 1 / 2.4L) - 0.055L;
        const long double decoded = x <= 0.04045 ? x / 12.92L : powl((x + 0.055L) / 1.055L, 2.4L);
        if (!(fabsl(ir_srgb_encode(x) - encoded) < 1e-15 && fabsl(ir_srgb_decode(x) - decoded) <= 3e-15 * decoded))
            cr_assert_fail("at %a", x);
    }
    cr_expect(ir_srgb_decode(0) == 0 && ir_srgb_decode(1) == 1);
}

// A program may take the floor of these, or use one as a count.
Test(accuracy, whole_results_are_exact) {
    for (int i = 1; i <= 100; i++) {
        const double n = i;
        cr_expect_eq(ours(IR_CBRT, -n * n * n, 0), -n);
        cr_expect_eq(ours(IR_POW, n, 7), n * n * n * n * n * n * n);
        cr_expect_eq(ours(IR_POW, n * n, 1.5), n * n * n, "%g", n);
        cr_expect_eq(ours(IR_POW, n * n * n, 1.0 / 3), n, "%g", n);
        cr_expect_eq(ours(IR_POW, n * n * n * n, 0.25), n, "%g", n);
        cr_expect_eq(ours(IR_POW, 2, n), ldexp(1, i), "%g", n);
        cr_expect_eq(ours(IR_POW, 2, -n), ldexp(1, -i), "%g", n);
        cr_expect_eq(ours(IR_HYPOT, 3 * n, 4 * n), 5 * n);
    }
    cr_expect(ours(IR_EXP, 0, 0) == 1 && ours(IR_LOG, 1, 0) == 0 && ours(IR_SIN, 0, 0) == 0 && ours(IR_COS, 0, 0) == 1);
}

Test(accuracy, operands_at_the_ends) {
    cr_expect(ours(IR_SQRT, INFINITY, 0) == INFINITY && ours(IR_CBRT, -INFINITY, 0) == -INFINITY);
    cr_expect(ours(IR_LOG, INFINITY, 0) == INFINITY && ours(IR_LOG, NAN, 0) == ours(IR_LOG, 0, 0));
    cr_expect(ours(IR_EXP, -700, 0) == 0 && ours(IR_EXP, INFINITY, 0) == ours(IR_EXP, 80, 0));
    cr_expect(ours(IR_POW, 1, INFINITY) == 1 && ours(IR_POW, 0.5, INFINITY) == 0 && ours(IR_POW, INFINITY, -0.1) == 0);
    cr_expect(ours(IR_SIN, 0x1p50, 0) == 0 && ours(IR_COS, 0x1p50, 0) == 1 && ours(IR_COS, NAN, 0) == 1);
    cr_expect(ours(IR_ATAN2, INFINITY, INFINITY) == IR_TAU / 8 && ours(IR_ATAN2, 1, -INFINITY) == IR_TAU / 2);
}
