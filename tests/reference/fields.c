// Leaves, warps, tables and loops.
#include "tests/reference/expect.h"

TestSuite(fields, .init = graph_begin, .fini = graph_end);

static ir_ref shifted(ir_ref field, double x, double y) { return warp(field, op2(IR_SUB, leaf(IR_UV), point(x, y))); }

Test(fields, leaves) {
    EXPECT(uv_x(), (at.column - 34.5) * PIXEL);
    EXPECT(uv_y(), (3.5 - at.row) * PIXEL);
    EXPECT(leaf(IR_COLUMN), at.column);
    EXPECT(leaf(IR_ROW), at.row);
    EXPECT(part(leaf(IR_PITCH), 1), PIXEL);
    EXPECT(clock_node(IR_CLOCK_TIME), at.tick / 60.0);
    EXPECT(clock_node(IR_CLOCK_EXTENT_X), 70.0 / 8);
    EXPECT_ON(((ir_size){3, 4, 5}), leaf(IR_SLICE), at.slice, 0);
}

Test(fields, inputs_are_held_in_range) {
    EXPECT(control(0.25, 0, 1), 0.25);
    EXPECT(control(7, 0, 1), 1);
    EXPECT(control(-7, -2, 1), -2);
    EXPECT(control(NAN, 3, 4), 3);
    EXPECT(control(INFINITY, 3, 4), 3);
}

Test(fields, a_float_spreads) {
    EXPECT(part(op2(IR_MUL, leaf(IR_UV), leaf(IR_COLUMN)), 1), at.y * at.column);
    EXPECT(part(op3(IR_SELECT, op2(IR_LESS, uv_x(), number(0)), leaf(IR_UV), point(5, 6)), 1), at.x < 0 ? at.y : 6);
}

Test(fields, warps_apply_from_the_outside_in) {
    ir_ref doubled = warp(op2(IR_MUL, uv_x(), uv_y()), affine(leaf(IR_UV), 2, 0));
    EXPECT(shifted(doubled, 1, 3), 4 * (at.x - 1) * (at.y - 3));
    EXPECT(shifted(op2(IR_ADD, uv_x(), leaf(IR_COLUMN)), 1, 0), at.x - 1 + at.column);
}

Test(fields, shifted_copies_of_copies_share_their_places) {
    ir_ref field = op1(IR_COS, uv_x());
    for (int level = 0; level < 30; level++)
        field = affine(op2(IR_ADD, shifted(field, 0.1, 0), shifted(field, -0.1, 0)), 0.5, 0);
    EXPECT(field, cos(at.x) * pow(cos(0.1), 30));
}

Test(fields, warps_that_double_at_each_level_are_refused) {
    ir_ref field = uv_x();
    for (int level = 0; level < 40; level++)
        field = op2(IR_ADD, warp(field, op1(IR_SIN, leaf(IR_UV))), warp(field, op1(IR_COS, leaf(IR_UV))));
    expect_refusal(field, "limit", "nodes");
}

Test(fields, a_graph_may_be_very_deep) {
    ir_ref field = uv_x();
    for (int level = 0; level < 100000; level++)
        field = op2(IR_SUB, uv_y(), field);
    EXPECT_ON(((ir_size){2, 1, 1}), op2(IR_ADD, field, op1(IR_DDX, field)), at.x + 1, 1e-8);
}

Test(fields, tables_are_linear_and_clamped) {
    const ir_ref entries[] = {point(0, 1), vec2(number(0), clock_node(IR_CLOCK_TICK)), point(0, 9)};
    EXPECT(part(lookup(uv_x(), entries, 3), 1), at.x < 0   ? 1
                                                : at.x < 1 ? 1 + (at.tick - 1) * at.x
                                                : at.x < 2 ? at.tick + (9 - at.tick) * (at.x - 1)
                                                           : 9);
    EXPECT(part(lookup(uv_x(), entries, 1), 1), 1);
}

Test(fields, carries_change_together) {
    uint32_t loop = loop_open(0, clock_node(IR_CLOCK_TICK), 10);
    ir_ref a = loop_var(loop, uv_x()), b = loop_var(loop, uv_y());
    loop_next(a, b);
    loop_next(b, a);
    EXPECT(loop_result(a), at.tick % 2 ? at.y : at.x);
}

Test(fields, until_is_tested_before_each_step_and_is_final) {
    uint32_t loop = loop_open(0, number(20), 20);
    ir_ref steps = loop_var(loop, number(0));
    loop_next(steps, affine(steps, 1, 1));
    loop_until(loop, op2(IR_EQUAL, loop_index(loop), leaf(IR_COLUMN)));
    EXPECT(loop_result(steps), at.column < 20 ? at.column : 20);
}

// The sum over i of (term + i), for i from 0 to 2.
static ir_ref sum_of_three(uint32_t depth, ir_ref term) {
    uint32_t loop = loop_open(depth, number(3), 3);
    ir_ref sum = loop_var(loop, number(0));
    loop_next(sum, op2(IR_ADD, sum, op2(IR_ADD, term, loop_index(loop))));
    return loop_result(sum);
}

// Were every step taken, these frames would need some ten thousand million ops.
Test(fields, a_loop_ends_once_a_step_changes_nothing, .timeout = 20) {
    uint32_t loop = loop_open(0, number(65535), 65535);
    ir_ref value = loop_var(loop, uv_x()), wave = value;
    for (int i = 0; i < 60; i++)
        wave = op1(IR_SIN, wave);
    loop_next(value, op2(IR_MIN, op2(IR_ADD, affine(value, 1, 2), wave), number(9)));
    EXPECT(loop_result(value), 9);
}

Test(fields, a_loop_that_reads_its_index_goes_on_after_such_a_step) {
    uint32_t loop = loop_open(0, number(20), 20);
    ir_ref value = loop_var(loop, uv_x());
    loop_next(value, op2(IR_MAX, value, loop_index(loop)));
    EXPECT(loop_result(value), 19);
}

Test(fields, loops_nest) {
    uint32_t outer = loop_open(0, number(2), 2);
    ir_ref value = loop_var(outer, uv_x());
    loop_next(value, sum_of_three(1, value));
    EXPECT(loop_result(value), 3 * (3 * at.x + 3) + 3);
}

Test(fields, a_warp_moves_a_whole_loop_but_not_the_variables_around_it) {
    ir_ref apart = sum_of_three(0, uv_x());
    uint32_t outer = loop_open(0, number(2), 2);
    ir_ref value = loop_var(outer, uv_x());
    loop_next(value, warp(op2(IR_ADD, value, apart), vec2(loop_index(outer), uv_y())));
    EXPECT(loop_result(value), at.x + 3 + 6);
}

Test(fields, too_many_steps_are_refused) {
    uint32_t outer = loop_open(0, number(21846), 21846);
    ir_ref value = loop_var(outer, uv_x());
    loop_next(value, sum_of_three(1, value));
    expect_refusal(loop_result(value), "limit", "65535 steps");
}
