// What the library cannot yet ask of a GPU, as graphs built by hand; and the executors' limits.
#include "tests/shader/devices.h"

#include <math.h>
#include <string.h>

TestSuite(planes, .init = graph_begin, .fini = graph_end);

enum { TICKS = 6 };

static const exec_backend *const backends[] = {&exec_gl, &exec_wgpu};

static void expect_like_reference(ir_ref red, ir_ref green, ir_ref blue) {
    show(color(red, green, blue, number(1)));
    devices_expect_like_reference((ir_size){13, 7, 2}, TICKS);
}

static ir_ref tick(void) { return clock_node(IR_CLOCK_TICK); }

// It differs from pixel to pixel, slice to slice and tick to tick, within 0.1 and 0.9.
static ir_ref pattern(void) {
    ir_ref across = op2(IR_ADD, affine(uv_x(), 0.7, 0), affine(uv_y(), 0.4, 0));
    return affine(op1(IR_SIN, op2(IR_ADD, across, op2(IR_ADD, leaf(IR_SLICE), tick()))), 0.4, 0.5);
}

Test(planes, tables_of_constants_and_of_tick_values) {
    const ir_ref fixed[] = {number(0.1), number(0.9), number(0.3)};
    const ir_ref moving[] = {affine(tick(), 0.1, 0), number(0.7), control(0.4, 0, 1), affine(tick(), -0.1, 0.9)};
    expect_like_reference(lookup(affine(uv_x(), 1, 1), fixed, 3), lookup(affine(uv_x(), 2, 1), moving, 4),
                          lookup(affine(leaf(IR_ROW), 1, -1), moving, 4));
}

Test(planes, inputs_are_held_within_their_ranges) {
    expect_like_reference(control(9, 0.1, 0.5), control(-9, 0.2, 0.5), control(INFINITY, 0.3, 0.5));
}

Test(planes, loads_past_each_edge) {
    ir_ref plane = store(pattern(), IR_FORMAT_WIDE);
    ir_ref at = vec2(affine(leaf(IR_COLUMN), 5, -30), affine(leaf(IR_ROW), 4, -12));
    ir_ref bounded =
        op2(IR_ADD, read_plane(IR_LOAD, plane, at, IR_EDGE_TRANSPARENT), read_plane(IR_LOAD, plane, at, IR_EDGE_CLAMP));
    expect_like_reference(affine(bounded, 0.5, 0), read_plane(IR_LOAD, plane, at, IR_EDGE_REPEAT),
                          read_plane(IR_LOAD, plane, at, IR_EDGE_MIRROR));
}

Test(planes, a_plane_that_grows_within_its_most_size) {
    ir_ref size = vec2(affine(tick(), 3, 1), affine(tick(), 1, 2));
    ir_ref plane = store_sized(pattern(), IR_FORMAT_FLOAT, op2(IR_MIN, size, point(20, 9)), point(20, 9));
    expect_like_reference(read_plane(IR_SAMPLE, plane, leaf(IR_UV), IR_EDGE_REPEAT), reduce(plane, IR_REDUCE_MEAN),
                          reduce(plane, IR_REDUCE_MIN));
}

Test(planes, a_ring_of_frames_and_a_chain_of_pooled_planes) {
    ir_ref old = history_open(IR_FLOAT, NO_NODE, 3), field = pattern();
    history_close(old, field, IR_FORMAT_WIDE);
    for (int link = 0; link < 5; link++)
        field = read_plane(IR_SAMPLE, store(field, IR_FORMAT_FLOAT), affine(leaf(IR_UV), 0.9, 0.1), IR_EDGE_CLAMP);
    expect_like_reference(here(old), field, number(0));
}

Test(planes, what_is_not_finite_is_stored_as_zero) {
    ir_ref huge = op1(IR_EXP, affine(leaf(IR_COLUMN), 7, 0));
    ir_ref stored = here(store(op2(IR_MUL, huge, huge), IR_FORMAT_FLOAT));
    expect_like_reference(op2(IR_MIN, stored, number(0.5)), number(0), number(0));
}

static void expect_refusal(ir_size size, size_t most_plane_bytes, const char *words) {
    show(color(pattern(), number(0), number(0), number(1)));
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        executor *drawer = device_open(backends[i], (ir_size){1, 1, 1});
        if (!drawer)
            cr_skip_test("there is no %s back end", backends[i]->name);
        drawer->backend->close(drawer);
        failure error;
        const exec_options options = {
            .graph = the_graph(), .size = size, .threads = 1, .most_plane_bytes = most_plane_bytes};
        cr_assert_null(backends[i]->open(&options, &error));
        cr_expect(error.kind == FAILURE_REFUSED && strstr(error.message, words), "%s", error.message);
    }
}

Test(planes, too_many_bytes_are_refused) { expect_refusal((ir_size){10, 10, 1}, 399, "need 400 bytes"); }
Test(planes, too_tall_a_texture_is_refused) { expect_refusal((ir_size){1, 1000, 1000}, SIZE_MAX, "1x1000000"); }
