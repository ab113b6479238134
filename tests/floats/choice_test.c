// Which values the compiler holds as floats, and what it says of them.
#include "tests/cli/drive.h"

#include <string.h>

DRIVE_SUITE(choice);

// An idiom's `-- try:` line has the flags that show it at its worst.
Test(choice, everyday_idioms_are_right_on_cpu_and_the_vm) {
    drive(0, "for f in \"$ROOT\"/tests/floats/idioms/*.volta; do\n"
             "  voltac diff \"$f\" --backend cpu,vm --size 160x90 --ticks 0,30 $(sed -n 's/^-- try://p' \"$f\") || "
             "exit\ndone");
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
