// What the profiler counts, on programs whose work is known.
#include "backends/bytecode/bytecode.h"
#include "tests/plan/planned.h"

#include <criterion/criterion.h>

#define WAVE_OF_X "screen = vis.grey (vis.sin (vis.uv.x + vis.time))"

// How much of one kind of work a tick does for each pixel of a square canvas.
static double per_pixel(const char *source, cost_device device, uint32_t side, work_kind kind) {
    const ir_plan *plan = plan_of(source);
    const cost_estimate estimate = cost_of_plan(plan, NULL, (ir_size){side, side, 1}, device, 1);
    cr_expect_eq(plan->ws->diagnostics.count, 0);
    double total = 0;
    for (uint32_t i = 0; i < estimate.pass_count; i++)
        total += estimate.passes[i].work[kind];
    return total / side / side;
}

Test(cost, a_gpu_works_out_at_each_pixel_what_the_vm_does_for_each_column) {
    cr_expect_float_eq(per_pixel(WAVE_OF_X, COST_GPU, 300, WORK_FLOAT_WAVE), 1, 1e-9);
    cr_expect_float_eq(per_pixel(WAVE_OF_X, COST_CPU, 300, WORK_FLOAT_WAVE), 1.0 / 300, 1e-9);
}

Test(cost, a_loop_counts_the_steps_that_it_takes) {
    const char *source =
        "screen = vis.grey (vis.iterate (vis.ramp * vis.rampY * 0.01 + vis.fract vis.time * 0.01) 1000\n"
        "  (\\v i -> v + 1 + 0.001 * vis.sin v) { until = \\v -> v > 6.5 })";
    cr_expect_float_eq(per_pixel(source, COST_CPU, 300, WORK_FLOAT_WAVE), 7, 1e-9);
}

Test(cost, the_longest_loop_on_the_largest_canvas_is_counted_in_full) {
    const char *source = "screen = vis.iterate (vis.ramp + vis.rampY) 65535 (\\v i -> vis.sin (v + i))";
    cr_expect_float_eq(per_pixel(source, COST_GPU, 16384, WORK_FLOAT_WAVE), 65535, 1e-3);
}

Test(cost, a_layer_that_a_control_hides_is_counted) {
    const char *source = "shown = control 0\nscreen = if shown > 0.5 then vis.noise { octaves = 1 } else vis.ramp";
    cr_expect_float_eq(per_pixel(source, COST_GPU, 300, WORK_FLOAT_NOISE), 1, 1e-9);
}

Test(cost, a_program_too_long_for_an_image_is_counted_from_its_plan) {
    const char *source = "screen = vis.iterate vis.ramp 3 (\\v i -> reduce (range 20000) v (\\w k -> vis.sin w))";
    cr_expect_float_eq(per_pixel(source, COST_GPU, 300, WORK_FLOAT_WAVE), 3 * 20000, 1e-3);
}
