// Stores, reads, memories, reductions and the output.
#include "tests/reference/expect.h"

#include "ir/base/limits.h"

TestSuite(planes, .init = graph_begin, .fini = graph_end);

static double unit(double value) { return fmin(fmax(value, 0), 1); }

Test(planes, formats_round_as_they_say) {
    ir_ref field = affine(uv_x(), 0.1, 0.3);
    EXPECT(affine(here(store(field, IR_FORMAT_FLOAT)), 1000, 0), 1000.0 * (float)(at.x * 0.1 + 0.3));
    EXPECT(here(store(field, IR_FORMAT_PORTABLE)), floor(255 * unit(at.x * 0.1 + 0.3) + 0.5) / 255);
    EXPECT(here(store(field, IR_FORMAT_WIDE)), floor(65536 * unit(at.x * 0.1 + 0.3) + 1e-9) / 65536);
    EXPECT(here(store(number(65535.2 / 65536), IR_FORMAT_WIDE)), 1);
    for (ir_format format = IR_FORMAT_FLOAT; format < IR_FORMAT_DISPLAY; format++)
        EXPECT(here(store(affine(affine(uv_x(), 1e300, 0), 1e300, 0), format)), 0);
}

Test(planes, a_wide_plane_that_is_stored_again_stays_as_it_was) {
    const ir_size awkward = {37, 23, 1};
    ir_ref noise = op3(IR_RANDOM, leaf(IR_COLUMN), leaf(IR_ROW), number(0));
    ir_ref history = history_open(IR_FLOAT, noise, 1);
    ir_ref now = history_close(history, op2(IR_DIV, affine(here(history), 0.7, 0), number(0.7)), IR_FORMAT_WIDE);
    EXPECT_ON(awkward, op2(IR_SUB, here(now), here(store(noise, IR_FORMAT_WIDE))), 0, 0);
}

Test(planes, edges) {
    // Texels -5 to 7 of a plane that holds 1, 2 and 3.
    static const double found[][13] = {[IR_EDGE_TRANSPARENT] = {0, 0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0, 0},
                                       [IR_EDGE_CLAMP] = {1, 1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3, 3},
                                       [IR_EDGE_REPEAT] = {2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2},
                                       [IR_EDGE_MIRROR] = {2, 3, 3, 2, 1, 1, 2, 3, 3, 2, 1, 1, 2}};
    const ir_size strip = {12, 1, 1};
    ir_ref plane = store_sized(affine(leaf(IR_COLUMN), 1, 1), IR_FORMAT_FLOAT, point(3, 1), point(3, 1));
    ir_ref texel = affine(leaf(IR_COLUMN), 1, -4.75), position = affine(texel, 2 / 3.0, -2 / 3.0);
    for (ir_edge edge = IR_EDGE_TRANSPARENT; edge <= IR_EDGE_MIRROR; edge++) {
        EXPECT_ON(strip, read_plane(IR_LOAD, plane, vec2(texel, number(0)), edge), found[edge][at.column], 0);
        EXPECT_ON(strip, read_plane(IR_SAMPLE, plane, vec2(position, number(0)), edge),
                  0.75 * found[edge][at.column] + 0.25 * found[edge][at.column + 1], 1e-8);
    }
}

Test(planes, a_sample_is_bilinear_and_no_warp_reaches_into_the_store) {
    ir_ref plane = store(op2(IR_MUL, uv_x(), uv_y()), IR_FORMAT_FLOAT);
    EXPECT(warp(here(plane), affine(leaf(IR_UV), 0.3, 0.1)), (0.3 * at.x + 0.1) * (0.3 * at.y + 0.1));
}

Test(planes, a_size_may_change_with_the_tick) {
    ir_ref size = vec2(affine(clock_node(IR_CLOCK_TICK), 1, 2), number(3));
    EXPECT(reduce(store_sized(leaf(IR_COLUMN), IR_FORMAT_FLOAT, size, point(9, 3)), IR_REDUCE_MAX), at.tick + 1);
    ir_ref plane = store_sized(uv_x(), IR_FORMAT_FLOAT, size, point(9, 3));
    EXPECT_ON(CANVAS, warp(here(plane), affine(leaf(IR_UV), 0.1, 0)), 0.1 * at.x, 1e-6);
}

Test(planes, feedback_starts_from_its_init) {
    ir_ref history = history_open(IR_FLOAT, here(store(uv_x(), IR_FORMAT_FLOAT)), 1);
    ir_ref now = history_close(history, affine(here(history), 2, 0), IR_FORMAT_FLOAT);
    EXPECT(here(now), at.x * pow(2, at.tick + 1));
    EXPECT(here(history), at.x * pow(2, at.tick));
}

Test(planes, a_delay_is_zero_until_it_has_filled) {
    ir_ref history = history_open(IR_FLOAT, NO_NODE, 3);
    history_close(history, affine(clock_node(IR_CLOCK_TICK), 1, 10), IR_FORMAT_FLOAT);
    EXPECT(here(history), at.tick < 3 ? 0 : at.tick + 7);
}

Test(planes, reductions_see_this_tick_and_every_slice) {
    const ir_size volume = {5, 4, 3};
    ir_ref field = op2(IR_ADD, op2(IR_SUB, leaf(IR_COLUMN), leaf(IR_SLICE)), clock_node(IR_CLOCK_TICK));
    ir_ref plane = store(field, IR_FORMAT_FLOAT);
    EXPECT_ON(volume, reduce(plane, IR_REDUCE_MEAN), at.tick + 1, 1e-8);
    EXPECT_ON(volume, reduce(plane, IR_REDUCE_MAX), at.tick + 4, 0);
    EXPECT_ON(volume, reduce(plane, IR_REDUCE_MIN), at.tick - 2, 0);
    EXPECT_ON(volume, here(plane), at.column - at.slice + at.tick, 0);
}

Test(planes, the_output_is_clipped_srgb_with_linear_alpha) {
    const ir_ref entries[] = {number(-1), number(0.002), number(0.2), number(0.5), number(7)};
    static const uint8_t encoded[] = {0, 7, 124, 188, 255}, linear[] = {0, 1, 51, 128, 255};
    const ir_size strip = {5, 1, 1};
    ir_ref value = lookup(leaf(IR_COLUMN), entries, 5);
    show(color(value, number(0), number(1), value));
    const uint8_t *frame = draw_ticks(open_graph(&exec_reference, strip, &(failure){0}), strip, 1);
    for (int i = 0; i < 5; i++)
        cr_assert_arr_eq(&frame[4 * i], ((uint8_t[]){encoded[i], 0, 255, linear[i]}), 4, "pixel %d", i);
}

Test(planes, limits) {
    expect_refusal(here(store_sized(uv_x(), IR_FORMAT_FLOAT, point(2, 2), point(LIMIT_SIDE, LIMIT_SIDE))), "limit",
                   "bytes");
    expect_refusal(here(store_sized(uv_x(), IR_FORMAT_FLOAT, point(2, 2), point(LIMIT_SIDE + 1, 2))), "limit", "side");
    ir_ref field = uv_x();
    for (int pass = 1; pass < LIMIT_PASSES; pass++)
        field = here(store(field, IR_FORMAT_FLOAT));
    EXPECT_ON(((ir_size){2, 1, 1}), field, at.x, 0);
    expect_refusal(here(store(field, IR_FORMAT_FLOAT)), "limit", "256 passes");
}
