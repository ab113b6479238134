// The dumps of the programs in this folder, against the snapshots beside them.
#include "tests/cli/drive.h"

DRIVE_SUITE(dumps);

Test(dumps, snapshots_are_unchanged) {
    outcome result = drive(0, "\"$ROOT/tests/dumps/dump.sh\" voltac \"$PWD\" &&\n"
                              "for dump in *.txt; do diff -u \"$ROOT/tests/dumps/$dump\" $dump || exit; done");
    cr_expect_eq(result.status, 0, "if the change is meant, run: cmake --build build --target bless");
}

Test(dumps, several_make_one_json_document) {
    json_t *document = drive_json(
        0, "voltac \"$ROOT/tests/dumps/echo.volta\" --dump-field-graph --dump-passes --dump-bytecode --json");
    expect_keys(document, "diagnostics nodes outputs controls passes planes bytecode");
    expect_keys(at(document, "nodes.0"), "id op type domain args line");
    cr_expect_str_eq(string_at(document, "controls.0.name"), "speed");
}

Test(dumps, the_outline_follows_the_source) {
    save("lib.volta", "half x = x / 2\n");
    save("a.volta", "import \"lib.volta\" as lib\n"
                    "extern heat : Float\n"
                    "kick = play \"kick\" !\"c2\" -- A comment.\n"
                    "unused x = vis.sin x\n"
                    "spot r =\n"
                    "  let (a, b) = (lib.half r, vis.onset kick), d = vis.sdfCircle (a + b)\n"
                    "  in vis.aa d\n"
                    "small = vis.canvas \"a -- \\\"b\" [ -- Another.\n"
                    "  vis.iterate 0 3 (\\total i -> total + spot (vis.sin heat))] { width = 8, height = 8 }\n"
                    "screen = small\n"
                    "  |> vis.zoom (lib.half 3)\n");
    cr_expect_str_eq(drive(0, "voltac a.volta --dump-field-graph | tail -n +4").out,
                     "line  type        domain         source\n"
                     "   2  Float       tick           extern heat : Float\n"
                     "   3  Track                      kick = play \"kick\" !\"c2\"\n"
                     "   4  not called                 unused x = vis.sin x\n"
                     "   5  -> Float    fragment       spot r = ...\n"
                     "   6  Tuple       tick             (a, b) = (lib.half r, vis.onset kick)\n"
                     "   6  Float       tick               lib.half r\n"
                     "   6  Float       tick               vis.onset kick\n"
                     "   6  Float       fragment         d = vis.sdfCircle (a + b)\n"
                     "   7  Float       fragment         vis.aa d\n"
                     "   8  Color       fragment       small = vis.canvas \"a -- \\\"b\" [ ...\n"
                     "   9  Float       fragment         vis.iterate 0 3 (\\total i -> total + spot (vis.sin heat))\n"
                     "   9  Float       tick               vis.sin heat\n"
                     "  10  Color       fragment       screen = small ...\n"
                     "  11  Color       fragment         |> vis.zoom (lib.half 3)\n"
                     "  11  Float       const              lib.half 3\n"
                     "\n"
                     "in lib.volta\n"
                     "   1  -> Float    const|tick     half x = x / 2\n");
}

// Its setup code is empty, so the tick code starts at the same address.
Test(dumps, only_setup_code_exports_the_sizes_of_planes) {
    expect_out(drive(0, "voltac \"$ROOT/tests/bench/plasma.volta\" --dump-bytecode | tee listing"), "export t0 to u0");
    drive(0, "! grep \"'s most\" listing");
}
