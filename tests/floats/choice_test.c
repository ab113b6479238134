// Which values the compiler holds as floats, and what it says of them.
#include "tests/cli/drive.h"

#include <string.h>

DRIVE_SUITE(choice);

// An idiom's `-- try:` line has the flags that show it at its worst. The sample only has to compile and draw each.
Test(choice, everyday_idioms_are_right_on_cpu_and_the_vm) {
    drive(0, "for f in \"$ROOT\"/tests/floats/idioms/*.volta; do voltac %s || exit; done",
          is_sample() ? "render \"$f\" --backend vm --size 16x9 -o a.png"
                      : "diff \"$f\" --backend cpu,vm --size 160x90 --ticks 0,30 $(sed -n 's/^-- try://p' \"$f\")");
}

static void expect_right_on_the_vm(const char *screen, const char *flags) {
    save("a.volta", text_format(&test_memory, "use vis\nscreen = %s", screen));
    drive(0, "voltac diff a.volta --backend vm %s", flags);
}

#define HEAT "simulate \"h\" 0 (\\t -> t + laplacian t + 0.04 * disc (0, 0) 0.2) { steps = 8, resolution = 32 }"

Test(choice, a_field_that_is_almost_black_keeps_its_sign_and_its_edge) {
    expect_right_on_the_vm("sign (luma (colorize (" HEAT ") \"ember\") * uv.y)", "--size 32x32 --ticks 0");
    expect_right_on_the_vm("aa (luma (grey (gamma ((3 * ramp) % (0.4 + rampY)) 3)))", "--size 47x29 --ticks 0");
    expect_right_on_the_vm("aa (pow (random (floor (4 * uv))) 10)", "--size 32x32 --ticks 0");
}

Test(choice, a_value_that_is_huge_only_along_one_line_does_not_saturate) {
    expect_right_on_the_vm("grey (log (1 / (1e-6 + abs uv.x)) / 15)", "--size 33x33 --ticks 0");
    expect_right_on_the_vm("grey (sqrt (1 / (1e-6 + abs (uv.x - uv.y))) / 1100 + 0.2)", "--size 33x33 --ticks 0");
    expect_right_on_the_vm("sqrt (1.29e-5 * (1 / (1.29e-5 + abs (0.3 * log (0.00537 + rampR)))))",
                           "--size 47x29 --ticks 0");
}

Test(choice, a_tie_along_a_diagonal_survives_a_factor_of_1) {
    const char *screen = "if control 1 { max = 1 } * uv.y < uv.x then #fff else #000";
    expect_right_on_the_vm(screen, "--size 7x7 --ticks 0");
    cr_expect_not(strstr(drive(0, "voltac a.volta --size 7x7 --dump-bytecode").out, "float"));
}

Test(choice, a_tie_along_a_diagonal_survives_when_only_one_axis_needs_floats) {
    expect_right_on_the_vm("if uv.x < uv.y then 0.1 * sin (exp (9 * uv.x)) else 1", "--size 22x22 --ticks 0");
    expect_right_on_the_vm("if abs uv.y < -uv.x then 0.1 * sin (exp (9 * uv.x)) else 1", "--size 22x22 --ticks 0");
}

Test(choice, stripes_along_a_diagonal_start_on_it) {
    static const char *const screens[] = {
        "fract (3 * (uv.x + uv.y) + time)",          "floor (control 1.3 * (uv.x - uv.y)) / 8 + 0.5",
        "(0.9 * uv.y - 0.9 * uv.x) % 0.37",          "if 3 * (uv.x + uv.y) > 0 then 1 else 0",
        "(1.39 * (uv.x - uv.y)) % (0.3 + abs uv.y)", "tanh (uv.x / (0.8 * (uv.x + uv.y)))",
        "pow (abs (0.3 * (uv.x + uv.y))) 0.1",       "fract (1.3 * (uv.x + uv.y)) + 0.1 * sin (exp (9 * uv.x))",
    };
    for (size_t i = 0; i < COUNT_OF(screens); i++)
        expect_right_on_the_vm(screens[i], "--size 22x22 --ticks 0");
}

Test(choice, a_fraction_of_a_count_lands_exactly_on_a_step) {
    expect_right_on_the_vm(
        "let (x, n) = iterate (noise, 0) 6 (\\(x, n) i -> (x + 0.2, n + 1)) { until = \\(x, n) -> x > 1.03 }\n"
        "  in floor (1.5 + n / 6 + 0.4 * uv.x) / 3",
        "--size 13x25 --ticks 0");
}

Test(choice, the_middle_row_stays_at_0_through_a_repeat) {
    expect_right_on_the_vm("floor (8 * rampY) / 8 |> repeat (0.9, 1.1)", "--size 9x7 --ticks 0");
    expect_right_on_the_vm("floor (8 * rampY) / 8 |> repeat (control 1.1 { min = 0.5, max = 1.5 })",
                           "--size 9x7 --ticks 0");
}

Test(choice, agents_are_not_steered_by_rounding_over_a_level_picture) {
    expect_right_on_the_vm(
        "feedback \"f\" (\\last -> mix (decay last 4) (physarum \"p\" { count = 40, resolution = 12,\n"
        "  reach = 2, food = abs (2 * luma last) } |> colorize \"ember\") 0.6)",
        "--size 32x18 --ticks 0,1,4");
    expect_right_on_the_vm("feedback \"f\" (\\last -> physarum \"p\" { count = 40, resolution = 12, reach = 2,\n"
                           "  food = luma (grey (0.5 + 0.4 * sin (4 * luma last))) } |> colorize \"ember\")",
                           "--size 8x6x5 --ticks 0");
}

// It falls to 1e-12 in twelve ticks, and is back after twelve more.
Test(choice, a_memory_grows_back_from_next_to_nothing) {
    expect_right_on_the_vm(
        "grey (simulate \"s\" ramp (\\s -> clamp (s + s * (if tick < 12 then 0.01 * rampY - 0.9 else 9 - rampY)) 0 1))",
        "--size 8x8 --ticks 23");
}

Test(choice, a_mix_into_a_memory_keeps_a_small_control_exact) {
    save("a.volta", "use vis\nwide = control 1 { min = 7.5e-05, max = 2040 }\n"
                    "wave = cos (iterate uv.y 3 (\\q i -> q + sin q))\n"
                    "slow = feedback \"f\" (\\s -> mix s (wide * wave) 0.1) { init = 0 }\n"
                    "screen = grey (0.5 + 0.5 * sin (2 * (slow / wide)))");
    drive(0, "voltac diff a.volta --backend vm --size 12x12 --ticks 40 --set wide=7.5e-05");
}

Test(choice, a_device_warns_of_what_it_cannot_measure_of_its_microphone) {
    save("a.volta", "squared = vis.level (tapLive audioIn * tapLive audioIn)\nscreen = squared * vis.ramp");
    expect_err(drive(0, "voltac a.volta --size 8x1 --emit bytecode -o a.vbc"), "cannot measure this of its microphone");
    save("a.volta", "screen = vis.level (2 * tapLive audioIn) * vis.onset audioIn * vis.ramp");
    cr_expect_str_empty(drive(0, "voltac a.volta --size 8x1 --emit bytecode -o a.vbc").err);
}

Test(choice, an_image_is_right_for_a_canvas_a_setting_and_a_time_that_it_was_not_compiled_for) {
    drive(0, "cp \"$ROOT\"/tests/floats/idioms/* . && try() { name=$1; shift\n"
             "  voltac $name.volta --size 32x18 --emit bytecode -o a.vbc && voltac render a.vbc \"$@\" -o $name &&\n"
             "  voltac diff $name.volta \"$@\" --candidate $name; } &&\n"
             "try full-size --size 1024x576 --ticks 0 && try control-range --size 96x54 --ticks 0 --set z=300 &&\n"
             "try late-zoom --size 96x54 --ticks 0 --start 86410");
}

Test(choice, effects_for_lights_stay_in_fixed_point) {
    const outcome listings = drive(0, "for f in \"$ROOT\"/examples/led/*.volta \"$ROOT\"/examples/tunnel.volta; do\n"
                                      "  voltac \"$f\" --dump-bytecode | grep '^families' || exit\ndone");
    cr_expect_not(strstr(listings.out, "float"), "%s", listings.out);
}

Test(choice, colliding_balls_stay_in_fixed_point_and_skip_those_that_are_far) {
    const outcome listing = drive(0, "voltac \"$ROOT\"/examples/agents/balls.volta --dump-bytecode");
    cr_expect_not(strstr(listing.out, "float"), "%s", listing.out);
    expect_out(listing, " gate ");
}

Test(choice, a_blur_stays_in_fixed_point) {
    save("a.volta", "use vis\nscreen = sdfCircle 0.3 |> translate (0.3 * sin time, 0) |> aa |> blur 0.08");
    cr_expect_not(strstr(drive(0, "voltac a.volta --size 32x32 --dump-bytecode | grep ^families").out, "float"));
}

static void expect_reason(const char *source, int line, const char *why) {
    save("a.volta", source);
    json_t *report = drive_json(0, "voltac a.volta --size 32x32 --dump-passes --json");
    cr_expect_eq(number_at(report, "floats.0.line"), line, "%s", source);
    cr_expect(strstr(string_at(report, "floats.0.why"), why), "%s", string_at(report, "floats.0.why"));
    expect_out(drive(0, "voltac a.volta --size 32x32 --dump-bytecode"), why);
    drive(0, "voltac diff a.volta --size 32x32 --backend vm");
}

Test(choice, the_dumps_say_which_lines_need_floats_and_why) {
    expect_reason("q = vis.uv * 400\nfar = vis.dot q q\nscreen = vis.grey (vis.sqrt far / 600)", 2, "can pass 32767");
    expect_reason("use vis\nheap = feedback \"h\" (\\p -> p + ramp) { init = 0 }\nscreen = grey (heap / 70)", 2,
                  "no known bound");
    expect_reason("tiny = vis.pow (vis.abs (vis.sin vis.uv.x)) 12\nscreen = vis.grey (-vis.log tiny / 40)", 1,
                  "a logarithm near 0 on line 2");
}

Test(choice, a_strip_gives_up_a_million_lights_to_stay_in_fixed_point) {
    save("a.volta", "screen = vis.output [vis.hsv (vis.index * 0.3 + vis.time) 1 1] { width = 300, height = 1 }");
    cr_expect_not(strstr(drive(0, "voltac a.volta --dump-bytecode --emit bytecode -o a.vbc").out, "float"));
    drive(0, "voltac render a.vbc --size 128x128 --ticks 9 -o big && voltac diff a.volta --size 128x128 --ticks 9 "
             "--candidate big");
    expect_err(drive(1, "voltac render a.vbc --size 129x128 -o a.png"), "16384 pixels");
}

Test(choice, so_does_a_matrix_whose_effect_follows_the_wire) {
    drive(0, "cp \"$ROOT\"/tests/bench/lights/ocean.volta a.volta && voltac diff a.volta --size 32x32 --backend vm");
    const outcome listing = drive(0, "voltac a.volta --size 32x32 --dump-bytecode");
    cr_expect(strstr(listing.out, "\nat most ") && !strstr(listing.out, "float"));
}

// Returns whether the image's tick code has the op `wave`. The picture must be right either way.
static bool has_wave(const char *level) {
    save("a.volta", text_format(&test_memory, "use vis\nscreen = grey (ramp * (%s))", level));
    drive(0, "voltac diff a.volta --size 16x4 --ticks 0,1,30,60,300 --backend vm --strict");
    return strstr(drive(0, "voltac a.volta --size 16x4 --dump-bytecode").out, "= wave ");
}

Test(choice, tick_code_has_a_rough_sine_only_where_it_cannot_show) {
    cr_expect(has_wave("mix 0.2 0.9 (0.5 + 0.5 * cos (3 * time + 1))"));
    cr_expect(has_wave("fract (integrate (0.6 + 0.3 * sin time))"));
    cr_expect(has_wave("0.5 + 0.4 * sin (2 * sin time - 1)"));
    cr_expect_not(has_wave("if sin (tau * time) > 0 then 1 else 0.2"));
    cr_expect_not(has_wave("(1 - cos (1e-5 * time)) * 1e9"));
    cr_expect_not(has_wave("state 0.3 (\\x -> sin (pi * x))"));
    cr_expect_not(has_wave("state 0.3 (\\x -> (3.9 + 0.01 * integrate (sin time)) * x * (1 - x))"));
}

Test(choice, what_feeds_a_simulation_is_not_cheapened) {
    save("a.volta", "use vis\nring = aa (sdfRing (0.348 * (0.812 + 0.995 * noise)) 0.121)\n"
                    "screen = reactionDiffusion \"r\" { resolution = 72, steps = 40 } |> rdSeed ring (1 - tick)\n"
                    "  |> rdAmount |> smoothThreshold 0.4 0.595");
    drive(0, "voltac diff a.volta --size 27x50 --ticks 0-5 --backend vm --strict");
}

Test(choice, a_mix_is_exact_at_its_end_if_something_jumps_there) {
    static const char *const screens[] = {"grey (floor (mix (noise * 2) 3 share) / 4)",
                                          "aa (mix (0.5 + 0.3 * noise) (clamp (uv.y * 4) 0 1) share)"};
    for (size_t i = 0; i < COUNT_OF(screens); i++) {
        save("a.volta",
             text_format(&test_memory, "use vis\nshare = clamp (uv.x * 4 + uv.y + time) 0 1\nscreen = %s", screens[i]));
        drive(0, "voltac diff a.volta --size 32x32 --backend vm");
    }
}

Test(choice, an_image_keeps_to_the_families_that_it_is_given) {
    save("a.volta", "use vis\nscreen = grey (sin (sin time * uv.x * uv.y))");
    expect_out(drive(0, "voltac a.volta --dump-bytecode"), "families: core, speed\n");
    expect_out(drive(0, "voltac a.volta --families core --dump-bytecode"), "families: core\n");
    drive(0, "voltac diff a.volta --families core --size 32x32 --backend vm");
    save("a.volta", "use vis\nq = uv * 400\nscreen = grey (noise * sqrt (dot q q) / 600)");
    expect_err(drive(1, "voltac a.volta --families planes,speed --emit bytecode -o a.vbc"), "lacks: float, noise");
    expect_err(drive(1, "voltac render a.volta --families noise -o a.png"), "a.volta:3:");
}

Test(choice, a_loop_ends_once_a_step_changes_nothing) {
    save("a.volta", "screen = vis.grey (vis.iterate (1 + vis.rampR) 60000 (\\v i -> vis.max (0.5 * v) vis.ramp))");
    expect_out(drive(0, "voltac a.volta --dump-bytecode"), "until");
    drive(0, "voltac diff a.volta --size 64x36 --ticks 0 --backend cpu,vm --simd off,best");
}
