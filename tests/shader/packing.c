// A plan stays within the textures and uniforms that every GPU has, and draws what the reference draws.
#include "backends/shader/layout.h"
#include "compiler/compile.h"
#include "ir/plan_measure.h"
#include "tests/shader/devices.h"

#include <string.h>

TestSuite(packing, .init = graph_begin, .fini = graph_end);

static const ir_size small = {13, 7, 1};

static void lay_out_guarded(void *layout) {
    *(const shader_layout **)layout = shader_lay_out(compile_plan(the_graph(), COMPILE_FOR_GPU));
}

// NULL if it is refused.
static const shader_layout *try_layout(ir_size size) {
    const shader_layout *layout = NULL;
    the_graph()->output.size = size;
    arena_guard(the_arena(), lay_out_guarded, (void *)&layout);
    return layout;
}

static const shader_layout *expect_layout_within(ir_size size, uint32_t side) {
    const shader_layout *layout = try_layout(size);
    cr_assert(layout);
    const plan_extent *extents = plan_measure(layout->plan, size).planes;
    for (uint32_t i = 0; i < layout->plan->planes.count; i++)
        cr_expect(shader_in_atlas(&layout->packing, i) ||
                      (extents[i].most.width <= side && extents[i].most.height * extents[i].most.depth <= side),
                  "plane %u is %ux%u", i, extents[i].most.width, extents[i].most.height);
    for (uint32_t i = 0; i < layout->plan->passes.count; i++)
        cr_expect_leq(layout->passes[i].textures.count, 16);
    cr_expect(layout->table_width <= 2048 && layout->table_height <= 2048 &&
              sizeof(float) * layout->block_floats <= 16384);
    return layout;
}

static const shader_layout *expect_fit(ir_size size) { return expect_layout_within(size, 2048); }

static ir_ref tick(void) { return clock_node(IR_CLOCK_TICK); }

// It differs from plane to plane, pixel to pixel, slice to slice and tick to tick, within 0.1 and 0.9.
static ir_ref pattern(int plane) {
    ir_ref across = op2(IR_ADD, affine(uv_x(), 1.7, plane), affine(uv_y(), 2.3, 0));
    return affine(op1(IR_SIN, op2(IR_ADD, across, op2(IR_ADD, leaf(IR_SLICE), tick()))), 0.4, 0.5);
}

// It reaches past every side, and the planes take the four edges in turn.
static ir_ref sample(ir_ref plane, int turn) {
    return read_plane(IR_SAMPLE, plane, affine(leaf(IR_UV), 1.37, 0.011 * turn), (ir_edge)(turn % 4));
}

// A sine keeps an error in one term of many from being averaged away.
static void show_sum(ir_ref sum) {
    ir_ref level = affine(op1(IR_SIN, sum), 0.3, 0.6);
    show(color(level, level, level, number(1)));
}

static ir_ref sum_of_stills(ir_media_kind kind, int count, uint32_t width, uint32_t height) {
    ir_ref sum = number(0);
    for (int i = 0; i < count; i++)
        sum = op2(IR_ADD, sum, part(sample(stripes(kind, width + (uint32_t)i % 5, height + (uint32_t)i % 3), i), 1));
    return sum;
}

static ir_ref sum_of_stores(int count) {
    ir_ref sum = number(0);
    for (int i = 0; i < count; i++)
        sum = op2(IR_ADD, sum, sample(store(pattern(i), IR_FORMAT_WIDE), i));
    return sum;
}

static ir_ref table_of(uint32_t length, ir_ref base, ir_ref position) {
    ir_ref *entries = ARENA_NEW(the_arena(), ir_ref, length);
    for (uint32_t i = 0; i < length; i++)
        entries[i] = op2(IR_ADD, base, number(i * 37 % 101 / 101.0));
    return lookup(position, entries, length);
}

Test(packing, sixteen_textures_are_left_alone) {
    show_sum(op2(IR_ADD, sum_of_stills(IR_MEDIA_STILL, 8, 3, 2), sum_of_stores(8)));
    const shader_layout *layout = expect_fit(small);
    cr_expect(layout->plan->planes.count == 17 && layout->passes[8].textures.count == 16);
}

Test(packing, the_tables_are_one_of_the_sixteen) {
    show_sum(op2(IR_ADD, sum_of_stores(16), table_of(3, number(0), uv_x())));
    cr_expect_eq(expect_fit(small)->plan->passes.count, 18);
}

Test(packing, stills_share_an_atlas) {
    show_sum(sum_of_stills(IR_MEDIA_STILL, 17, 3, 2));
    cr_expect_eq(expect_fit(small)->passes[0].textures.count, 1);
    devices_expect_like_reference(small, 1);
}

Test(packing, a_still_goes_there_only_if_no_device_for_the_canvas_need_hold_it) {
    show_sum(sum_of_stills(IR_MEDIA_STILL, 2, 2048, 2));
    const shader_packing *packing = &expect_fit(small)->packing;
    cr_expect(!shader_in_atlas(packing, 0) && shader_in_atlas(packing, 1));
    cr_expect_eq(expect_layout_within((ir_size){2049, 2, 1}, 2049)->packing.atlas_pages, 0);
}

// The rows read are those on both sides of the first page's end, which is within row 1997.
Test(packing, a_large_still_runs_from_page_to_page) {
    ir_ref at = vec2(affine(leaf(IR_COLUMN), 1, 598), affine(leaf(IR_ROW), 1, 1994));
    show(read_plane(IR_LOAD, stripes(IR_MEDIA_STILL, 2100, 2100), at, IR_EDGE_CLAMP));
    cr_expect_eq(expect_fit(small)->packing.atlas_pages, 2);
    devices_expect_like_reference(small, 1);
}

Test(packing, feeds_are_copied_on_every_tick) {
    show_sum(sum_of_stills(IR_MEDIA_INPUT, 18, 3, 2));
    expect_fit(small);
    devices_expect_like_reference(small, 3);
}

Test(packing, volumes_of_every_format_and_of_changing_sizes_are_copied) {
    const ir_size volume = {9, 5, 3};
    ir_ref sum = number(0), size = op2(IR_MIN, vec2(affine(tick(), 3, 2), affine(tick(), 1, 2)), point(20, 9));
    for (int i = 0; i < 20; i++) {
        // Whole codes, so that no back end rounds a store another way.
        ir_ref stepped = op2(IR_ADD, op2(IR_ADD, leaf(IR_COLUMN), affine(leaf(IR_ROW), 11, i)),
                             op2(IR_ADD, affine(leaf(IR_SLICE), 29, 0), tick()));
        ir_ref field = affine(stepped, 1 / 255.0, 0);
        ir_ref plane = i < 2   ? store_sized(field, IR_FORMAT_FLOAT, size, point(20, 9))
                       : i < 4 ? store(vec2(pattern(0), field), IR_FORMAT_FLOAT)
                               : store(field, i < 6 ? IR_FORMAT_WIDE : IR_FORMAT_PORTABLE);
        sum = op2(IR_ADD, sum, i / 2 == 1 ? part(sample(plane, i), 1) : sample(plane, i));
    }
    show_sum(sum);
    cr_expect_eq(expect_fit(volume)->plan->passes.count, 20 + 4 + 1);
    devices_expect_like_reference(volume, 3);
}

Test(packing, a_repeated_pass_copies_again_in_each_round) {
    ir_ref others = sum_of_stills(IR_MEDIA_INPUT, 15, 3, 2), last = history_open(IR_FLOAT, number(0.1), 1);
    ir_ref field = op2(IR_ADD, affine(sample(last, 1), 0.7, 0), affine(others, 0.01, 0));
    ir_ref small_one = here(store(affine(sample(last, 2), 0.1, 0), IR_FORMAT_FLOAT));
    the_graph()->memories.items[0].rounds = number(3);
    show_sum(here(history_close(last, op2(IR_ADD, field, small_one), IR_FORMAT_FLOAT)));
    cr_expect_eq(expect_fit(small)->passes[2].gathered.count, 2);
    devices_expect_like_reference(small, 2);
}

Test(packing, pages_grow_only_when_they_must) {
    show_sum(sum_of_stores(32));
    expect_fit((ir_size){1920, 1080, 1});
    cr_expect_eq(expect_layout_within((ir_size){1920, 1200, 1}, 4096)->packing.side, 4096);
}

Test(packing, a_pass_may_read_256_moving_planes) {
    show_sum(sum_of_stills(IR_MEDIA_INPUT, 256, 3, 2));
    expect_fit(small);
}

Test(packing, a_pass_may_not_read_257) {
    show_sum(sum_of_stills(IR_MEDIA_INPUT, 257, 3, 2));
    cr_assert_null(try_layout(small));
    cr_expect(strstr(the_graph()->ws->diagnostics.items[0].message, "257 do not fit"));
}

// From one end of a table of 4,096 to the other, between entries.
static ir_ref all_along(void) { return op2(IR_ADD, affine(leaf(IR_COLUMN), 341.25, 0), affine(leaf(IR_ROW), 0.5, -1)); }

Test(packing, long_constant_tables_are_folded) {
    show_sum(op2(IR_ADD, table_of(5, number(0.5), uv_x()), table_of(4096, number(0), all_along())));
    cr_expect(expect_fit(small)->tables_folded);
    devices_expect_like_reference(small, 1);
}

Test(packing, uniforms_that_fill_the_block_stay_in_it) {
    show_sum(table_of(1023, tick(), all_along()));
    const shader_layout *layout = expect_fit(small);
    cr_expect(layout->floats == 4096 && !layout->uniform_texture, "%u", layout->floats);
}

Test(packing, one_entry_more_takes_a_texture) {
    show_sum(table_of(1024, tick(), all_along()));
    cr_expect(expect_fit(small)->uniform_texture);
}

Test(packing, the_uniform_texture_is_one_of_the_sixteen) {
    ir_ref tables = op2(IR_ADD, table_of(5, affine(tick(), 2, 0), uv_x()), table_of(4096, tick(), all_along()));
    show_sum(op2(IR_ADD, tables, sum_of_stores(16)));
    cr_expect_eq(expect_fit(small)->plan->passes.count, 18);
    devices_expect_like_reference(small, 2);
}

// On one API and stage alone, and shared among many passes, since Mesa takes minutes over thousands of terms in one.
Test(packing, scalars_past_the_block_are_read_from_the_texture) {
    enum { PASSES = 70, TERMS = 60 };
    ir_ref sum = number(0);
    for (int pass = 0; pass < PASSES; pass++) {
        for (int i = 0; i < TERMS; i++)
            sum = op2(IR_ADD, sum, op2(IR_MAX, uv_x(), op1(IR_SIN, affine(tick(), 1, TERMS * pass + i))));
        sum = here(store(affine(sum, 0.1, 0), IR_FORMAT_FLOAT));
    }
    show_sum(sum);
    cr_expect_gt(expect_fit(small)->exports.count, PASSES * TERMS);
    devices_expect_runs_like_reference(1, small, 2);
}
