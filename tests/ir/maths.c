// The definition of the maths ops, against the values that docs/ops.md states.
#include "ir/maths.h"

#include "ir/base/vec.h"

#include <criterion/criterion.h>
#include <math.h>

Test(maths, is_total) {
    const struct {
        ir_op op;
        double a, b, value;
    } cases[] = {
        {IR_DIV, 0, 0, 0},         {IR_DIV, 2, 0, 32767},       {IR_DIV, -2, -0.0, -32767},
        {IR_MOD, 5, 0, 0},         {IR_MOD, -1, 3, 2},          {IR_MOD, 1, -3, -2},
        {IR_FRACT, -0.25, 0, .75}, {IR_SQRT, -4, 0, 0},         {IR_CBRT, -8, 0, -2},
        {IR_EXP, 100, 0, exp(80)}, {IR_LOG, -1, 0, log(1e-20)}, {IR_POW, 0, 0, 1},
        {IR_POW, -2, 2, 0},        {IR_POW, 0, -1, 32767},      {IR_POW, 10, 100, exp(80)},
        {IR_ATAN2, 0, 0, 0},       {IR_ATAN2, -0.0, -0.0, 0},   {IR_ATAN2, -0.0, -1, IR_TAU / 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(ir_evaluate(cases[i].op, 0, 0, cases[i].a, cases[i].b, 0), cases[i].value, "%s %g %g",
                     ir_op_describe(cases[i].op)->name, cases[i].a, cases[i].b);
}

Test(maths, a_row_is_worked_out_as_its_values_are) {
    enum { COUNT = 9 * 9 * 9 };
    static const double values[9] = {-100, -2.5, -1, -0.0, 0, 0.3, 1, 7, 100};
    double a[COUNT], b[COUNT], c[COUNT], row[COUNT];
    for (int i = 0; i < COUNT; i++)
        a[i] = values[i % 9], b[i] = values[i / 9 % 9], c[i] = values[i / 81];
    for (ir_op op = 0; ir_op_is_maths(op); op++) {
        ir_evaluate_many(op, 5, COUNT, a, b, c, row);
        for (int i = 0; i < COUNT; i++)
            if (row[i] != ir_evaluate(op, 5, 0, a[i], b[i], c[i]))
                cr_assert_fail("%s %g %g %g", ir_op_describe(op)->name, a[i], b[i], c[i]);
    }
}

// The traits that hold at every pair of these numbers. A Bool takes only 0 and 1.
static unsigned traits_found(ir_op op) {
    static const double values[] = {0, 1, -1e6, -100.25, -2.5, -0.5, 0.3F, 1.75, 7.1F, 1e6};
    const ir_op_info *info = ir_op_describe(op);
    const size_t count = info->rule == IR_RULE_LOGIC ? 2 : COUNT_OF(values);
    unsigned traits = IR_COMMUTES | IR_MONOTONE | IR_BOUNDED | IR_EXACT;
    for (size_t i = 0; i < count * count; i++) {
        const double a = values[i / count], b = values[i % count], value = ir_evaluate(op, 5, 0, a, b, 0.25);
        traits &= info->arity == 2 && value == ir_evaluate(op, 5, 0, b, a, 0.25) ? ~0U : ~(unsigned)IR_COMMUTES;
        traits &= info->arity == 1 && (b < a || value <= ir_evaluate(op, 5, 0, b, 0, 0)) ? ~0U : ~(unsigned)IR_MONOTONE;
        traits &= fabs(ir_evaluate(op, 5, 0, a * 1e9, b, 0.25)) <= fabs(b) + 4 ? ~0U : ~(unsigned)IR_BOUNDED;
        traits &= value == (float)value ? ~0U : ~(unsigned)IR_EXACT;
        cr_expect_float_eq(ir_evaluate(op, 5, 0, a + info->period, b, 0.25), value, 1e-9, "%s's period", info->name);
    }
    return traits;
}

Test(maths, the_op_table_claims_only_what_holds) {
    const unsigned testable = IR_COMMUTES | IR_MONOTONE | IR_BOUNDED | IR_EXACT;
    for (ir_op op = 0; ir_op_is_maths(op); op++)
        cr_expect_eq(ir_op_describe(op)->traits & testable & ~traits_found(op), 0, "%s", ir_op_describe(op)->name);
}

Test(maths, the_lattice_repeats_and_seeds_differ) {
    for (ir_op op = 0; ir_op_is_maths(op); op++) {
        if (ir_op_describe(op)->rule != IR_RULE_LATTICE)
            continue;
        double value = ir_evaluate(op, ir_salt(3), 0, -0.25, 5.5, 1023.75);
        cr_assert_eq(ir_evaluate(op, ir_salt(3), 0, 1023.75, 5.5 - ir_op_describe(op)->period, -0.25), value);
        cr_assert_neq(ir_evaluate(op, ir_salt(4), 0, -0.25, 5.5, 1023.75), value);
    }
}

Test(maths, random_has_a_value_of_its_own_for_each_far_cell) {
    for (int axis = 0; axis < 3; axis++) {
        for (int bit = 10; bit < 32; bit++) {
            int same = 0;
            for (int cell = 0; cell < 64; cell++) {
                double near[3] = {3, 4, 5}, above[3] = {3, 4, 5}, below[3] = {3, 4, 5};
                near[axis] = cell;
                above[axis] = cell + ldexp(1, bit);
                below[axis] = cell - 1024 - ldexp(1, bit);
                const double value = ir_evaluate(IR_RANDOM, 7, 0, near[0], near[1], near[2]);
                same += value == ir_evaluate(IR_RANDOM, 7, 0, above[0], above[1], above[2]);
                same += value == ir_evaluate(IR_RANDOM, 7, 0, below[0], below[1], below[2]);
            }
            cr_expect_leq(same, 1, "axis %d repeats after 2^%d cells", axis, bit);
        }
    }
}

Test(maths, noise_is_bounded_and_its_slopes_are_exact) {
    const double step = 1e-6;
    for (int i = 0; i < 2000; i++) {
        const double x = 0.37 * i, y = -0.71 * i, z = 0.113 * i;
        double here[4], beside[4];
        ir_noise(7, x, y, z, here);
        cr_assert_leq(fabs(here[0]), 1.5);
        for (int axis = 0; axis < 3; axis++) {
            ir_noise(7, x + step * (axis == 0), y + step * (axis == 1), z + step * (axis == 2), beside);
            cr_assert_float_eq((beside[0] - here[0]) / step, here[1 + axis], 1e-4);
        }
    }
}

Test(maths, the_shortest_side_longer_than_1_spans_two_units) {
    double clocks[IR_CLOCK_COUNT];
    ir_read_clocks((ir_size){300, 1, 1}, (ir_moment){0}, clocks);
    cr_assert(clocks[IR_CLOCK_EXTENT_X] == 1 && clocks[IR_CLOCK_PIXEL] == 2.0 / 300);
    ir_read_clocks((ir_size){16, 8, 4}, (ir_moment){0}, clocks);
    cr_assert(clocks[IR_CLOCK_EXTENT_X] == 4 && clocks[IR_CLOCK_EXTENT_Y] == 2);
    ir_read_clocks((ir_size){1, 1, 1}, (ir_moment){0}, clocks);
    cr_assert_eq(clocks[IR_CLOCK_PIXEL], 2);
}
