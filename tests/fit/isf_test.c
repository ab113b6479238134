// Exported ISF effects, read by a parser that is not ours and drawn in Chromium.
#include "tests/cli/drive.h"

DRIVE_SUITE(isf);

static void check_effects(const char *api) {
    need_tools(BROWSER_TOOLS);
    save("*.volta", "use vis -- */ IMG_PIXEL($')\nstep = control 0.3\ntint = control #f80\non = control true\n"
                    "spots = iterate 0 3 (\\v i -> v + random (floor (9 * uv.x), i) / 4)\n"
                    "screen = over (tint * disc (integrate 1, 0) step) (grey (if on then spots else 0))\n");
    save("*.json", "{\"step\": 0.5, \"tint\": [0, 0.6, 1, 1], \"on\": false}");
    save("spots.volta", "use vis\nspots = iterate 0 3 (\\v i -> v + random (floor (9 * uv.x), i) / 4)\n"
                        "screen = rgb spots (mean (feedback \"f\" (\\p -> 0.9 * p + 0.02) { init = spots })) (smooth "
                        "(fract (3 * time)))\n");
    save("cloud.volta", "screen = vis.colorize (vis.noiseAt (3 * vis.uv.x, 3 * vis.uv.y, vis.time)) \"ember\"");
    save("filter.volta", "screen = vis.input \"inputImage\"");
    drive(0, "cd \"$ROOT\" && cp tests/bench/trails.volta tests/bench/glow.volta "
             "tests/bench/marble.volta tests/shader/cases/settling.volta \"$OLDPWD\"");
    const char *const names = "trails glow cloud spots settling";
    drive(0,
          "set -f; for name in %s '*' filter; do voltac $name.volta --size 128x72 --emit isf -o $name.fs || exit; done",
          names);
    outcome seen = drive(0, "node \"$ROOT\"/tests/fit/isf.mjs \"$ROOT\" %s %s '*' filter", api, names);
    expect_out(seen, "* generator step:float tint:color on:bool\n");
    expect_out(seen, "filter filter inputImage:image\n");
    drive(0, "for file in *.frag; do (echo '#version 120'; grep -v ^precision \"$file\") | glslangValidator --stdin -S "
             "frag && glslangValidator \"$file\" || exit; done");
    drive(0, "for name in %s; do voltac diff $name.volta --size 128x72 --ticks 30 --candidate $name || exit; done",
          names);
    const char *const diff = "voltac diff '*.volta' --size 128x72 --ticks 30 --candidate '*'";
    drive(0, "%s --set step=0.5 --set tint=#09f --set on=false", diff);
    drive(4, "%s", diff);
    cr_expect_eq(pixel_at("filter/tick-0030.png", 128, 72, 64, 2), 0xFFFF8000);
    cr_expect_eq(pixel_at("filter/tick-0030.png", 128, 72, 64, 70), 0xFF0000FF);
}

Test(isf, effects_pass_the_gate_without_integer_operators) { check_effects("webgl"); }
Test(isf, effects_pass_the_gate_on_a_modern_host) { check_effects("webgl2"); }

Test(isf, what_an_effect_cannot_have_is_refused_by_name) {
    const char *const cases[][2] = {{"screen = vis.camera 0", "vis.camera"},
                                    {"screen = vis.particleTrail (vis.particles \"p\")", "particles"},
                                    {"extern heat : Float\nscreen = vis.grey heat", "the extern 'heat'"},
                                    {"screen = vis.grey (vis.level audioIn)", "follows sound or notes"},
                                    {"screen = vis.grey (midiCc 1)", "live MIDI"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused(cases[i][0], "--emit isf -o a.fs", cases[i][1]);
    expect_err(drive(1, "voltac \"$ROOT\"/examples/simulations/coral.volta --emit isf -o a.fs"), "a pass that repeats");
    expect_err(drive(1, "voltac \"$ROOT\"/examples/cube.volta --emit isf -o a.fs"), "a volume");
    drive(0, "test ! -e a.fs");
}
