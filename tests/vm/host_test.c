// What firmware gives a machine besides its controls: notes and feeds.
#include "tests/vm/machines.h"

#include <criterion/criterion.h>

#define KEYS "use vis\nkeys = play \"pad\" !\"c4\"\n"

Test(host, notes_are_counted_and_held) {
    vvm *effect = machines_start(
        KEYS "screen = rgb (onset keys { note = 62, decay = 5 }) (vis.count keys / 100) (held keys / 40)\n", 2, 2);
    machines_expect_next(effect, 0, 0, 0);
    cr_expect(!vvm_note(effect, "drums", 60, 100) && vvm_note(effect, "keys", 60, 100));
    machines_expect_next(effect, 0, 0.01, 0.025);
    vvm_note(effect, "keys", 62, 100);
    machines_expect_next(effect, 1, 0.02, 0.05);
    vvm_note(effect, "keys", 62, 0);
    machines_expect_next(effect, 0.60653, 0.02, 0.025);
    for (int i = 0; i < 2 * VVM_MOST_NOTES; i++) // The held one outlasts all that have ended.
        vvm_note(effect, "keys", 70, i % 2 ? 0 : 1);
    machines_expect_next(effect, 0.36788, 0.34, 0.025);
}

Test(host, voices_are_in_order_of_pitch_and_stay_when_released) {
    vvm *effect = machines_start(KEYS "at rank end = midi (voice keys rank { from = end }) / 100\n"
                                      "screen = rgb (at 0 \"low\") (at 1 \"low\") (at 0 \"high\")\n",
                                 2, 2);
    for (const uint8_t *key = (const uint8_t[]){64, 72, 55, 0}; *key; key++)
        vvm_note(effect, "keys", *key, 90);
    machines_expect_next(effect, 0.55, 0.64, 0.72);
    vvm_note(effect, "keys", 55, 0);
    vvm_note(effect, "keys", 72, 0);
    machines_expect_next(effect, 0.64, 0.64, 0.64);
}

Test(host, emit_sees_the_newest_live_notes) {
    vvm *effect = machines_start(KEYS "screen = emit keys (\\n -> rgb (n.vel / 2) n.age n.release) "
                                      "{ max = 2, release = 250ms, blend = \"add\" }\n",
                                 2, 2);
    vvm_advance(effect, 0);
    vvm_note(effect, "keys", 60, 127);
    machines_expect_next(effect, 0.5, 0, 0);
    vvm_note(effect, "keys", 61, 32);
    vvm_note(effect, "keys", 62, 32);
    machines_expect_next(effect, 32 / 127.0, 0, 0);
    vvm_note(effect, "keys", 60, 0);
    vvm_note(effect, "keys", 62, 0);
    for (int tick = 0; tick < 3; tick++)
        machines_expect_next(effect, 32 / 127.0, 0.2 + 0.2 * tick, 0.1 * tick);
    machines_expect_next(effect, 16 / 127.0, 0.4, 0);
}

Test(host, a_feed_shows_what_the_host_writes) {
    vvm *effect =
        machines_start("screen = vis.rgb 0 (vis.green (vis.input \"cam\" { width = 3, height = 2 })) 0\n", 3, 2);
    vvm_feed feed;
    cr_assert(!vvm_find_feed(effect, "other", &feed) && vvm_find_feed(effect, "cam", &feed));
    cr_assert(feed.width == 3 && feed.height == 2 && feed.bytes == 2 && !feed.channels[VVM_RED]);
    machines_expect_next(effect, 0, 0, 0);
    *(uint16_t *)feed.channels[VVM_GREEN] = 16384;
    *(uint16_t *)feed.channels[VVM_ALPHA] = 32768;
    machines_expect_next(effect, 0, 0.5, 0);
}
