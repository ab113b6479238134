// Native code and NEON against the plain interpreter, to the bit.
#include "tests/cli/drive.h"

#define VM "\"$ROOT\"/vm"
#define DIGEST "-std=c11 -ffp-contract=off -I" VM " \"$ROOT\"/tests/firmware/digest.c " VM "/*.c"
#define STRICT "-Wall -Wextra -Wconversion -Wshadow -Werror"

DRIVE_SUITE(engines);

// Runs a script for each $source, with its image in a.vbc and the interpreter's hashes in `expected`.
static void for_each(const char *sources, const char *script) {
    drive(0,
          "for source in $(cd \"$ROOT\" && ls %s); do\n"
          "  voltac \"$ROOT/$source\" --emit bytecode -o a.vbc && digest a.vbc scalar >expected &&\n"
          "  %s || { echo $source >&2; exit 1; }\n"
          "done && test -s expected",
          sources, script);
}

static void expect_native(const char *sources, const char *voltac_flags, const char *c_flags) {
    if (is_sample()) { // Only the writing of the C runs under this build's sanitizers.
        drive(0,
              "for source in $(cd \"$ROOT\" && ls %s); do voltac \"$ROOT/$source\" --emit c %s -o effect.c || exit; "
              "done && test -s effect.c",
              sources, voltac_flags);
        return;
    }
    drive(0, C_COMPILER " -O1 -r -DNATIVE -DVVM_NO_INTERPRETER " DIGEST " -o host.o");
    const char *script =
        text_format(&test_memory,
                    "voltac \"$ROOT/$source\" --emit c %s -o effect.c && " C_COMPILER " -std=c11 %s " STRICT " -I" VM
                    " effect.c host.o && ./a.out a.vbc scalar | cmp - expected",
                    voltac_flags, c_flags);
    for_each(sources, script);
}

Test(engines, native_code_has_the_interpreters_bits) {
    expect_native("examples/led/*.volta examples/tunnel.volta examples/julia.volta", "", "-O1");
}

Test(engines, native_code_for_another_layer_stays_within_its_block) {
    expect_native("examples/led/trails.volta", "--width 8 --channels grbw",
                  "-O1 -fsanitize=address,undefined -fno-sanitize-recover");
}

Test(engines, native_code_draws_every_kind_of_pass) {
    expect_native(
        "examples/simulations/[cs]*.volta examples/media/title.volta examples/orrery.volta examples/survey.volta "
        "examples/songs/piano-roll.volta",
        "", "-Og");
}

Test(engines, native_code_has_the_interpreters_floats_even_where_the_compiler_may_contract) {
    expect_native("tests/floats/bits/*.volta", "", "-O2 -march=native -ffp-contract=fast");
}

Test(engines, a_vm_runs_what_its_families_allow_and_names_the_one_that_it_lacks) {
    static const char *const programs[][2] = {
        {"core", "screen = vis.hsv (vis.rampA + vis.time) 1 (vis.random (4 * vis.uv))"},
        {"float", "screen = vis.grey (vis.sqrt (vis.dot (400 * vis.uv) (400 * vis.uv)) / 600)"},
        {"noise", "screen = vis.grey (vis.ramp * vis.noiseAt vis.time)"},
        {"planes", "screen = vis.trails (vis.grey vis.ramp)"},
        {"notes", "screen = vis.grey (vis.ramp * vis.onset (play \"sine\" !\"c4\"))"},
        {"splat",
         "screen = vis.particles \"p\" { count = 9 } |> vis.particleEmit (0, 0) (0, 1) 1 600 |> vis.particleTrail"}};
    drive(0,
          "for family in CORE FLOAT NOISE PLANES NOTES; do " C_COMPILER " -O1 " STRICT
          " -DVVM_FAMILIES=VVM_FAMILY_$family " DIGEST " -o $(echo $family | tr A-Z a-z) || exit; done && " C_COMPILER
          " -O1 -DVVM_FAMILIES='VVM_FAMILY_ALL&~VVM_FAMILY_SPLAT' " DIGEST " -o most");
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        const char *family = programs[i][0];
        const bool is_splat = i + 1 == COUNT_OF(programs);
        save("a.volta", programs[i][1]);
        drive(0, "voltac a.volta --size 32x32 --emit bytecode -o a.vbc && digest a.vbc scalar >expected");
        if (!is_splat)
            drive(0, "./%s a.vbc scalar | cmp - expected", family);
        if (i)
            expect_err(drive(1, "./%s a.vbc scalar", is_splat ? "most" : "core"), family);
    }
}

Test(engines, a_native_effect_is_declared_for_c_and_named_after_its_file) {
    drive(0, "echo 'screen = vis.rampR' | voltac - --emit c -o '2 lamps.c'");
    save("main.c", "#include <vvm.h>\nVVM_NATIVE(volta_2_lamps);\n"
                   "int main(void) {\n    vvm_needs needs;\n"
                   "    vvm_config config = {.layer = {.width = 8, .height = 1, .depth = 1, .channels = 1}};\n"
                   "    return volta_2_lamps_measure(&config, &needs) != VVM_OK || !needs.least;\n}\n");
    drive(0, C_COMPILER " -DVVM_NO_INTERPRETER -I" VM " main.c '2 lamps.c' $(ls " VM
                        "/*.c | grep -v 'scalar\\|engines') && ./a.out");
}

Test(engines, neon_has_the_interpreters_bits) {
    need_tools("aarch64-linux-gnu-gcc qemu-aarch64");
    drive(0, "aarch64-linux-gnu-gcc -O2 -static " STRICT " -DVVM_NEON_ENGINE -DVVM_SPAN=256 " DIGEST " " VM
             "/span/neon.c");
    for_each("examples/[j-t]*.volta examples/led/*.volta examples/simulations/[sw]*.volta tests/bench/*.volta "
             "tests/floats/bits/*.volta",
             "qemu-aarch64 a.out a.vbc 2>engine | cmp - expected && grep -q neon engine");
}
