// diff with frames from files: that it can fail, and what it then says.
#include "tests/cli/drive.h"

static void start_with_golden_frames(void) {
    drive_start();
    save("a.volta", "screen = vis.rgb vis.ramp (vis.rampY * vis.rampY) (vis.noise { scale = 3 })\n");
    drive(0, "voltac render a.volta --backend ref --size 32x24 --ticks 0-2 -o gold");
}

TestSuite(diff, .init = start_with_golden_frames, .fini = drive_end);

#define AGAINST_GOLD " --backend ref --size 32x24 --ticks 0-2 --golden gold"

// b.volta shows `image`, in which `a` is the golden picture.
static void save_variant(const char *image) {
    drive(0, "sed 's/^screen/a/' a.volta >b.volta; echo 'screen = %s' >>b.volta", image);
}

Test(diff, passes_the_same_picture) {
    json_t *document = drive_json(0, "voltac diff a.volta --json" AGAINST_GOLD);
    cr_expect_eq(json_array_size(at(document, "results")), 3);
    expect_keys(at(document, "results.2"), "file backend adapter tick max mean outliers pass");
    cr_expect(json_is_true(at(document, "results.2.pass")) && number_at(document, "results.2.max") == 0);
    expect_out(drive(0, "voltac diff a.volta --size 32x24 --ticks 0-2 --candidate gold"), "candidate pass");
}

Test(diff, says_how_a_picture_is_wrong) {
    static const char *const cases[][2] = {
        {"vis.warp a (\\p -> (p.x, -p.y))", "flipped top to bottom"},
        {"vis.translate a (2 * vis.pixelSize.x, 0)", "shifted 2 pixels right"},
        {"vis.rgb (vis.blue a) (vis.green a) (vis.red a)", "red and blue channels swapped"},
        {"if vis.tick < 2 then a else vis.gain a 0.8", "first at tick 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save_variant(cases[i][0]);
        expect_err(drive(4, "voltac diff b.volta" AGAINST_GOLD), cases[i][1]);
    }
}

Test(diff, the_flags_move_the_gate) {
    save_variant("if vis.column == 5 && vis.row == 7 then #fff else a");
    drive(0, "voltac diff b.volta" AGAINST_GOLD);
    expect_err(drive(4, "voltac diff b.volta --strict -o why" AGAINST_GOLD), "at column 5 and row 7");
    cr_expect_eq(pixel_at("why/ref-tick-0000.png", 96, 24, 32 + 5, 7), 0xFFFFFFFF);
    drive(0, "voltac diff b.volta --strict --max 255" AGAINST_GOLD);
    drive(4, "voltac diff b.volta --max 255 --mean 0.01" AGAINST_GOLD);
    drive(4, "voltac diff b.volta --outliers 0.1%%" AGAINST_GOLD);
    drive(0, "voltac diff b.volta --outliers 0.2%%" AGAINST_GOLD);
    drive(0, "voltac diff b.volta --outliers 1" AGAINST_GOLD);
}

Test(diff, a_program_that_stores_planes_gets_the_wider_limit) {
    expect_out(drive(0, "voltac diff a.volta" AGAINST_GOLD), "limit 2");
    save_variant("vis.feedback \"f\" (\\prev -> a |> vis.over prev)");
    expect_out(drive(0, "voltac diff b.volta" AGAINST_GOLD), "limit 8");
}

Test(diff, warns_of_a_flat_frame) {
    save("b.volta", "screen = #123\n");
    drive(0, "voltac render b.volta --backend ref --size 32x24 --ticks 0-2 -o gold");
    expect_err(drive(0, "voltac diff b.volta" AGAINST_GOLD), "warning[flat]");
}

Test(diff, names_a_golden_frame_that_is_missing_damaged_or_of_another_size) {
    expect_err(drive(4, "voltac diff a.volta" AGAINST_GOLD " --size 16x16"), "--size 32x24");
    expect_err(drive(1, "voltac diff a.volta" AGAINST_GOLD " --ticks 3"), "gold/tick-0003.png");
    expect_err(drive(1, "truncate -s 100 gold/tick-0001.png; voltac diff a.volta" AGAINST_GOLD), "gold/tick-0001.png");
}

Test(diff, reports_each_file_to_junit) {
    save_variant("vis.gain a 0.5");
    save("<c&>.volta", "screen = nothing\n");
    drive(0, "mkdir all && cp -r gold all/a && cp -r gold all/b");
    drive(1, "voltac diff a.volta b.volta '<c&>.volta' --junit report.xml" AGAINST_GOLD " --golden all");
    outcome report = drive(0, "cat report.xml");
    expect_out(report, "tests=\"3\" failures=\"1\" errors=\"1\"");
    expect_out(report, "<testcase classname=\"a.volta\" name=\"ref\"/>");
    expect_out(report, "classname=\"&#60;c&#38;&#62;.volta\"");
}
