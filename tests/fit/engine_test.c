// The example host, which has only an emitted folder to go by.
#include "tests/cli/drive.h"

DRIVE_SUITE(engine);

Test(engine, the_example_hosts_frames_pass_the_gate) {
    need_backend("gl");
    drive(0, C_COMPILER " -c \"$ROOT\"/examples/engine/host.c");
    const char *const examples[] = {"sunset",
                                    "life",
                                    "simulations/plumes",
                                    "simulations/coral",
                                    "media/title",
                                    "../tests/shader/cases/agents",
                                    "../tests/shader/crowded/letters",
                                    "../tests/shader/crowded/memories",
                                    "../tests/shader/crowded/paths"};
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        drive(0,
              "source=\"$ROOT\"/examples/%s.volta && rm -rf kit && voltac \"$source\" --size 128x72 --emit glsl -o kit "
              "&& " C_COMPILER " host.o kit/tick.c -o host $(pkg-config --libs egl glesv2 jansson libpng) -lm && "
              "./host kit . 128 72 0 20 &&"
              "voltac diff \"$source\" --size 128x72 --ticks 0,20 --candidate .",
              examples[i]);
    expect_err(drive(1, "sed -i 's/\"version\": 2/\"version\": 3/' kit/plan.json && ./host kit . 128 72 0"),
               "version 2");
}

Test(engine, it_draws_splats_too) {
    need_backend("gl");
    save("a.volta",
         "use vis\nscreen = particles \"p\" { count = 256 } |> particleEmit (0, 0) (0, 0) 1 300 |> particleTrail\n");
    drive(0, "voltac a.volta --emit glsl -o kit && " C_COMPILER " \"$ROOT\"/examples/engine/host.c kit/tick.c -o host "
             "$(pkg-config --libs egl glesv2 jansson libpng) -lm && ./host kit . 128 72 20 &&"
             "voltac diff a.volta --size 128x72 --ticks 20 --candidate .");
}

Test(engine, the_plan_says_what_the_device_must_have) {
    json_t *plain = drive_json(0, "echo 'screen = #fff' | voltac - --emit wgsl -o a >&2 && cat a/plan.json");
    json_t *scan = drive_json(0, "voltac \"$ROOT\"/examples/songs/scope.volta --emit wgsl -o b >&2 && cat b/plan.json");
    cr_expect(json_is_false(at(plain, "requires.floatTargets")) && json_is_false(at(plain, "requires.floatBlending")));
    cr_expect(json_is_true(at(scan, "requires.floatTargets")) && json_is_true(at(scan, "requires.floatBlending")));
    cr_expect_geq(number_at(scan, "requires.texturesInAPass"), 2);
}

Test(engine, a_uniform_texture_needs_version_2) {
    const char *const names[] = {"letters", "memories", "paths"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        json_t *plan = drive_json(
            0, "voltac \"$ROOT\"/tests/shader/crowded/%s.volta --emit glsl -o a >&2 && cat a/plan.json", names[i]);
        cr_expect_leq(number_at(plan, "requires.texturesInAPass"), 16);
        cr_expect_eq(number_at(plan, "version"), i == 2 ? 2 : 1);
        cr_expect_leq(number_at(plan, i == 2 ? "uniforms.blockBytes" : "uniforms.bytes"), 16384);
    }
}

Test(engine, a_depfile_lists_imports_and_media) {
    save("my part.volta", "photo = vis.image \"sunset.jpg\"\n");
    save("a.volta", "import \"./my part.volta\"\nscreen = photo\n");
    expect_out(drive(0, "cp \"$ROOT\"/examples/media/sunset.jpg . && voltac a.volta --size 8x8 --emit glsl -o out "
                        "--depfile a.d && cat a.d"),
               "out/plan.json: a.volta ./my\\ part.volta ./sunset.jpg\n");
}
