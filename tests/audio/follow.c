// The envelope follower, as a tick sees it.
#include "tests/audio/song.h"

#include <criterion/criterion.h>

TestSuite(follow, .fini = song_end);

// 1 while the track sounds, and 0 otherwise.
static const char gate[] = "if 0 < tap * tap then 1 else 0";

static double level_at(audio_engine *engine, double elapsed) {
    double inputs[SONG_SLOTS] = {-7, -7};
    audio_advance(engine, elapsed, inputs);
    cr_expect_eq(inputs[0], -7, "a control's slot was written");
    return inputs[SONG_FOLLOWER];
}

Test(follow, attack_is_a_time_constant) {
    audio_engine *engine = song_open((song){"sine", "~", .signal = "0 * tap - 1", .attack = 0.005, .release = 9});
    cr_expect_eq(level_at(engine, 0), 0);
    cr_expect_float_eq(level_at(engine, 0.005), 1 - exp(-1), 1e-9);
    cr_expect_float_eq(level_at(engine, 0.016), 1 - exp(-3.2), 1e-9);
}

Test(follow, release_is_a_time_constant) {
    audio_engine *engine = song_open((song){"hat", "c2", .signal = gate, .release = 0.18});
    cr_expect_eq(level_at(engine, 0.01), 1);
    double before = level_at(engine, 0.5);
    cr_expect_float_eq(level_at(engine, 0.68) / before, exp(-1), 1e-9);
}

Test(follow, a_note_on_a_ticks_sample_is_seen_after_it) {
    audio_engine *engine = song_open((song){"hat", "~ c2 ~ ~", .signal = gate, .start = 100});
    cr_expect_eq(level_at(engine, 30 / 60.0), 0);
    cr_expect_eq(level_at(engine, 0.5 + 1.0 / AUDIO_RATE), 1);
}

Test(follow, a_bass_line_pumps) {
    audio_engine *engine = song_open((song){"bass", "[c2 ~]*4", .signal = "tap", .attack = 0.005, .release = 0.18});
    for (int beat = 0; beat < 8; beat++) {
        double top = level_at(engine, (30 * beat + 4) / 60.0), bottom = level_at(engine, (30 * beat + 30) / 60.0);
        cr_expect(top > 0.6 && top < 0.9 && bottom < 0.2, "beat %d goes from %g to %g", beat, top, bottom);
    }
}

Test(follow, the_level_does_not_depend_on_the_ticks_before) {
    song played = {"pluck", "c3 e3? <g3 [a3,c4]>", .signal = "tap", .attack = 0.002, .release = 0.3};
    audio_engine *stepped = song_open(played), *leapt = song_open(played);
    for (int tick = 0; tick < 300; tick++)
        level_at(stepped, tick / 97.0);
    double level = level_at(leapt, 3.5);
    cr_expect_gt(level, 0.01);
    cr_expect_eq(level_at(stepped, 3.5), level);
    cr_expect_eq(level_at(stepped, 1), level, "time went back");
}

Test(follow, the_level_stays_finite_and_in_range) {
    audio_engine *loud = song_open((song){"sine", "a4", .gain = 100, .signal = "tap", .release = 1});
    audio_engine *infinite =
        song_open((song){"sine", "a4", .signal = "(1e300 * (0 * tap - 1)) * (1e300 * (0 * tap - 1))", .release = 1});
    cr_expect_eq(level_at(loud, 0.1), 4);
    cr_expect_eq(level_at(infinite, 0.1), 0);
}

Test(follow, without_followers_nothing_is_played) {
    audio_engine *engine = song_open((song){.instrument = "hat", .notation = "c2"});
    cr_expect_eq(level_at(engine, 1), -7);
    float pair[2];
    audio_render(engine, pair, 1);
    cr_expect_neq(pair[0], 0, "the song has moved on from its first note");
}
