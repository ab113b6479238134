// Each controller's own settings, DMX fixtures, and going dark.
#include "tests/cli/drive.h"
#include "tests/live/receiver.h"

#include <string.h>

enum { DDP = 10, ARTNET = 18, SACN = 126 }; // Where each protocol's samples start.

static receiver node;

static void start(void) {
    drive_start();
    node = receiver_open();
    save("a.volta", "screen = vis.output [vis.rgb (vis.index % 256 / 255) 0.2 1] { width = 300, height = 1 }\n");
    save("head.volta", "aim = control 0.31\n"
                       "pan = aim + vis.index / 8\n"
                       "tilt = vis.integrate 12\n"
                       "open = vis.index == 1\n"
                       "screen = vis.output [vis.rgb 1 0.4 0.2] { width = 2, height = 1 }\n");
    save("one", "tick 1\n");
}

TestSuite(controllers, .init = start, .fini = drive_end);

// Each @ in the arguments stands for the node's address.
static outcome stream(int status, const char *arguments) {
    text command = {.memory = &test_memory};
    for (; *arguments; arguments++)
        if (*arguments == '@')
            text_printf(&command, "127.0.0.1:%u", node.port);
        else
            text_append(&command, arguments, 1);
    receiver_drain(&node);
    return drive(status, "voltac stream --dither none --script one %s", text_string(&command));
}

static datagram next_frame(void) {
    datagram got = receiver_next(&node, 0);
    return got.length == 14 && got.bytes[9] == 0x52 ? receiver_next(&node, 0) : got; // Skips an ArtSync.
}

static void expect_samples(size_t start, const char *wanted) {
    const datagram got = next_frame();
    text found = {.memory = &test_memory};
    for (size_t i = start; i < got.length; i++)
        text_printf(&found, "%s%u", i > start ? " " : "", got.bytes[i]);
    cr_expect_str_eq(text_string(&found), wanted, "%s, not %s", text_string(&found), wanted);
}

Test(controllers, each_has_its_own_settings_and_the_flags_are_defaults) {
    stream(
        0,
        "a.volta --channels bg --brightness 40% --to 'ddp://@?channels=grbw&brightness=1#100-100' --to ddp://@#100-100 "
        "--to 'ddp://@?channels=rgb&balance=1,1,50%#299-300' --to 'ddp://@/?gamma=1&brightness=100%#0-0'");
    expect_samples(DDP, "0 49 204 51");
    expect_samples(DDP, "102 20");
    expect_samples(DDP, "17 20 51 0 0 0");
    expect_samples(DDP, "255 124");
}

static double next_milliamps(unsigned lights) {
    double drawn = lights;
    for (unsigned taken = 0; taken < 3 * lights;) {
        const datagram got = next_frame();
        cr_assert_gt(got.length, DDP);
        for (size_t i = DDP; i < got.length; i++, taken++)
            drawn += got.bytes[i] * 20.0 / 255;
    }
    return drawn;
}

Test(controllers, each_keeps_to_its_own_current_and_all_to_the_overall_one) {
    save("white.volta", "screen = vis.output [#fff] { width = 100, height = 50 }\n");
    stream(0, "white.volta --to 'ddp://@?amps=100#0-4199' --to ddp://@#4200-4299");
    const double limited = next_milliamps(4200), full = next_milliamps(100);
    cr_expect(limited <= 100000 && limited > 97000 && full == 6100, "%g and %g", limited, full);
    stream(0, "white.volta --max-amps 4 --to 'ddp://@?amps=2#0-99' --to ddp://@#100-199");
    const double first = next_milliamps(100), second = next_milliamps(100);
    cr_expect(first + second <= 4000 && first + second > 3850 && second > 2.5 * first, "%g and %g", first, second);
}

#define HEAD "'artnet://@?fixture=pan,tilt,pan.fine,7,open,r,w&address=3'"

Test(controllers, a_fixture_gets_the_programs_numbers_uncorrected_and_goes_dark_where_it_stands) {
    save("one", "tick 1\nset aim=0.61\ntick 1\n");
    stream(0, "head.volta --brightness 40% --to " HEAD);
    expect_samples(ARTNET, "0 0 79 0 92 7 0 82 20 111 0 92 7 255 82 20");
    expect_samples(ARTNET, "0 0 156 51 40 7 0 82 20 188 51 40 7 255 82 20");
    expect_samples(ARTNET, "0 0 156 51 40 0 0 0 0 188 51 40 0 0 0 0");
}

Test(controllers, a_fixture_follows_edits_the_fader_and_the_wire) {
    save("edit.volta", "tilt = vis.integrate 12\nscreen = vis.output [#fff] { width = 1, height = 1 }\n");
    save("later.volta", "tilt = vis.integrate 24\nscreen = vis.output [#fff] { width = 1, height = 1 }\n");
    save("one", "tick 2\nedit later.volta\ntick 1\n");
    stream(0, "edit.volta --to 'ddp://@?fixture=tilt'");
    expect_samples(DDP, "0");
    expect_samples(DDP, "51");
    expect_samples(DDP, "153");

    save("one", "tick 1\n");
    save("left.volta", "pan = vis.column / 255\nscreen = #fff\n");
    save("right.volta", "pan = 0.8\nscreen = #fff\n");
    stream(0, "left.volta --size 2x2 --map serpentine --to 'ddp://@?fixture=pan'");
    expect_samples(DDP, "0 1 1 0");
    stream(0, "left.volta right.volta --size 1x1 --set fader=0.25 --to 'ddp://@?fixture=pan'");
    expect_samples(DDP, "51");
}

Test(controllers, fixtures_share_a_universe_and_none_is_split) {
    stream(0, "a.volta --to 'sacn://@?fixture=g,g.fine,9&address=5#0-0' --to 'sacn://@?channels=br#7-7'");
    expect_samples(SACN, "255 7 0 0 51 51 9");
    stream(0, "a.volta --to 'sacn://@?address=508#1-2'");
    expect_samples(SACN + 506, "0 1 51 255");
    expect_samples(SACN, "2 51 255");
    expect_err(stream(0, "a.volta --to sacn://@#0-1 --to 'sacn://@?address=6#0-0'"), "overwrites channels");
}

Test(controllers, a_wrong_setting_is_refused) {
    const char *const cases[][2] = {{"ddp://@?", "NAME=VALUE"},
                                    {"ddp://@?amp=4", "only the settings"},
                                    {"ddp://@?amps=nan", "amps as a number"},
                                    {"ddp://@?brightness=50", "from 0 to 1"},
                                    {"ddp://@?channels=rgg", "an order of"},
                                    {"ddp://@?channels=rgb&fixture=r", "only one of"},
                                    {"ddp://@?balance=1,1", "three or four"},
                                    {"ddp://@?address=2", "only for artnet"},
                                    {"ddp://@#0-1?amps=1", "at the end"},
                                    {"wled://@?channels=grb", "order itself"},
                                    {"sacn://@?fixture=r,256", "up to 255"},
                                    {"sacn://@?fixture=r,,g", "up to 255"},
                                    {"sacn://@?fixture=pan.fine", "for each NAME.fine"},
                                    {"sacn://@?fixture=r,g&address=512", "leaves room"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_err(stream(2, text_format(&test_memory, "a.volta --to '%s'", cases[i][0])), cases[i][1]);
    expect_err(stream(1, "head.volta --to 'ddp://@?fixture=pan,zoom'"), "channel 'zoom'");
    save("b.volta", "screen = #fff\npan = #f00\n");
    expect_err(stream(1, "b.volta --size 1x1 --to 'ddp://@?fixture=pan'"), "b.volta:2:");
    drive(0, "voltac head.volta --emit bytecode -o head.vbc");
    expect_err(stream(2, "head.vbc --to " HEAD), "needs a source");
}

Test(controllers, each_signal_leaves_each_protocol_dark) {
    const char *const signals[] = {"INT", "TERM", "HUP"}, *const protocols[] = {"ddp", "artnet", "sacn"};
    const size_t starts[] = {DDP, ARTNET, SACN};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        drive(0,
              "(env --default-signal=HUP voltac stream a.volta --to %s://127.0.0.1:%u#0-1 --fps 10 --duration 60 & "
              "echo $! >pid; wait; "
              "touch done) >/dev/null 2>&1 &",
              protocols[i], node.port);
        cr_assert_eq(receiver_next(&node, 30000).bytes[starts[i] + 2], 255);
        drive(0, "kill -%s $(cat pid); until [ -e done ]; do sleep 0.05; done; rm done", signals[i]);
        unsigned dark = 0;
        for (datagram got; (got = next_frame()).length;) {
            const bool terminates = starts[i] == SACN && got.bytes[112];
            dark = memcmp(got.bytes + starts[i], (uint8_t[6]){0}, 6) ? 0 : dark + !terminates;
        }
        cr_expect_eq(dark, 3, "%s", signals[i]);
    }
}
