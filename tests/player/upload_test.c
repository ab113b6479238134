// What the player takes, what it refuses, and what it keeps across an edit.
#include "tests/player/effects.h"

#include <string.h>

DRIVE_SUITE(uploads);

#define LEVEL "level = control 0.2\n"

Test(uploads, an_effect_shows_at_once_and_after_a_restart_with_its_settings) {
    test_rig *rig = effects_new_rig();
    EXPECT_LIGHT(rig, 0, 0, 0, 0);
    effects_add(rig, "lamp", LEVEL, "rgb level 0 1");
    EXPECT_LIGHT(rig, 51, 0, 255, 0);
    const unsigned stores = rig->stores;
    for (int i = 0; i <= 100; i++, rig_run(rig, 0.02))
        cr_assert_eq(effects_set(rig, "level", 0.006 * i), VVM_REFUSAL_DONE);
    cr_expect_eq(effects_set(rig, "other", 1), VVM_REFUSAL_NO_SUCH_CONTROL);
    rig_run(rig, 6);
    cr_expect_eq(rig->stores, stores + 1, "a knob that is turned is stored once");
    rig_restart(rig);
    EXPECT_LIGHT(rig, 153, 0, 255, 0);
}

Test(uploads, an_edit_keeps_time_states_feedbacks_and_settings) {
    test_rig *rig = effects_new_rig();
    static const char *const shared =
        LEVEL "sum = integrate 0.1\nheld = feedback \"f\" (\\p -> max p level) { init = 0 }\n";
    effects_add(rig, "a", shared, "rgb sum held level");
    effects_set(rig, "level", 0.8);
    rig_run(rig, 1);
    effects_set(rig, "level", 0.4);
    rig_run(rig, 1);
    effects_add(rig, "a", shared, "rgb (sum + time / 10) held (level / 2)");
    rig_run(rig, 0.02);
    EXPECT_LIGHT(rig, 102, 204, 51, 1);
    const text image = load("effect.vbc");
    cr_assert_eq(rig_upload(rig, "a", image.bytes, image.length, VVM_UPLOAD_FRESH), VVM_REFUSAL_DONE);
    EXPECT_LIGHT(rig, 0, 51, 26, 1);
}

// The effect that was playing must still play, and the flash must not have been touched.
static void expect_refusal(test_rig *rig, text image, unsigned flags, vvm_refusal refusal, const char *reason) {
    const unsigned stores = rig->stores;
    cr_expect_eq(rig_upload(rig, "green", image.bytes, image.length, flags), (int)refusal, "%s", reason);
    vvm_message_get(&rig->reply, 8);
    const char *said = vvm_message_get_text(&rig->reply);
    cr_expect(strstr(said, reason), "%s", said);
    const unsigned frames = rig->frames;
    rig_run(rig, 0.1);
    cr_expect(rig->stores == stores && rig->frames >= frames + 5);
    EXPECT_LIGHT(rig, 0, 255, 0, 0);
}

Test(uploads, a_refusal_gives_its_reason_and_the_show_goes_on) {
    test_rig *rig = effects_new_rig();
    effects_add(rig, "green", "", "#0f0");
    text image = effects_compile("", "#f00");
    image.bytes[image.length / 2] ^= 1;
    expect_refusal(rig, image, 0, VVM_REFUSAL_BAD_IMAGE, "damaged");
    expect_refusal(rig, effects_compile("extern other : Float -> Float\n", "grey (other 1)"), 0, VVM_REFUSAL_BAD_IMAGE,
                   "externs");
    expect_refusal(rig, effects_compile("", "canvas \"c\" [trails rampR] { width = 128, height = 128 }"), 0,
                   VVM_REFUSAL_NO_MEMORY, "memory");
    expect_refusal(rig, (text){.bytes = arena_allocate(&test_memory, RIG_MEMORY, 1), .length = RIG_MEMORY / 2}, 0,
                   VVM_REFUSAL_NO_MEMORY, "memory");
    expect_refusal(
        rig,
        effects_compile(
            "", "grey (iterate ramp 65000 (\\v i -> noiseAt (vec2 v i) + noiseAt (vec2 i v) + noiseAt (v * i)))"),
        0, VVM_REFUSAL_BAD_IMAGE, "budget");
    drive(0, "echo 'screen = #f00' | voltac - --size 9x1 --emit bytecode -o long.vbc");
    expect_refusal(rig, load("long.vbc"), VVM_UPLOAD_OWN_SIZE, VVM_REFUSAL_TOO_MANY_LIGHTS, "more lights");
}

Test(uploads, a_frame_may_take_as_long_as_the_limit_and_no_longer) {
    test_rig *rig = effects_new_rig();
    static const char *const burn = "extern burn : Float -> Float\n";
    effects_add(rig, "green", "", "#0f0");
    expect_refusal(rig, effects_compile(burn, "grey (burn 100001)"), 0, VVM_REFUSAL_TOO_SLOW, "microseconds");
    const uint32_t start = rig->clock;
    expect_refusal(rig, effects_compile(burn, "grey (burn 500000)"), 0, VVM_REFUSAL_TOO_SLOW, "microseconds");
    cr_expect_eq(rig->clock - start, 600000, "the watch ends the trial in its first frame");
    effects_add(rig, "slow", burn, "grey (burn 100000)");
    EXPECT_LIGHT(rig, 255, 255, 255, 0);
}

Test(uploads, the_storage_and_the_list_fill_up) {
    test_rig *rig = effects_new_rig();
    const text image = effects_compile("", "#f00");
    for (int i = 0; i < RIG_BLOCKS - 2; i++)
        cr_assert_eq(rig_upload(rig, text_format(&test_memory, "e%d", i), image.bytes, image.length, 0),
                     VVM_REFUSAL_DONE);
    cr_expect_eq(rig_upload(rig, "more", image.bytes, image.length, 0), VVM_REFUSAL_STORAGE_FULL);
    rig_request(rig, VVM_ASK_REMOVE);
    cr_assert_eq(rig_ask_about(rig, "e3"), VVM_REFUSAL_DONE);
    cr_expect_eq(rig_upload(rig, "0123456789012345678901234567890", image.bytes, image.length, 0), VVM_REFUSAL_DONE);
    cr_expect_eq(rig_upload(rig, "01234567890123456789012345678901", image.bytes, image.length, 0),
                 VVM_REFUSAL_MALFORMED);

    rig_open(rig);
    rig->board.blocks = RIG_MOST_BLOCKS;
    for (int i = 0; i <= VVM_MOST_EFFECTS; i++)
        cr_expect_eq(rig_upload(rig, text_format(&test_memory, "e%d", i), image.bytes, image.length, 0),
                     i < VVM_MOST_EFFECTS ? VVM_REFUSAL_DONE : VVM_REFUSAL_LIST_FULL);
}

Test(uploads, as_many_settings_are_kept_as_the_limit_says) {
    test_rig *rig = effects_new_rig();
    text controls = {.memory = &test_memory}, sum = controls;
    for (int i = 0; i <= VVM_MOST_SETTINGS; i++) {
        text_printf(&controls, "c%d = control 0\n", i);
        text_printf(&sum, "%sc%d", i ? " + " : "", i);
    }
    effects_add(rig, "many", controls.bytes, text_format(&test_memory, "grey ((%s) / 255)", sum.bytes));
    for (int i = 0; i <= VVM_MOST_SETTINGS; i++)
        cr_expect_eq(effects_set(rig, text_format(&test_memory, "c%d", i), 1),
                     i < VVM_MOST_SETTINGS ? VVM_REFUSAL_DONE : VVM_REFUSAL_SETTINGS_FULL);
    rig_run(rig, 6);
    rig_restart(rig);
    EXPECT_LIGHT(rig, 128, 128, 128, 0);
}

Test(uploads, noise_is_ignored_and_a_repeated_request_is_carried_out_once) {
    test_rig *rig = effects_new_rig();
    effects_add(rig, "red", "", "#f00");
    const unsigned stores = rig->stores;
    rig_put(&rig->from_host, (const uint8_t *)"ets Jun  8 2016\r\n\xDB\xC0\xDB", 20);
    cr_expect_eq(rig_ask(rig), VVM_REFUSAL_DONE);
    cr_expect_eq(rig->stores, stores);
    rig_request(rig, VVM_ASK_KINDS);
    cr_expect_eq(rig_ask(rig), VVM_REFUSAL_UNKNOWN_REQUEST);
    rig_request(rig, VVM_ASK_HELLO)->bytes[VVM_MESSAGE_SPARE + offsetof(vvm_message_head, protocol)]++;
    cr_expect_eq(rig_ask(rig), VVM_REFUSAL_OTHER_PROTOCOL);
    rig_request(rig, VVM_REPLY);
    cr_expect_eq(rig_ask(rig), -1);
}

// These bytes are docs/protocol.md's example. Their checksum is zlib's crc32.
Test(uploads, a_message_on_the_line_is_as_documented) {
    static const uint8_t wanted[] = {0xC0, 0xC2, 0xE6, 0x96, 0x2E, 0x01, 0x0B, 0x01, 0x00, 0x00, 0xDB, 0xDC, 0xC0};
    test_rig *rig = effects_new_rig();
    vvm_message_put(rig_request(rig, VVM_ASK_BRIGHTNESS), 0xC000, 2);
    vvm_message_send(&rig->request, rig_put, &rig->from_leader);
    cr_assert_eq(rig->from_leader.length, sizeof wanted);
    cr_expect_arr_eq(rig->from_leader.bytes, wanted, sizeof wanted);
}
