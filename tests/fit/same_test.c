// libvolta and voltac share one core, so they give the same bytes.
#include "tests/cli/drive.h"

#include <string.h>
#include <volta.h>

DRIVE_SUITE(same);

static volta_program *compile_both(const char *source) {
    save("a.volta", source);
    volta_program *program;
    cr_assert_eq(
        volta_compile(source, strlen(source), &(volta_options){sizeof(volta_options), .name = "a.volta"}, &program),
        VOLTA_OK);
    return program;
}

Test(same, every_target) {
    static const char *const kinds[] = {"wgsl", "glsl", "bytecode", "c-array", "c", "web", "isf"};
    volta_program *program = compile_both("k = control 1\nscreen = vis.grey (k * vis.noise)");
    for (volta_target target = VOLTA_WGSL; target <= VOLTA_ISF; target++) {
        const volta_file *files;
        size_t count;
        cr_assert_eq(volta_emit(program, target, &files, &count), VOLTA_OK);
        drive(0, "rm -rf a && voltac a.volta --emit %s -o a", kinds[target]);
        const text written = load(count > 1 ? "a/plan.json" : "a");
        cr_assert_eq(written.length, files[count - 1].length, "%s", kinds[target]);
        cr_expect_arr_eq(written.bytes, files[count - 1].bytes, written.length, "%s", kinds[target]);
    }
    volta_free(program);
}

Test(same, sound_in_any_order) {
    enum { FRAMES = VOLTA_SAMPLE_RATE / 10, HALF = FRAMES / 2 };
    static float stereo[2 * FRAMES];
    volta_program *program = compile_both("t = play \"bass\" !\"c2 e2\"\nscreen = vis.grey (follow (tapLive t))");
    cr_assert_eq(volta_render_sound(program, HALF, stereo + 2 * HALF, HALF), VOLTA_OK);
    cr_assert_eq(volta_render_sound(program, 0, stereo, 7), VOLTA_OK);
    cr_assert_eq(volta_render_sound(program, 7, stereo + 14, HALF - 7), VOLTA_OK);
    drive(0, "voltac export a.volta --size 2x2 --duration 0.1 -o out");
    const text wave = load("out/audio.wav"); // Its samples come last.
    cr_expect_arr_eq(wave.bytes + wave.length - sizeof stereo, stereo, sizeof stereo);
    cr_expect_neq(stereo[FRAMES], 0);
    volta_free(program);
}
