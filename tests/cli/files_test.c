// Sources in and files out: imports, the standard streams, and failures that must lose nothing.
#include "tests/cli/drive.h"

#include <string.h>

DRIVE_SUITE(files);

#define RENDER "voltac render --backend ref --size 8x4 "

Test(files, a_broken_source_is_located_and_writes_nothing) {
    save("a.volta", "x = 1\nscreen = vis.grey y\n");
    outcome result = drive(1, RENDER "a.volta -o frames");
    expect_err(result, "a.volta:2:19: error[unknown-name]");
    cr_expect_null(strchr(result.err, '\033'));
    cr_expect_str_eq(drive(0, "ls").out, "a.volta\n");

    json_t *document = drive_json(1, "voltac a.volta --json");
    cr_expect_str_eq(string_at(document, "diagnostics.0.file"), "a.volta");
    cr_expect(number_at(document, "diagnostics.0.line") == 2 && number_at(document, "diagnostics.0.column") == 19);
}

Test(files, what_cannot_be_read_is_named) {
    save("song.volta", "screen = #fff\n");
    expect_err(drive(1, "voltac song"), "did you mean 'song.volta'?");
    expect_err(drive(1, "voltac ."), "directory");
    expect_err(drive(1, "voltac /dev/zero"), "limit of 4 MiB");
    expect_err(drive(1, "voltac -"), "<stdin>:1:1: error");
    cr_expect_str_eq(string_at(drive_json(1, "voltac \"$(printf 'é\\377.volta')\" --json"), "diagnostics.0.file"),
                     "é\uFFFD.volta");
}

Test(files, a_file_that_is_not_text_gets_one_error) {
    drive(0, "echo 'screen = vis.noise' | " RENDER "- --size 99x99 -o a.png");
    cr_expect_eq(json_array_size(at(drive_json(1, "voltac a.png --json"), "diagnostics")), 1);
    save("a.volta", "import \"a.png\"\nscreen = #fff\n");
    json_t *document = drive_json(1, "voltac a.volta --json");
    cr_expect_eq(json_array_size(at(document, "diagnostics")), 1);
    cr_expect_str_eq(string_at(document, "diagnostics.0.file"), "a.png");
}

Test(files, a_source_may_reach_the_size_limit) {
    drive(0, "{ echo 'screen = #fff'; yes ''; } | head -c 4194304 >a.volta; voltac a.volta");
    expect_err(drive(1, "echo >>a.volta; voltac a.volta"), "error[limit]");
}

Test(files, imports_are_relative_to_their_importer_and_loaded_once) {
    drive(0, "mkdir -p show/lib && ln -s lib show/link");
    save("show/lib/level.volta", "level = control 1\n");
    save("show/lib/ink.volta", "import \"level.volta\" as l\nink = vis.rgb l.level 0 0\n");
    save("show/a.volta", "import \"lib/ink.volta\" as i\nimport \"link/../link/level.volta\" as l\n"
                         "screen = i.ink + vis.rgb 0 0 l.level\n");
    drive(0, RENDER "show/a.volta -o a.png");
    cr_expect_eq(pixel_at("a.png", 8, 4, 0, 0), 0xFFFF00FF);
    cr_expect_eq(json_array_size(at(drive_json(0, "voltac show/a.volta --dump-field-graph --json"), "controls")), 1);
    expect_err(drive(1, "rm show/lib/ink.volta; voltac show/a.volta"), "show/a.volta:1:");
}

Test(files, a_dash_is_standard_input_or_output) {
    save("a.volta", "screen = vis.grey vis.ramp\n");
    drive(0, RENDER "a.volta -o deep/er && " RENDER "- -o - <a.volta | cmp - deep/er/tick-0000.png");
}

Test(files, a_failed_write_gives_3_and_keeps_the_old_file) {
    save("a.volta", "screen = vis.grey (vis.noise { scale = 40 })\n");
    save("a.png", "old");
    expect_err(drive(3, WITH_FILE_LIMIT(1) "voltac render a.volta --backend ref --size 99x99 -o a.png"),
               "error[write]");
    cr_expect_str_eq(load("a.png").bytes, "old");
    cr_expect_str_eq(drive(0, "ls -A | grep -vxE '.out|.err|.counts'").out, "a.png\na.volta\n");
    expect_err(drive(3, RENDER "a.volta -o a.png/frames"), "Not a directory");
    expect_err(drive(3, "voltac a.volta --dump-field-graph >/dev/full"), "No space");
    expect_err(drive(3, "voltac a.volta --json >/dev/full"), "standard output");
    cr_expect_str_eq(drive(0, "{ " RENDER "a.volta --ticks 0-99999 -o -; echo $? >&2; } | true").err, "3\n");
}

Test(files, replacing_a_file_keeps_its_link_and_its_mode) {
    save("a.volta", "screen = #f00\n");
    drive(0, "echo old >real && chmod 600 real && ln -s real a.png && " RENDER "a.volta -o a.png && test -L a.png");
    cr_expect_eq(pixel_at("real", 8, 4, 0, 0), 0xFFFF0000);
    cr_expect_str_eq(drive(0, "stat -c %%a real").out, "600\n");
}

Test(files, a_link_to_nothing_is_followed) {
    save("a.volta", "screen = #f00\n");
    drive(0, "mkdir d && ln -s d/hop a.png && ln -s real d/hop && " RENDER "a.volta -o a.png && test -L a.png");
    cr_expect_eq(pixel_at("d/real", 8, 4, 0, 0), 0xFFFF0000);
    expect_err(drive(3, "ln -s loop.png loop.png; " RENDER "a.volta -o loop.png"), "symbolic links");
}

Test(files, no_source_is_overwritten) {
    save("inks.volta", "red = #f00\n");
    save("a.volta", "import \"inks.volta\"\nscreen = red\n");
    expect_err(drive(2, "voltac a.volta --emit bytecode -o inks.volta"), "will not write");
    expect_err(drive(2, "voltac diff --junit inks.volta a.volta"), "will not write");
    cr_expect_str_eq(load("inks.volta").bytes, "red = #f00\n");
}

Test(files, nothing_that_a_program_reads_is_overwritten) {
    save("a.volta", "screen = vis.image \"pic.png\"\n");
    save("map.csv", "0,0\n1,1\n");
    drive(0, "echo 'screen = #f00' | " RENDER "- -o pic.png && cp pic.png before");
    expect_err(drive(2, RENDER "a.volta --size 2x2 -o ./pic.png"), "will not write");
    expect_err(drive(2, "voltac diff a.volta --junit pic.png"), "will not write");
    expect_err(drive(2, "voltac a.volta --map map.csv --emit bytecode -o map.csv"), "will not write");
    drive(0, "cmp pic.png before");
}

Test(files, a_folder_may_have_a_dot_in_its_name) {
    save("a.volta", "screen = #f00\n");
    drive(0,
          RENDER "a.volta -o take.2 && voltac a.volta --emit wgsl -o a.wgsl/ && voltac a.volta --emit wgsl -o a.wgsl");
    drive(0, "test -f take.2/manifest.json && test -f a.wgsl/plan.json");
}

Test(files, data_on_a_stream_comes_alone) {
    save("a.volta", "screen = vis.ramp\n");
    drive(0, "voltac a.volta --emit bytecode -o a.vbc && voltac a.volta --emit bytecode -o /dev/stdout | cmp - a.vbc");
    cr_expect(!strncmp(drive(0, "voltac diff a.volta --backend vm --size 8x4 --junit -").out, "<?xml", 5));
    cr_expect_str_eq(drive(0, "voltac a.volta --emit bytecode -o a.vbc --depfile -").out, "a.vbc: a.volta\n");
    drive(0,
          "for to in a.png -; do voltac check a.volta --size 8x4 --allow motionless --sheet $to >b; done; cmp a.png b");
    cr_expect_eq(json_array_size(at(drive_json(0, RENDER "a.volta --ticks 0-2 -o /dev/null --json"), "frames")), 3);
}

Test(files, a_source_means_the_same_however_it_was_saved) {
    static const char *const savers[] = {"sed 's/$/\\r/'",     "tr '\\n' '\\r'", "sed '1s/^/\uFEFF/'",
                                         "sed 's/ /\u00A0/g'", "tr ' ' '\\t'",   "head -c -1"};
    save("ink", "-- Crème.\nink k =\n  vis.rgb k 0.5 0\n");
    save("show", "import \"ink.volta\"\nscreen = vis.ramp\n  |> ink\n");
    drive(0, "cp ink ink.volta && " RENDER "show -o plain.png");
    for (size_t i = 0; i < COUNT_OF(savers); i++)
        drive(0, "%s <ink >ink.volta && %s <show | " RENDER "- -o - | cmp - plain.png", savers[i], savers[i]);
}

Test(files, an_unfinished_render_says_so_in_its_manifest) {
    save("a.volta", "screen = #f00\n");
    drive(0, RENDER "a.volta -o out && mkdir out/tick-0001.png");
    drive(3, RENDER "a.volta -o out --ticks 0-2");
    cr_expect(json_is_false(at(drive_json(0, "cat out/manifest.json"), "complete")));
}

Test(files, a_screenshot_may_go_into_the_folder_that_is_playing) {
    drive(0, "mkdir set && cd set && echo 'screen = #f00' >a.volta && printf 'tick 1\\nsave o.png\\n' >s &&\n"
             "voltac play . --size 8x8 --script s && test -s o.png");
}
