// What a controller receives.
#include "tests/cli/drive.h"
#include "tests/live/receiver.h"

#include <string.h>

static receiver controller;

// Light i has the linear codes i % 256, 51 and 255.
static void start(void) {
    drive_start();
    controller = receiver_open();
    save("a.volta", "screen = vis.output [vis.rgb (vis.index % 256 / 255) 0.2 1] { width = 300, height = 1 }\n");
    save("one", "tick 1\n");
    save("two", "tick 2\n");
}

TestSuite(stream, .init = start, .fini = drive_end);

static datagram next(size_t length) {
    datagram got = receiver_next(&controller, 0);
    cr_assert_eq(got.length, length, "a packet of %zu bytes, not %zu", got.length, length);
    return got;
}

static void expect_lights(const uint8_t *samples, unsigned first, unsigned count) {
    for (unsigned i = first; i < first + count; i++, samples += 3)
        cr_assert_arr_eq(samples, ((uint8_t[]){i % 256, 51, 255}), 3, "light %u is %u %u %u", i, samples[0], samples[1],
                         samples[2]);
}

#define EXPECT_BYTES(at, ...) cr_expect_arr_eq(at, ((uint8_t[]){__VA_ARGS__}), sizeof((uint8_t[]){__VA_ARGS__}))

Test(stream, ddp_splits_a_frame_and_pushes_its_last_packet) {
    drive(0, "voltac stream a.volta --size 600x1 --to ddp://127.0.0.1:%u --dither none --script two", controller.port);
    datagram first = next(1450), second = next(370);
    EXPECT_BYTES(first.bytes, 0x40, 1, 0x0B, 1, 0, 0, 0, 0, 0x05, 0xA0);
    EXPECT_BYTES(second.bytes, 0x41, 2, 0x0B, 1, 0, 0, 0x05, 0xA0, 0x01, 0x68);
    expect_lights(first.bytes + 10, 0, 480);
    expect_lights(second.bytes + 10, 480, 120);
    cr_expect_eq(next(1450).bytes[1], 3);
}

Test(stream, lights_that_the_picture_loses_are_sent_black) {
    save("shrink", "tick 1\nsize 4x1\ntick 1\n");
    for (int has_settings = 0; has_settings < 2; has_settings++) {
        drive(0, "voltac stream a.volta --size 10x1 --to 'ddp://127.0.0.1:%u%s' --dither none --script shrink",
              controller.port, has_settings ? "?brightness=1" : "");
        expect_lights(next(40).bytes + 10, 0, 10);
        const datagram smaller = next(40);
        expect_lights(smaller.bytes + 10, 0, 4);
        cr_expect_arr_eq(smaller.bytes + 22, (uint8_t[18]){0}, 18);
        receiver_drain(&controller);
    }
}

Test(stream, a_mixed_show_grows_with_its_map) {
    save("ring.volta", "layout = vis.layout [vis.lightRing 4]\n");
    drive(0,
          "voltac stream a.volta --mixer fade --map ring.volta --to ddp://127.0.0.1:%u --duration 60 >log 2>&1 & echo "
          "$! >pid",
          controller.port);
    cr_expect_eq(receiver_next(&controller, 30000).length, 10 + 3 * 4);
    save("ring.volta", "layout = vis.layout [vis.lightRing 8]\n");
    size_t length = 10 + 3 * 4;
    while (length == 10 + 3 * 4)
        length = receiver_next(&controller, 30000).length;
    cr_expect_eq(length, 10 + 3 * 8);
    drive(0, "kill $(cat pid)");
}

Test(stream, rgbw_has_its_own_type_and_the_shared_light) {
    drive(0, "voltac stream a.volta --channels grbw --to 'DDP://127.0.0.1:%u/#100-100' --dither none --script one",
          controller.port);
    EXPECT_BYTES(next(14).bytes, 0x41, 1, 0x1B, 1, 0, 0, 0, 0, 0, 4, 0, 49, 204, 51);
}

Test(stream, art_net_fills_universes_with_whole_lights_and_then_syncs) {
    drive(0, "voltac stream a.volta --to artnet://127.0.0.1:%u --universe 255 --dither none --script two",
          controller.port);
    for (uint8_t frame = 1; frame <= 2; frame++) {
        datagram first = next(18 + 510), second = next(18 + 390);
        EXPECT_BYTES(first.bytes, 'A', 'r', 't', '-', 'N', 'e', 't', 0, 0x00, 0x50, 0, 14, frame, 0, 255, 0, 0x01,
                     0xFE);
        EXPECT_BYTES(second.bytes + 12, frame, 0, 0, 1, 0x01, 0x86);
        expect_lights(first.bytes + 18, 0, 170);
        expect_lights(second.bytes + 18, 170, 130);
        EXPECT_BYTES(next(14).bytes + 8, 0x00, 0x52, 0, 14, 0, 0);
    }
    receiver_drain(&controller);
    drive(0, "voltac stream a.volta --to artnet://127.0.0.1:%u/7#0-0 --script one", controller.port);
    EXPECT_BYTES(next(22).bytes + 14, 7, 0, 0, 4);
}

Test(stream, sacn_numbers_each_universe_and_goes_dark_and_terminates_three_times) {
    drive(0, "voltac stream a.volta --to sacn://127.0.0.1:%u --dither none --script two", controller.port);
    for (uint8_t frame = 0; frame < 8; frame++) {
        datagram first = next(126 + 510), second = next(126 + 390);
        EXPECT_BYTES(first.bytes + 111, frame, frame < 5 ? 0 : 0x40, 0, 1);
        EXPECT_BYTES(second.bytes + 111, frame, frame < 5 ? 0 : 0x40, 0, 2);
        EXPECT_BYTES(first.bytes + 123, 0x01, 0xFF, 0);
        expect_lights(first.bytes + 126, 0, frame < 2 ? 170 : 0);
        expect_lights(second.bytes + 126, 170, frame < 2 ? 130 : 0);
    }
    next(0);
}

static const char *dissect(const char *scheme, unsigned port) {
    drive(0, "voltac stream a.volta --to %s://127.0.0.1:%u --script one", scheme, controller.port);
    text dump = {.memory = &test_memory};
    for (datagram got; (got = receiver_next(&controller, 0)).length;)
        for (size_t i = 0; i < got.length; i++)
            text_printf(&dump, "%06zx %02x\n", i, got.bytes[i]);
    save("dump.txt", text_string(&dump));
    const char *decoded = drive(0,
                                "text2pcap -q -u %u,%u dump.txt dump.pcap && tshark -V -r dump.pcap --enable-heuristic "
                                "acn -o acn.dmx_enable:TRUE",
                                port, port)
                              .out;
    cr_expect(!strstr(decoded, "Malformed") && !strstr(decoded, "Expert Info") && !strstr(decoded, "Excess"), "%s",
              decoded);
    return decoded;
}

Test(stream, tshark_decodes_art_net_and_sacn) {
    need_tools("tshark text2pcap");
    const char *const artnet[] = {"ArtDMX", "Universe: 1", "Length: 510", "Length: 390", "ArtSync"};
    const char *const sacn[] = {"Source: Volta", "Universe: 2", "Count: 511", "Count: 391", "Stream Terminated: True"};
    outcome first = {"tshark", 0, dissect("artnet", 6454), ""}, second = {"tshark", 0, dissect("sacn", 5568), ""};
    for (size_t i = 0; i < 5; i++) {
        expect_out(first, artnet[i]);
        expect_out(second, sacn[i]);
    }
}

static datagram corrected(const char *flags) {
    receiver_drain(&controller);
    drive(0, "voltac stream a.volta --to ddp://127.0.0.1:%u#0-0 --dither none --script one %s", controller.port, flags);
    return next(13);
}

Test(stream, the_flags_correct_the_bytes) {
    EXPECT_BYTES(corrected("--brightness 40%").bytes + 10, 0, 20, 102);
    EXPECT_BYTES(corrected("--gamma 1").bytes + 10, 0, 124, 255);
    EXPECT_BYTES(corrected("--channels bgr").bytes + 10, 255, 51, 0);
    // One light would draw 1 + 4 + 20 mA.
    datagram limited = corrected("--size 1x1 --max-amps 0.013");
    cr_expect(limited.bytes[12] >= 124 && (limited.bytes[11] + limited.bytes[12]) * 20 <= 12 * 255);
}

Test(stream, dither_averages_to_the_level) {
    save("dim.volta", "screen = vis.grey (0.25 / 255)\n");
    save("many", "tick 64\n");
    drive(0, "voltac stream dim.volta --size 1x1 --to ddp://127.0.0.1:%u --script many", controller.port);
    unsigned sum = 0;
    for (int frame = 0; frame < 64; frame++)
        sum += next(13).bytes[10];
    cr_expect_eq(sum, 16);
}

Test(stream, an_image_streams_as_its_source_does) {
    drive(0,
          "voltac a.volta --emit bytecode -o a.vbc && voltac stream a.vbc --to ddp://127.0.0.1:%u --dither none "
          "--script one",
          controller.port);
    expect_lights(next(910).bytes + 10, 0, 300);
}

Test(stream, a_serpentine_runs_back_along_every_other_row) {
    save("column.volta", "screen = vis.rgb (vis.column / 255) 0 0\n");
    drive(0, "voltac stream column.volta --size 3x2 --map serpentine --channels r --to ddp://127.0.0.1:%u --script one",
          controller.port);
    EXPECT_BYTES(next(16).bytes + 10, 0, 1, 2, 2, 1, 0);
}

Test(stream, lights_that_a_ledmap_leaves_out_stay_dark) {
    save("white.volta", "screen = #fff\n");
    save("gaps.json",
         "{\"width\": 6, \"height\": 4, \"map\": [0,1,2,3,4,5, 12,11,10,9,8,7, 14,15,16,17,18,19, 26,25,24,23,22,21]}");
    drive(
        0,
        "voltac stream white.volta --map gaps.json --to ddp://127.0.0.1:%u --to ddp://127.0.0.1:%u#26-27 --script one",
        controller.port, controller.port);
    datagram got = next(10 + 3 * 27);
    for (unsigned i = 0; i < 3 * 27; i++)
        cr_expect_eq(got.bytes[10 + i], i / 3 % 7 == 6 ? 0 : 255, "light %u", i / 3);
    EXPECT_BYTES(next(16).bytes + 10, 255, 255, 255, 0, 0, 0);
}

Test(stream, the_last_lights_of_the_largest_map_are_sent_and_previewed) {
    save("wall.xmodel", "<matrixmodel parm1='512' parm2='512' StartSide='T'/>");
    save("b.volta", "screen = vis.rgb (vis.column % 256 / 255) (vis.row % 256 / 255) 1\n");
    save("shot", "tick 1\nscreenshot a.png\n");
    drive(0,
          "voltac stream b.volta --map wall.xmodel --size 512x512 --dither none --script shot "
          "--to ddp://127.0.0.1:%u#262142-262143",
          controller.port);
    EXPECT_BYTES(next(16).bytes + 10, 254, 255, 255, 255, 255, 255);
    cr_expect_eq(pixel_at("a.png", 960, 720, 817, 697), 0xFFFFFFFF);
}

Test(stream, the_preview_shows_what_the_wire_carries) {
    save("shot", "tick 1\nscreenshot a.png\n");
    save("b.volta", "screen = vis.rgb vis.column 0.4 0\n");
    drive(0,
          "voltac stream b.volta --size 2x1 --channels grb --brightness 0.2 --dither none --to ddp://127.0.0.1:%u "
          "--script shot",
          controller.port);
    EXPECT_BYTES(next(16).bytes + 10, 20, 0, 0, 20, 51, 0);
    cr_expect_eq(pixel_at("a.png", 960, 720, 250, 360), 0xFF064F06); // 20 and 51 of 255 are 0x4F and 0x7C in sRGB.
    cr_expect_eq(pixel_at("a.png", 960, 720, 710, 360), 0xFF7C4F06);
}

Test(stream, lights_with_depth_turn) {
    save("shots", "tick 1\nscreenshot 0.png\ntick 120\nscreenshot 1.png\n");
    drive(0, "voltac play a.volta --size 4x4x4 --dither none --script shots && ! cmp 0.png 1.png");
    drive(0, "voltac play a.volta --size 4x4 --dither none --script shots && cmp 0.png 1.png");
}

Test(stream, a_controller_that_is_away_is_reported_once_and_stops_no_other) {
    outcome result =
        drive(0, "voltac stream a.volta --to ddp://127.0.0.1:%u --to ddp://127.0.0.1:%u#0-0 --duration 0.5 --fps 20",
              receiver_closed_port(), controller.port);
    expect_err(result, "warning[unreachable]");
    cr_expect_null(strstr(strstr(result.err, "unreachable") + 1, "unreachable"));
    next(13);
    next(13);
}

Test(stream, a_wrong_command_line_is_refused) {
    const char *const cases[][2] = {{"", "nothing without --to"},
                                    {"--to 127.0.0.1", "starts with ddp://"},
                                    {"--to ddp://", "a host"},
                                    {"--to ddp://127.0.0.1:0", "a port"},
                                    {"--to ddp://127.0.0.1#5-2", "a rising range"},
                                    {"--to sacn://127.0.0.1/0", "a universe from 1"},
                                    {"--to sacn://127.0.0.1 --universe 0", "from 1 to 63999"},
                                    {"--to ddp://127.0.0.1 --brightness 128", "from 0 to 1"},
                                    {"--to ddp://127.0.0.1 --backend gl", "drawn by the VM"},
                                    {"--to ddp://127.0.0.1 --osc nine", "PORT or ADDRESS:PORT"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_err(drive(2, "voltac stream a.volta %s", cases[i][0]), cases[i][1]);
}

Test(stream, discovery_lists_the_nodes_that_answer) {
    drive(0,
          "(voltac stream --discover --to artnet://127.0.0.1:%u --duration 2 --json >nodes.json; touch done) "
          ">/dev/null 2>&1 &",
          controller.port);
    datagram poll = receiver_next(&controller, 20000);
    EXPECT_BYTES(poll.bytes + 8, 0x00, 0x20, 0, 14);
    uint8_t reply[239] = {'A', 'r', 't', '-',      'N', 'e',        't', 0,   0x00,         0x21,     127,
                          0,   0,   1,   [18] = 1, 2,   [26] = 'A', 27,  'B', [174] = 0x80, [190] = 3};
    receiver_send(&controller, controller.last_sender, reply, 20);
    receiver_send(&controller, controller.last_sender, reply, sizeof reply);
    json_t *found = drive_json(0, "while [ ! -e done ]; do sleep 0.05; done; cat nodes.json");
    cr_expect_eq(json_array_size(at(found, "nodes")), 1);
    cr_expect_str_eq(string_at(found, "nodes.0.name"), "A?B");
    cr_expect_eq(number_at(found, "nodes.0.universes.0"), 0x123);
}
