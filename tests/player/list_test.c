// What plays when: turns, fades, hours, notes, and following a leader.
#include "tests/player/effects.h"

DRIVE_SUITE(list);

enum { HOUR = 60, HOUR_MILLISECONDS = 3600000 };

static test_rig *red_then_blue(double fade) {
    test_rig *rig = effects_new_rig();
    effects_add(rig, "blue", "", "rgb 0 (time / 20) 1");
    effects_add(rig, "red", "", "#f00");
    effects_schedule(rig, "red", 10, fade, 0, 0);
    effects_schedule(rig, "blue", 10, fade, 0, 0);
    return rig;
}

Test(list, each_effect_has_its_turn_from_its_own_time_0_and_fades_in_linear_light) {
    test_rig *rig = red_then_blue(2);
    rig_run(rig, 9.9);
    EXPECT_LIGHT(rig, 255, 0, 0, 0);
    rig_run(rig, 0.6);
    EXPECT_LIGHT(rig, 191, 2, 64, 2);
    rig_run(rig, 3.5);
    EXPECT_LIGHT(rig, 0, 51, 255, 1);
    rig_run(rig, 10);
    EXPECT_LIGHT(rig, 255, 0, 0, 0);
    rig_run(rig, 10);
    EXPECT_LIGHT(rig, 0, 51, 255, 1);
}

Test(list, it_shows_sixty_frames_a_second_and_an_effect_with_no_turn_stays) {
    test_rig *rig = red_then_blue(0);
    effects_add(rig, "white", "", "#fff");
    const unsigned frames = rig->frames;
    rig_run(rig, 30.001);
    cr_expect_eq(rig->frames - frames, 1800);
    EXPECT_LIGHT(rig, 255, 255, 255, 0);
    cr_expect(vvm_player_play(rig->player, NULL));
    rig_run(rig, 0.02);
    EXPECT_LIGHT(rig, 0, 0, 255, 0);
}

Test(list, a_slow_effect_keeps_time_and_sees_every_tick) {
    test_rig *rig = effects_new_rig();
    effects_add(rig, "slow", "extern burn : Float -> Float\n", "rgb (time / 10) (tick / 255) (burn 39000)");
    const uint32_t start = rig->clock;
    const unsigned frames = rig->frames;
    while (rig->clock - start < 4000000)
        rig_run(rig, 0.001);
    EXPECT_LIGHT(rig, 102, (int)(rig->frames - frames), 255, 1);
}

Test(list, hours_may_run_past_midnight_and_outside_them_the_lights_are_dark) {
    test_rig *rig = red_then_blue(0);
    effects_schedule(rig, "red", 10, 2, 22 * HOUR, 1 * HOUR);
    effects_schedule(rig, "blue", 10, 0, 6 * HOUR, 7 * HOUR);
    vvm_player_set_time(rig->player, 24 * HOUR_MILLISECONDS - 15000);
    rig_run(rig, 35);
    EXPECT_LIGHT(rig, 255, 0, 0, 0);
    vvm_player_set_time(rig->player, HOUR_MILLISECONDS - 1000);
    rig_run(rig, 2);
    EXPECT_LIGHT(rig, 128, 0, 0, 3);
    rig_run(rig, 2);
    EXPECT_LIGHT(rig, 0, 0, 0, 0);
    vvm_player_set_time(rig->player, 6 * HOUR_MILLISECONDS - 1000);
    rig_run(rig, 1.1);
    EXPECT_LIGHT(rig, 0, 1, 255, 1);
    rig_restart(rig); // It has lost the time, and so plays them all.
    EXPECT_LIGHT(rig, 0, 0, 0, 0);
    rig_run(rig, 3);
    EXPECT_LIGHT(rig, 255, 0, 0, 0);
}

Test(list, an_effect_hears_notes_and_the_time_of_day) {
    test_rig *rig = effects_new_rig();
    effects_add(rig, "clock", "timeOfDay = control 12 { max = 24 }\nkick = play \"kick\" !\"c2\"\n",
                "rgb (timeOfDay / 24) (vis.count kick / 5) 0");
    vvm_player_set_time(rig->player, 18 * HOUR_MILLISECONDS);
    cr_expect(vvm_player_note(rig->player, "kick", 36, 100));
    cr_expect_not(vvm_player_note(rig->player, "snare", 38, 100));
    rig_run(rig, 0.02);
    EXPECT_LIGHT(rig, 191, 51, 0, 0);
}

Test(list, an_effect_plays_its_own_notes_until_it_is_sent_one) {
    test_rig *rig = effects_new_rig();
    effects_add(rig, "song", "kick = play \"kick\" !\"c2*4\"\nhits = vis.count kick\n", "rgb (hits / 255) 0 0");
    rig_run(rig, 5.2);
    EXPECT_LIGHT(rig, 11, 0, 0, 0);
    cr_expect(vvm_player_note(rig->player, "kick", 36, 100));
    rig_run(rig, 1);
    EXPECT_LIGHT(rig, 1, 0, 0, 0);
}

Test(list, the_librarys_time_of_day_is_the_players_however_long_the_effect_has_run) {
    test_rig *rig = effects_new_rig();
    effects_add(rig, "clock", "", "rgb (vis.timeOfDay / 5) 0 0");
    rig_run(rig, 3);
    vvm_player_set_time(rig->player, 24 * HOUR_MILLISECONDS - 1000);
    rig_run(rig, 2);
    EXPECT_LIGHT(rig, 51, 0, 0, 2);
}

Test(list, an_effect_hears_the_microphone) {
    test_rig *rig = effects_new_rig();
    rig->board.samples_a_second = 16000;
    rig_restart(rig);
    effects_add(rig, "meter", "", "rgb (peak (tapLive audioIn)) (vis.count audioIn / 5) 0");
    for (int millisecond = 0; millisecond < 400; millisecond++, rig_run(rig, 0.001)) {
        const int16_t height = millisecond < 200 ? 0 : 16384,
                      square[] = {height, height, (int16_t)-height, (int16_t)-height};
        for (int i = 0; i < 4; i++)
            vvm_player_hear(rig->player, square, COUNT_OF(square));
    }
    EXPECT_LIGHT(rig, 128, 51, 0, 2);
}

Test(list, a_follower_shows_its_leaders_effect_and_time_though_its_crystal_is_fast) {
    test_rig *leader = red_then_blue(0), *follower = red_then_blue(0);
    static const char *const quick = "rgb (fract time) (fract (tick / 240)) 1"; // A tick is four codes of red.
    effects_add(leader, "blue", "", quick);
    effects_add(follower, "blue", "", quick);
    rig_run(leader, 13.3);
    rig_run(follower, 4);
    leader->follower = follower;
    rig_run(leader, 0.3);
    for (int i = 0; i < 120; i++) {
        follower->clock += 250;
        rig_run(leader, 1);
        EXPECT_LIGHT(follower, leader->shown[0], leader->shown[1], leader->shown[2], 5);
    }
    leader->follower = NULL;
    const uint8_t blue = follower->shown[2];
    rig_run(follower, 10);
    cr_expect_neq(follower->shown[2], blue, "it plays its own list once the leader is silent");
}

Test(list, when_hours_begin_the_first_effect_that_is_due_plays) {
    test_rig *rig = red_then_blue(0);
    effects_schedule(rig, "blue", 600, 0, 18 * HOUR, 19 * HOUR);
    effects_schedule(rig, "red", 600, 0, 0, 0);
    vvm_player_set_time(rig->player, 18 * HOUR_MILLISECONDS - 10000);
    rig_run(rig, 9.9);
    EXPECT_LIGHT(rig, 255, 0, 0, 0);
    rig_run(rig, 0.2);
    EXPECT_LIGHT(rig, 0, 1, 255, 1);
}

Test(list, a_fade_ends_with_its_turn) {
    test_rig *rig = red_then_blue(60);
    rig_run(rig, 19.99);
    EXPECT_LIGHT(rig, 0, 127, 255, 2);
}

Test(list, a_restart_begins_with_what_was_playing_at_the_last_save) {
    test_rig *rig = effects_new_rig();
    effects_add(rig, "green", "level = control 0.2\n", "rgb 0 level 0");
    effects_add(rig, "red", "", "#f00");
    cr_assert(vvm_player_play(rig->player, "green"));
    rig_run(rig, 6);
    rig_restart(rig);
    EXPECT_LIGHT(rig, 0, 51, 0, 0);
}

Test(list, an_effect_that_stalls_loses_its_settings_or_else_its_turns) {
    test_rig *rig = effects_new_rig();
    static const char *const shared = "extern burn : Float -> Float\nwait = control 1 { max = 1000000 }\n";
    effects_add(rig, "green", "", "#0f0");
    effects_add(rig, "stalls", shared, "rgb (burn (wait + (if time > 20 then 500000 else 0))) 0 0");
    effects_set(rig, "wait", 500000);
    rig_run(rig, 0.1);
    const unsigned frames = rig->frames;
    rig_run(rig, 1);
    cr_expect_geq(rig->frames - frames, 59);
    EXPECT_LIGHT(rig, 255, 0, 0, 0);
    rig_run(rig, 20);
    EXPECT_LIGHT(rig, 0, 255, 0, 0);
}
