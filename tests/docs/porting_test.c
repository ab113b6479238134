// The pages for people who come from GLSL, Hydra and FastLED: all their Volta compiles.
#include "tests/cli/drive.h"

#include <string.h>

DRIVE_SUITE(porting);

#define EXTRACT "\"$ROOT/tests/docs/porting.sh\""

Test(porting, every_line_compiles_and_the_programs_agree_with_the_reference) {
    drive(0, EXTRACT " \"$ROOT/docs\" && cp -r \"$ROOT\"/examples/media/sunset.jpg \"$ROOT\"/examples/media/flicker .");
    outcome result = drive(0, "for rows in from-*-rows.volta; do voltac $rows || exit; done\n"
                              "voltac diff from-*[0-9].volta --backend cpu,vm --size 32x18 --ticks 5");
    for (const char *at = result.err; (at = strstr(at, "warning[")); at++)
        cr_expect(!strncmp(at, "warning[media]: cannot open camera", 34), "%s", result.err);
}

Test(porting, a_fault_in_a_program_a_table_or_the_prose_is_found) {
    save("from-here.md", "```volta\nscreen = inProgram\n```\n"
                         "```volta\ngiven = inBlock\n```\n"
                         "See `vis.inProse`.\n\n"
                         "| Theirs | Volta |\n|---|---|\n| `a \\| b` | `1`, or `vis.noise \\|> vis.zoom \"far\"` |\n");
    drive(0, EXTRACT " .");
    outcome result = drive(1, "voltac diff from-*.volta --backend cpu --size 8x8");
    expect_err(result, "'inProgram'");
    expect_err(result, "'inBlock'");
    expect_err(result, "'vis.inProse'");
    expect_err(result, "error[type]");
}
