// What `voltac fmt` does to files.
#include "tests/cli/drive.h"

DRIVE_SUITE(fmt);

#define UNTIDY "screen=vis.grey(0.5*vis.ramp)"
#define TIDY "screen = vis.grey (0.5 * vis.ramp)\n"

static void expect_holds(const char *path, const char *content) { cr_expect_str_eq(load(path).bytes, content); }

Test(fmt, a_folder_is_formatted_past_a_file_that_does_not_parse) {
    drive(0, "mkdir -p d/inner d/.hidden d/node_modules elsewhere && ln -s ../elsewhere d/out && ln -s . d/loop");
    const char *const untouched[] = {"d/.hidden/a.volta", "d/node_modules/a.volta", "elsewhere/a.volta", "d/a.txt"};
    for (size_t i = 0; i < COUNT_OF(untouched); i++)
        save(untouched[i], UNTIDY);
    save("d/broken.volta", "a=(1 +");
    save("d/inner/z.volta", UNTIDY);
    const outcome result = drive(1, "voltac fmt d");
    cr_expect_str_eq(result.out, "d/inner/z.volta\n");
    expect_err(result, "d/broken.volta:1:");
    expect_holds("d/broken.volta", "a=(1 +");
    expect_holds("d/inner/z.volta", TIDY);
    for (size_t i = 0; i < COUNT_OF(untouched); i++)
        expect_holds(untouched[i], UNTIDY);
}

Test(fmt, permissions_and_links_stay_and_a_tidy_file_is_not_touched) {
    save("a.volta", UNTIDY);
    drive(0, "chmod 640 a.volta && ln -s a.volta link.volta && voltac fmt link.volta && test -L link.volta");
    expect_holds("a.volta", TIDY);
    const outcome before = drive(0, "stat -c '%%a %%i %%z' a.volta");
    expect_out(before, "640 ");
    cr_expect_str_eq(drive(0, "voltac fmt a.volta && stat -c '%%a %%i %%z' a.volta").out, before.out);
    cr_expect_str_eq(drive(0, "ls -A | grep volta").out, "a.volta\nlink.volta\n");
}

Test(fmt, a_failed_write_loses_nothing) {
    save("a.volta", UNTIDY);
    expect_out(
        drive(3, "(" WITH_FILE_LIMIT(0) "voltac fmt a.volta 2>&1; echo \"status $?\") | grep -B9 'status 3' && exit 3"),
        "cannot write 'a.volta'");
    expect_holds("a.volta", UNTIDY);
    cr_expect_str_eq(drive(0, "ls -A | grep volta").out, "a.volta\n");
}

Test(fmt, check_lists_and_writes_nothing) {
    save("a.volta", UNTIDY);
    save("b.volta", TIDY);
    cr_expect_str_eq(drive(4, "voltac fmt --check a.volta b.volta").out, "a.volta\n");
    cr_expect_str_eq(string_at(drive_json(4, "voltac fmt --check --json a.volta b.volta"), "changed.0"), "a.volta");
    cr_expect_str_eq(drive(4, "voltac fmt --check - <a.volta").out, "<stdin>\n");
    cr_expect_str_empty(drive(0, "voltac fmt --check b.volta").out);
    expect_holds("a.volta", UNTIDY);
}

Test(fmt, a_filter) {
    save("a.volta", UNTIDY);
    cr_expect_str_eq(drive(0, "voltac fmt - <a.volta").out, TIDY);
    cr_expect_str_empty(drive(1, "echo 'a = (' | voltac fmt -").out);
    expect_err(drive(2, "voltac fmt - --json <a.volta >&2"), "cannot share");
    expect_err(drive(2, "voltac fmt - a.volta </dev/null"), "other files");
    expect_holds("a.volta", UNTIDY);
}

Test(fmt, mistakes) {
    expect_err(drive(2, "voltac fmt"), "needs a file");
    expect_err(drive(1, "voltac fmt missing.volta"), "cannot read 'missing.volta'");
    expect_err(drive(1, "printf '\\377\\376a\\0' >wide.volta && voltac fmt wide.volta"), "UTF-16");
}

Test(fmt, images_and_golden_frames_still_match) {
    save("a.volta", UNTIDY " -- A ramp. \r\n\r\n\r\n");
    drive(0, "voltac a.volta --size 8x8 --emit bytecode -o a.vbc && voltac render a.volta --size 8x8 -o golden");
    drive(0, "voltac fmt a.volta && voltac a.volta --size 8x8 --emit bytecode -o b.vbc && cmp a.vbc b.vbc");
    cr_expect_str_empty(drive(0, "voltac diff a.vbc --source a.volta --ticks 0").err);
    drive(0, "voltac diff a.volta --size 8x8 --backend cpu --ticks 0 --golden golden");
}

static const char *hash_of(const char *declarations) {
    save("a.volta", text_format(&test_memory, "f = 1\nb = 2\n%s\nscreen = #fff", declarations));
    return string_at(drive_json(0, "voltac render a.volta --size 1x1 -o /dev/null --json"), "sourceHash");
}

Test(fmt, the_hash_keeps_the_spaces_that_carry_meaning) {
    cr_expect_str_neq(hash_of("g x y = 1"), hash_of("g xy = 1"));
    cr_expect_str_neq(hash_of("g h = h 1 .5"), hash_of("g h = h 1.5"));
    cr_expect_str_neq(hash_of("g k h = h\nk c = 1"), hash_of("g k h = h k\nc = 1"));
    cr_expect_str_neq(hash_of("s = \"a \\\" +\""), hash_of("s = \"a \\\"+\""));
    cr_expect_str_neq(hash_of("s = f - -b"), hash_of("s = f --b"));
}
