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
    char script[512];
    drive(0, C_COMPILER " -O1 -r -DNATIVE -DVVM_NO_INTERPRETER " DIGEST " -o host.o");
    cr_assert(snprintf(script, sizeof script,
                       "voltac \"$ROOT/$source\" --emit c %s -o effect.c && " C_COMPILER " -std=c11 %s " STRICT " -I" VM
                       " effect.c host.o && ./a.out a.vbc scalar | cmp - expected",
                       voltac_flags, c_flags) < (int)sizeof script);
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
    for_each("examples/[j-t]*.volta examples/led/*.volta examples/simulations/[sw]*.volta tests/bench/*.volta",
             "qemu-aarch64 a.out a.vbc 2>engine | cmp - expected && grep -q neon engine");
}
