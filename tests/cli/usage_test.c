// The command line: help, mistakes, and values as people type them.
#include "tests/cli/drive.h"
#include "tools/voltac/flags.h"

#include <string.h>

DRIVE_SUITE(usage);

Test(usage, help_and_version_work_everywhere) {
    expect_out(drive(0, "voltac --help"), "voltac diff FILE...");
    expect_out(drive(0, "voltac help"), "--dump-field-graph");
    expect_out(drive(0, "voltac diff --nonsense -h"), "--golden DIR");
    expect_out(drive(0, "voltac help bench"), "--frames N");
    expect_out(drive(0, "voltac render --version"), "voltac 0.");
    expect_keys(drive_json(0, "voltac --version --json"), "version diagnostics");
}

Test(usage, the_manual_has_every_flag) {
#define AS_NAME(id, name, ...) "--" name,
    static const char *const flags[] = {CLI_FLAGS(AS_NAME)};
    text manual = load(VOLTA_ROOT "/docs/commands.md");
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        cr_expect(strstr(manual.bytes, flags[i]), "docs/commands.md lacks %s", flags[i]);
}

Test(usage, help_knows_the_library) {
    expect_out(drive(0, "voltac help vis.sdfCircle"), "Signed distance to a circle");
    expect_out(drive(0, "voltac help vis"), " sdfCircle");
    cr_expect_str_not_empty(string_at(drive_json(0, "voltac help noise --json"), "names.0.doc"));
    expect_out(drive(0, "voltac help vis.smoothstep"), "vis.smoothThreshold");
    expect_out(drive(0, "voltac help iTime"), "vis.time");
    expect_err(drive(2, "voltac help vis.sdfCirlce"), "did you mean 'vis.sdfCircle'?");
}

Test(usage, mistakes_are_named) {
    static const char *const cases[][2] = {
        {"", "needs a file"},
        {"a.volta --dump-pases", "did you mean --dump-passes?"},
        {"a.volta --dump", "--dump-field-graph or --dump-passes"},
        {"a.volta --all-nodes", "goes with --dump-field-graph"},
        {"rendre a.volta", "did you mean 'voltac render'?"},
        {"a.volta b.volta", "does not expect 'b.volta'"},
        {"a.volta --golden x", "belongs to 'voltac diff FILE...'"},
        {"a.volta --size", "--size takes WxH"},
        {"a.volta --size --alpha", "--size takes WxH"},
        {"a.volta --alpha=1", "takes no value"},
        {"a.volta --size 0x4", "found '0x4'"},
        {"a.volta --size 16385x1", "1 to 16384"},
        {"a.volta --size 640", "such as 640x360"},
        {"a.volta --emit wsgl -o x", "did you mean 'wgsl'?"},
        {"a.volta --emit bytecode", "needs -o FILE.vbc"},
        {"a.volta --emit bytecode -o ./a.volta", "will not write"},
        {"a.volta --emit glsl -o - --json >&2", "cannot share"},
        {"a.volta --emit c -o x --depfile ./x", "cannot share"},
        {"a.volta --emit c -o - --depfile -", "cannot share"},
        {"a.volta --emit c -o x --depfile - --dump-passes", "cannot share"},
        {"render a.volta -o x --start -1", "found '-1'"},
        {"render a.volta -o x --start 1:-5", "found '1:-5'"},
        {"diff a.volta --outliers -1%", "found '-1%'"},
        {"play a.volta --av-offset-ms -5001", "from -5000"},
        {"play a.volta --dither orderd", "did you mean 'ordered'?"},
        {"play a.volta --map -", "takes a file"},
        {"a.volta -o x", "goes with --emit"},
        {"a.volta --width 640", "--size sets"},
        {"a.volta --ram lots", "48k"},
        {"a.volta --channels rgg", "such as grb"},
        {"render a.volta --output x", "-o says where to write"},
        {"render a.volta -o x --simd off,best", "only diff and bench"},
        {"render a.volta -o x --backend metal", "one of ref, "},
        {"render a.volta -o x --ticks 5-2", "rising"},
        {"render a.volta -o x --ticks 1.5", "found '1.5'"},
        {"render a.volta -o x --ticks 99999999999999999999", "up to"},
        {"render a.volta -o x.png --ticks 0,1", "can hold one tick"},
        {"render a.volta -o x --start nan", "1:30"},
        {"render a.volta -o x --threads 0", "from 1 to"},
        {"render a.volta -o x --set speed", "NAME=VALUE"},
        {"render a.volta -o x --frames 60", "--ticks 0-59"},
        {"render a.volta x.png", "put -o before it"},
        {"render a.volta -o x.MP4", "'voltac export' writes x.MP4"},
        {"a.volta --emit wgsl -o a.wgsl", "takes a folder"},
        {"a.volta --emit bytecode -o x/", "is a folder"},
        {"a.volta render", "comes first"},
        {"a.volta —size 4x4", "typographic dash"},
        {"diff a.volta --junit .", "is a folder"},
        {"diff a.volta b/a.volta --golden x", "would share"},
        {"diff a.volta --backend ref", "held against"},
        {"diff a.volta --strict --outliers 3", "cannot go with"},
    };
    save("a.volta", "screen = #fff\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_err(drive(2, "voltac %s", cases[i][0]), cases[i][1]);
    cr_expect_str_eq(drive(0, "ls").out, "a.volta\n");
}

Test(usage, a_mistake_is_json_too) {
    json_t *document = drive_json(2, "voltac --sizee 3x3 --json");
    expect_keys(at(document, "diagnostics.0"), "code severity message file line column");
    cr_expect_str_eq(string_at(document, "diagnostics.0.code"), "usage");
}

Test(usage, every_spelling_of_a_value_gives_the_same_frames) {
    static const char *const spellings[] = {
        "--size 6X4 --ticks '0, 30,31' --start 1:30", "--size 6×4 --ticks 0, 30-31 --start 90s",
        "--size=' 6 x 4 ' --ticks=31,30,0,0, --start 1.5min", "-size 6x4x1 --ticks '0 30..31' --start 90000ms"};
    save("a.volta", "screen = vis.grey (vis.fract (0.37 * vis.time + vis.ramp))\n");
    drive(0, "voltac render a.volta --backend ref -o plain --size 6x4 --ticks 0,30,31 --start 90");
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        drive(0, "voltac render --backend REF -o %zu/ %s a.volta && diff -r plain %zu", i, spellings[i], i);
}

Test(usage, bench_reports_the_threads_that_ran) {
    const char *bench = "voltac bench a.volta --backend vm --size 8x4 --frames 1 --threads 2";
    save("a.volta", "screen = #fff\n");
    cr_expect_eq(number_at(drive_json(0, "%s --json", bench), "results.0.threads"), 2);
    cr_expect_eq(number_at(drive_json(0, "%s --ram 48k --json", bench), "results.0.threads"), 1);
    expect_out(drive(0, "%s --ram 48k", bench), "1 thread,");
}
