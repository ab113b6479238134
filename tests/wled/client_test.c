// Asking a WLED controller, streaming to it and uploading to it.
#include "runtime/lights/wled.h"
#include "tests/cli/drive.h"
#include "tests/live/receiver.h"
#include "tests/wled/mock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static receiver lights;
static light_target target;

#define MATRIX "'leds': {'count': 6, 'matrix': {'w': 3, 'h': 2}}"
#define SERPENTINE "'hw': {'led': {'matrix': {'panels': [{'s': true, 'x': 0, 'y': 0, 'w': 3, 'h': 2}]}}}"
#define IGNORES_MAPS "'if': {'live': {'rlm': false}}"

// Saves an object's members, in which single quotes stand for double ones.
static void serve(const char *path, const char *members) {
    char *document = text_format(&test_memory, "{%s}", members);
    for (char *quote; (quote = strchr(document, '\''));)
        *quote = '"';
    save(text_format(&test_memory, "wled/%s", path), document);
}

static void start(void) {
    drive_start();
    drive(0, "mkdir -p wled/json");
    lights = receiver_open();
    const char *url = text_format(&test_memory, "wled://127.0.0.1:%u?ddp=%u", mock_start(), lights.port);
    cr_assert_null(target_parse(&test_memory, url, &target));
    serve("json/info", MATRIX ", 'ver': '0.15.1', 'name': 'Wall\\u001b', 'liveseg': -1, 'fs': {'u': 20, 't': 983}");
    serve("json/cfg", SERPENTINE);
    serve("json/state", "");
    save("a.volta", "screen = vis.rgb ((1 + vis.column + 10 * vis.row) / 255) 0.2 1\n");
    save("one", "tick 1\n");
}

static void end(void) {
    mock_stop();
    drive_end();
}

TestSuite(wled, .init = start, .fini = end);

static outcome stream(int status, const char *flags) {
    receiver_drain(&lights);
    return drive(status, "voltac stream a.volta --to '%s' --dither none --script one %s", target.url, flags);
}

// Expects the red of each light in the first frame.
static void expect_reds(const char *flags, const char *wanted) {
    stream(0, flags);
    const datagram got = receiver_next(&lights, 0);
    text reds = {.memory = &test_memory};
    for (size_t i = 10; i < got.length; i += 3)
        text_printf(&reds, "%s%u", i > 10 ? " " : "", got.bytes[i]);
    cr_expect_str_eq(text_string(&reds), wanted, "%s: %s, not %s", flags, text_string(&reds), wanted);
}

Test(wled, a_matrix_gets_rows_at_its_own_size_and_is_switched_off) {
    save("wled/json/cfg.status", "503 Busy");
    expect_reds("--channels bgr", "1 2 3 11 12 13");
    cr_expect_arr_eq(receiver_next(&lights, 0).bytes + 10, (uint8_t[18]){0}, 18);
    cr_expect(strstr(load("wled/json/state.posted").bytes, "\"on\":false"));
    expect_reds("--size 9x6", "12 15 18 42 45 48");
}

Test(wled, a_map_is_applied_exactly_once) {
    expect_err(stream(2, "--size 3x2 --map serpentine"), "mapped twice");
    cr_expect_eq(receiver_next(&lights, 0).length, 0);
    serve("json/cfg", SERPENTINE ", " IGNORES_MAPS);
    expect_reds("", "1 2 3 13 12 11");
    expect_reds("--size 3x2 --map serpentine", "1 2 3 13 12 11");
    save("wled/2d-gaps.json", "[1, 0, 1, 1, 1, -1]");
    expect_reds("", "1 0 3 12 11 0");
    serve("json/cfg",
          IGNORES_MAPS ", 'hw': {'led': {'matrix': {'panels': [{'v': true, 'b': true, 'r': true, 's': true, "
                       "'x': 1, 'w': 2, 'h': 2}, {'w': 1, 'h': 2}]}}}");
    save("wled/2d-gaps.json", "[]");
    expect_reds("", "13 3 2 12 1 11");
    serve("json/state", "'ledmap': 2");
    serve("ledmap2.json", "'map': [2.0, -1, 0, '99']");
    expect_reds("", "3 0 1 0 12 13");
}

Test(wled, a_strip_takes_a_map_unless_it_has_a_ledmap) {
    serve("json/info", "'leds': {'count': 4}");
    serve("json/cfg", "");
    expect_reds("", "1 2 3 4");
    expect_reds("--size 2x2 --map serpentine", "1 2 12 11");
    serve("ledmap.json", "'map': [3, 2, 1, 0]");
    expect_err(stream(2, "--size 2x2 --map serpentine"), "mapped twice");
}

Test(wled, a_main_segment_gives_the_size_and_the_others_stay_on) {
    serve("json/info", "'leds': {'count': 30}, 'liveseg': 1");
    serve("json/state",
          "'seg': [{'id': 0, 'start': 0, 'stop': 19}, {'id': 1, 'start': 19, 'stop': 30, 'grp': 2, 'mi': true}]");
    expect_reds("", "1 2 3");
    drive(1, "test -e wled/json/state.posted");
}

Test(wled, white_is_sent_only_if_every_strip_leaves_it_to_the_sender) {
    const char *const cases[] = {"'ins': [{'type': 30, 'rgbwm': 0}], 'rgbwm': 255", "'ins': [{'type': 30, 'rgbwm': 2}]",
                                 "'ins': [{'type': 30, 'rgbwm': 0}], 'rgbwm': 1",
                                 "'ins': [{'type': 30}, {'type': 22}]"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        serve("json/cfg", text_format(&test_memory, "'hw': {'led': {%s}}", cases[i]));
        stream(0, "");
        const datagram got = receiver_next(&lights, 0);
        cr_expect_eq(got.bytes[2], i ? 0x0B : 0x1B);
        cr_expect_arr_eq(got.bytes + 10, i ? "\x01\x33\xFF\x02" : "\x00\x32\xFE\x01", 4);
    }
}

Test(wled, its_gamma_is_undone_and_its_shift_is_refused) {
    serve("json/cfg", "'if': {'live': {'no-gc': false}}, 'light': {'gc': {'col': 2.8}}");
    stream(0, "--brightness 40%");
    cr_expect_eq(lround(255 * pow(receiver_next(&lights, 0).bytes[12] / 255.0, 2.8)), 102);
    serve("json/cfg", "'if': {'live': {'offset': -1, 'dmx': {'addr': 10}}}");
    expect_err(stream(2, ""), "shift the picture by 2 lights");
}

Test(wled, one_that_is_off_stops_no_other_and_joins_when_it_answers) {
    receiver other = receiver_open();
    save("wled/off", "");
    save("a.volta", "screen = vis.output [vis.grey (vis.column / 255)] { width = 8, height = 8 }\n");
    drive(0,
          "(voltac stream a.volta --to '%s' --to ddp://127.0.0.1:%u --fps 20 --duration 60 2>err & echo $! >pid; wait; "
          "touch done) >/dev/null 2>&1 &",
          target.url, other.port);
    cr_expect_eq(receiver_next(&other, 30000).length, 10 + 3 * 64);
    drive(0, "rm wled/off");
    datagram got;
    while ((got = receiver_next(&lights, 30000)).length && got.bytes[16] != 2)
        continue;
    cr_expect_arr_eq(got.bytes + 10, ((uint8_t[]){0, 0, 0, 1, 1, 1, 2, 2, 2, 0}), 10);
    cr_expect_str_eq(drive(0, "kill $(cat pid); until [ -e done ]; do sleep 0.05; done; grep -c unreachable err").out,
                     "1\n");
}

static void expect_no_answer(const char *words) {
    wled_info info;
    failure why = {0};
    cr_expect(!wled_describe(&target, &info, &why) && why.kind == FAILURE_UNAVAILABLE && strstr(why.message, words),
              "%s", why.message);
}

Test(wled, it_says_what_it_is_and_no_proxy_is_asked) {
    wled_info info;
    failure why = {0};
    setenv("http_proxy", text_format(&test_memory, "http://127.0.0.1:%u", receiver_closed_port()), 1);
    setenv("no_proxy", "", 1);
    setenv("NO_PROXY", "", 1);
    cr_assert(wled_describe(&target, &info, &why), "%s", why.message);
    cr_expect(info.lights == 6 && info.width == 3 && info.height == 2 && info.free_file_bytes == 963000 &&
              !info.has_usermod);
    cr_expect_str_eq(info.name, "Wall?");
    serve("json/info",
          "'leds': {'count': 30}, 'volta': {'memory': 49152, 'image': 32768, 'budget': 3000000, 'families': 6}");
    cr_assert(wled_describe(&target, &info, &why));
    cr_expect(info.width == 30 && info.height == 1 && info.has_usermod && info.memory == 49152 &&
              info.most_image_bytes == 32768 && info.budget == 3e6 && info.families == 6);
}

Test(wled, a_wrong_answer_is_a_failure_with_its_cause) {
    const char *const shapes[] = {"", "'leds': {'count': -1}", "'leds': {'count': 65536}",
                                  "'leds': {'count': 6, 'matrix': {'w': 65536, 'h': 65536}}"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        serve("json/info", shapes[i]);
        expect_no_answer("does not describe lights");
    }
    save("wled/json/info", "<html>");
    expect_no_answer("is not JSON");
    drive(0, "head -c %d /dev/zero >wled/json/info", HTTP_MOST_REPLY_BYTES + 1);
    expect_no_answer("limit of 4 MiB");
    serve("moved", MATRIX);
    save("wled/json/info.status", "302 Found\r\nLocation: /moved");
    expect_no_answer("status 302");
    save("wled/json/info.status", "hang");
    http_reply reply;
    failure why = {0};
    cr_expect(
        !http_exchange(&(http_request){target.host, "/json/info", target.http_port, .seconds = 0.1}, &reply, &why));
    cr_expect(strstr(why.message, "Timeout"), "%s", why.message);
}

static void expect_upload_refused(const char *name, const char *words) {
    failure why = {0};
    cr_expect(!wled_upload(&target, name, "image", 5, &why) && why.kind == FAILURE_REFUSED &&
                  strstr(why.message, words),
              "%s", why.message);
}

Test(wled, an_upload_is_stored_or_says_why_not) {
    static const char image[] = "\0\r\n--\xFF";
    failure why = {0};
    cr_assert(wled_upload(&target, "fire-2", image, sizeof image, &why), "%s", why.message);
    const text stored = load("wled/fire-2.vbc");
    cr_expect(stored.length == sizeof image && !memcmp(stored.bytes, image, sizeof image));
    save("wled/twinkle.vbc.status", "404 Not Found"); // WLED does not serve this name.
    cr_expect(wled_upload(&target, "twinkle", image, sizeof image, &why), "%s", why.message);

    expect_upload_refused("../cfg.json", "letters, digits");
    expect_upload_refused("a234567890123456789012345", "up to 24");
    save("wled/full", "");
    expect_upload_refused("fire", "did not store all");
    save("wled/upload.status", "401 Unauthorized");
    expect_upload_refused("fire", "PIN");
    serve("json/info", MATRIX ", 'fs': {'u': 980, 't': 983}");
    expect_upload_refused("fire", "3000 are free");
}

Test(wled, voltac_upload_compiles_for_it_and_sends_only_what_it_can_play) {
    expect_err(drive(1, "voltac upload a.volta --to '%s'", target.url), "lacks Volta's usermod");
    serve("json/info", MATRIX ", 'fs': {'u': 20, 't': 983}, "
                              "'volta': {'memory': 49152, 'image': 32768, 'budget': 3000000, 'families': 7}");
    save("a.volta", "screen = vis.grey (vis.sin (vis.sin vis.time * vis.uv.x))\n");
    expect_out(drive(0, "voltac upload a.volta --to '%s'", target.url), "sent a (");
    drive(0,
          "voltac a.volta --size 3x2 --families float,noise,planes --emit bytecode -o a.vbc && cmp a.vbc wled/a.vbc");
    save("a.volta", "screen = vis.canvas \"c\" [vis.trails vis.rampR] { width = 256, height = 256 }\n");
    expect_err(drive(1, "voltac upload a.volta --to '%s'", target.url), "and it has 49152");
    drive(0, "cmp a.vbc wled/a.vbc");
    expect_err(drive(2, "voltac upload a.volta --to '%s' --every 5", target.url), "own settings");
    expect_err(drive(2, "voltac device --to '%s'", target.url), "one serial port");
}
