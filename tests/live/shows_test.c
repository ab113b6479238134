// Playlists, folders and shared clocks, as a controller sees them.
#include "ir/base/seconds.h"
#include "tests/cli/drive.h"
#include "tests/live/receiver.h"

#include <string.h>
#include <time.h>

enum { DDP_HEADER = 10, MOST_FRAMES = 200 }; // A socket holds a few more small packets than that.

static receiver controller;

// One light. Its red counts its program's ticks by their time, its green is the control, and its blue names the
// program.
static void save_counter(const char *path, int name) {
    save(path,
         text_format(&test_memory,
                     "level = control 0 { max = 255 }\nscreen = vis.output [vis.rgb (vis.floor (vis.time * 60 + 0.5) "
                     "%% 256 / 255) (level / 255) (%d / 255)] { width = 1, height = 1 }\n",
                     name));
}

static void start(void) {
    drive_start();
    controller = receiver_open();
    save_counter("a.volta", 100);
    save_counter("b.volta", 200);
}

TestSuite(shows, .init = start, .fini = drive_end);

typedef struct {
    uint32_t lights[MOST_FRAMES]; // The first light of each frame, as 0xRRGGBB.
    size_t count;
    const char *err;
} watched;

#define LIGHT(tick, level, name) ((uint32_t)((tick) << 16 | (level) << 8 | (name)))

static uint32_t light_in(datagram got) {
    return LIGHT(got.bytes[DDP_HEADER], got.bytes[DDP_HEADER + 1], got.bytes[DDP_HEADER + 2]);
}

static watched receive_all(receiver *from) {
    watched seen = {0};
    for (datagram got; (got = receiver_next(from, 0)).length;)
        if (seen.count < MOST_FRAMES)
            seen.lights[seen.count++] = light_in(got);
    return seen;
}

static watched watch(const char *flags, const char *script) {
    save("script", script);
    const outcome played =
        drive(0, "voltac stream %s --to ddp://127.0.0.1:%u --dither none --script script", flags, controller.port);
    watched seen = receive_all(&controller);
    seen.err = played.err;
    return seen;
}

#define EXPECT_LIGHT(seen, frame, wanted) \
    cr_expect_eq((seen).lights[frame], wanted, "frame %d is %06x, not %06x", frame, (seen).lights[frame], wanted)

Test(shows, each_entry_has_its_length_its_controls_and_its_own_time) {
    save("a.playlist", "a.volta for 0.5 level=7\nb.vbc for 250ms\na.volta\n");
    drive(0, "voltac b.volta --emit bytecode -o b.vbc");
    const watched seen = watch("a.playlist --fade 0 --every 0.1 --set level=3", "tick 60\n");
    cr_expect_str_empty(seen.err);
    for (int i = 0; i < 60; i++)
        EXPECT_LIGHT(seen, i,
                     i < 30   ? LIGHT(i, 7, 100)
                     : i < 45 ? LIGHT(i - 30, 3, 200)
                     : i < 51 ? LIGHT(i - 45, 3, 100)
                              : LIGHT(i - 51, 7, 100));
    drive(0, "voltac play a.playlist --script script");
}

Test(shows, a_fade_is_linear_and_both_entries_run_through_it) {
    save("a.playlist", "a.volta for 0.5 fade 10ms\nb.volta for 1 fade 0.5\n");
    const watched seen = watch("a.playlist", "tick 61\n");
    EXPECT_LIGHT(seen, 0, 0);
    EXPECT_LIGHT(seen, 30, LIGHT(30, 0, 100));
    EXPECT_LIGHT(seen, 36, LIGHT(30, 0, 120));
    EXPECT_LIGHT(seen, 45, LIGHT(30, 0, 150));
    EXPECT_LIGHT(seen, 60, LIGHT(30, 0, 200));
}

Test(shows, a_folders_programs_start_at_their_own_time_too) {
    const watched seen = watch(". --every 0.5 --fade 0", "tick 62\n");
    EXPECT_LIGHT(seen, 29, LIGHT(29, 0, 100));
    EXPECT_LIGHT(seen, 30, LIGHT(0, 0, 200));
    EXPECT_LIGHT(seen, 61, LIGHT(1, 0, 100));
}

Test(shows, hours_may_pass_midnight_and_the_lights_are_dark_outside_them) {
    save("a.playlist", "a.volta from 6pm until 1am\nb.volta from 00:30 until 02:00 for 0.05\n");
    const watched seen = watch("a.playlist --fade 0 --every 0.05", "tick 5\ntime 18:00\ntick 5\ntime 23:59\ntick 5\n"
                                                                   "time 0:29\ntick 5\ntime 0:30\ntick 5\n"
                                                                   "time 1:00\ntick 5\ntime 2:00\ntick 5\n");
    const uint32_t lasts[] = {
        0, LIGHT(4, 0, 100), LIGHT(9, 0, 100), LIGHT(14, 0, 100), LIGHT(1, 0, 200), LIGHT(1, 0, 200), 0};
    for (int i = 0; i < (int)COUNT_OF(lasts); i++)
        EXPECT_LIGHT(seen, 5 * i + 4, lasts[i]);
    EXPECT_LIGHT(seen, 30, 0);
}

Test(shows, a_fixtures_channels_follow_the_entry_and_are_zero_in_the_dark) {
    save("a.volta",
         "pan = 0.2 + vis.time * 60 / 255\ntilt = 0.4\nscreen = vis.output [#f00] { width = 1, height = 1 }\n");
    save("a.playlist", "a.volta for 0.05 until 13:00\n");
    save("script", "tick 5\ntime 13:00\ntick 1\n");
    drive(0, "voltac stream a.playlist --fade 0 --to 'ddp://127.0.0.1:%u?fixture=pan,tilt,r' --script script",
          controller.port);
    const watched seen = receive_all(&controller);
    EXPECT_LIGHT(seen, 2, 0x3566FF);
    EXPECT_LIGHT(seen, 4, 0x3466FF);
    EXPECT_LIGHT(seen, 5, 0);
}

// The offset from UTC of a time zone in which it is now that many seconds past midnight.
static int zone_at(int seconds) {
    return (int)((seconds + SECONDS_A_DAY - time(NULL) % SECONDS_A_DAY) % SECONDS_A_DAY);
}

static const char *zone_setting(int zone) {
    return text_format(&test_memory, "TZ=XXX-%d:%d:%d", zone / 3600, zone / 60 % 60, zone % 60);
}

Test(shows, hours_are_in_local_time) {
    save("a.playlist", "a.volta from 3am until 4am\nb.volta from 4am until 3am\n");
    for (int hour = 3; hour <= 4; hour++) {
        drive(0, "%s voltac stream a.playlist --to ddp://127.0.0.1:%u --dither none --duration 0.01",
              zone_setting(zone_at(3600 * hour + 600)), controller.port);
        const watched seen = receive_all(&controller);
        EXPECT_LIGHT(seen, 0, LIGHT(0, 0, hour == 3 ? 100 : 200));
    }
}

Test(shows, a_broken_entry_is_reported_at_its_line_and_skipped) {
    save("broken.volta", "screen = nope\n");
    save("a.playlist",
         "gone.volta\na.volta for 0.1 levle=2\nb.volta fro 1\nbroken.volta for 9\nb.volta for 0.1 level=999\n");
    const watched seen = watch("a.playlist --fade 0", "tick 13\n");
    EXPECT_LIGHT(seen, 5, LIGHT(5, 0, 100));
    EXPECT_LIGHT(seen, 6, LIGHT(0, 255, 200));
    EXPECT_LIGHT(seen, 12, LIGHT(0, 0, 100));
    const char *const reports[] = {
        "a.playlist:1:1: warning[playlist]: this entry cannot play",
        "a.playlist:2:1: warning[playlist]: the program has no control 'levle'; it has level",
        "a.playlist:3:9: error[playlist]",
        "broken.volta:1:10: error[unknown-name]",
        "a.playlist:4:1: warning[playlist]: this entry cannot play",
        "999 is taken as 255"};
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        expect_err((outcome){"stream", .err = seen.err}, reports[i]);
    save("a.playlist", "a.volta from noon until 1pm\nbroken.volta from 1pm until 2pm\n");
    const watched alone = watch("a.playlist", "tick 2\ntime 1pm\ntick 1\n");
    cr_expect(alone.count >= 3 && alone.lights[1] && !alone.lights[2]);
    save("a.playlist", "broken.volta\n");
    expect_err(drive(1, "voltac play a.playlist --script script"), "no .volta file that plays");
}

static void await_light(uint32_t mask, uint32_t wanted) {
    for (int frames = 0; frames < 3000; frames++) {
        const datagram got = receiver_next(&controller, 30000);
        cr_assert(got.length, "the stream has stopped");
        if ((light_in(got) & mask) == wanted)
            return;
    }
    cr_assert_fail("the light never became %06x", wanted);
}

Test(shows, saving_the_playlist_or_an_entry_reloads_it) {
    save("a.playlist", "a.volta level=1\n");
    drive(0,
          "voltac stream a.playlist --to ddp://127.0.0.1:%u --dither none --fade 0 --duration 90 >out 2>err & echo $! "
          ">pid",
          controller.port);
    await_light(0xFFFF, LIGHT(0, 1, 100));
    save("a.playlist", "a.volta level=2\n");
    await_light(0xFFFF, LIGHT(0, 2, 100));
    drive(0, "echo 'b.volta level=3' >new && mv new a.playlist");
    await_light(0xFFFF, LIGHT(0, 3, 200));
    save_counter("b.volta", 50);
    await_light(0xFFFF, LIGHT(0, 3, 50));
    drive(0, "echo 'a.volta for ever' >a.playlist; for i in $(seq 300); do grep -q playlist:1:13 err && exit; sleep "
             "0.1; done; false");
    receive_all(&controller);
    await_light(0xFFFF, LIGHT(0, 3, 50));
    drive(0, "kill $(cat pid)");
}

static datagram first_frame(const char *flags) {
    save("script", "tick 1\n");
    drive(0, "voltac stream %s --to ddp://127.0.0.1:%u --script script", flags, controller.port);
    const datagram got = receiver_next(&controller, 0);
    receive_all(&controller);
    return got;
}

// 8-bit sRGB has fewer levels than the wire among bright colours, and --gamma spreads the darkest levels apart.
Test(shows, a_folder_or_a_mix_sends_the_bytes_of_its_program) {
    drive(0, "mkdir set && seq 256 | sed 's/.*/& 0/' >line.csv");
    save("set/ramp.volta",
         "v = vis.index / 255\nscreen = vis.output [vis.rgb v (v / 256) (1 - v)] { width = 256, height = 1 }\n");
    const datagram plain = first_frame("set --dither none");
    for (int i = 0; i < 256; i++)
        cr_assert_eq(plain.bytes[DDP_HEADER + 3 * i], i);
    const char *const flags[] = {"--gamma 0.5", "--channels grbw --size 32x8 --map serpentine", "--map line.csv",
                                 "--size 8x8x4"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        const datagram alone = first_frame(text_format(&test_memory, "set/ramp.volta %s", flags[i])),
                       folder = first_frame(text_format(&test_memory, "set %s", flags[i])),
                       mixed = first_frame(
                           text_format(&test_memory, "set/ramp.volta set/ramp.volta --set fader=0.5 %s", flags[i]));
        cr_expect(alone.length >= DDP_HEADER + 3 * 256 && folder.length == alone.length &&
                  mixed.length == alone.length);
        cr_expect_arr_eq(folder.bytes, alone.bytes, alone.length, "%s", flags[i]);
        cr_expect_arr_eq(mixed.bytes, alone.bytes, alone.length, "%s", flags[i]);
    }
}

// The first light of a program with state: red and green count the ticks that it has drawn.
static void save_tally(const char *path, int name) {
    save(path,
         text_format(&test_memory,
                     "n = vis.floor (vis.integrate 60 + 0.5)\nscreen = vis.output [vis.rgb (vis.floor (n / 256) / "
                     "255) (n %% 256 / 255) (%d / 255)] { width = 1, height = 1 }\n",
                     name));
}

enum { ORIGIN = 9 * 3600, SHARED_RATE = 50 };

static int frames_since_origin(int zone) {
    struct timespec now;
    cr_assert(timespec_get(&now, TIME_UTC));
    return (int)((now.tv_sec + zone - ORIGIN) % SECONDS_A_DAY * SHARED_RATE + now.tv_nsec / (1000000000 / SHARED_RATE));
}

// Two processes join, one after the other, `late` seconds after their clock's origin. A busy machine may drop any of
// their frames. Each frame that arrives must be what the same show has when it is played from the origin, at a later
// moment than the frame before it, and at one that is past but not before the process began.
static void expect_in_step(const char *flags, int late) {
    enum { CHECKED_FRAMES = 25, SPARE_SECONDS = 100 };
    drive(0, "voltac export %s -o all.fseq --fps %d --threads 1 --duration %d", flags, SHARED_RATE,
          late + SPARE_SECONDS);
    const text file = load("all.fseq");
    const char *frames = file.bytes + (uint8_t)file.bytes[4];
    const int zone = zone_at(ORIGIN + late);
    receiver controllers[] = {receiver_open(), receiver_open()};
    for (receiver *each = controllers; each < controllers + COUNT_OF(controllers); each++) {
        size_t frame = (size_t)frames_since_origin(zone);
        drive(
            0,
            "%s voltac stream %s --clock 9am --fps %d --duration %d --to ddp://127.0.0.1:%u >out 2>&1 & echo $! >>pids",
            zone_setting(zone), flags, SHARED_RATE, SPARE_SECONDS, each->port);
        for (int i = 0; i < CHECKED_FRAMES; i++, frame++) {
            const datagram got = receiver_next(each, 30000);
            const size_t latest = (size_t)frames_since_origin(zone);
            cr_assert(got.length && latest < (size_t)(late + SPARE_SECONDS) * SHARED_RATE);
            while (frame <= latest && memcmp(frames + 3 * frame, got.bytes + DDP_HEADER, 3) != 0)
                frame++;
            cr_assert_leq(frame, latest, "frame %d of process %td is %06x", i, each - controllers, light_in(got));
        }
    }
    drive(0, "kill $(cat pids)");
}

Test(shows, a_process_that_joins_a_shared_clock_has_the_state_and_the_dither_of_the_others) {
    save_tally("a.volta", 100);
    expect_in_step("a.volta --brightness 90%", 120);
}

// The processes join during the fade that follows 64 seconds: a round of 20, three times, and then 4.
Test(shows, a_process_that_joins_a_shared_clock_finds_the_entry_and_the_fade) {
    save_tally("b.volta", 200);
    save("a.playlist", "a.volta for 4 fade 2 level=9\nb.volta for 16 fade 15\n");
    expect_in_step("a.playlist", 65);
}

static uint32_t light_on_shared_clock(const char *file, int late, const char **err) {
    *err = drive(0, "%s voltac stream %s --clock wall --dither none --duration 0.01 --to ddp://127.0.0.1:%u",
                 zone_setting(zone_at(12 * 3600 + late)), file, controller.port)
               .err;
    return receive_all(&controller).lights[0];
}

Test(shows, a_shared_clock_keeps_its_turns_through_hours_and_broken_entries) {
    const char *err;
    save_counter("c.volta", 50);
    save("a.playlist", "a.volta for 7min\ngone.volta for 5min from 6pm until 3am\nb.volta for 5min from 6pm until 3am\n"
                       "c.volta for 3min\n");
    const struct {
        int minutes;
        uint32_t name;
    } cases[] = {{61, 100}, {68, 50}, {6 * 60 + 8, 200}, {13 * 60 + 18, 50}, {23 * 60 + 51, 100}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(light_on_shared_clock("a.playlist", 60 * cases[i].minutes, &err) & 0xFF, cases[i].name,
                     "%d minutes", cases[i].minutes);
    save_tally("a.volta", 100);
    cr_expect_eq(light_on_shared_clock("a.volta", 23 * 3600, &err) >> 16, 600 / 256);
    expect_err((outcome){"stream", .err = err}, "warning[clock]");
}

Test(shows, a_shared_clock_starts_the_show_again_at_its_origin) {
    save("a.volta", "screen = vis.output [if vis.time < 3600 then #f00 else #00f] { width = 1, height = 1 }\n");
    drive(0, "%s voltac stream a.volta --clock 9am --duration 60 --to ddp://127.0.0.1:%u >out 2>&1 & echo $! >pid",
          zone_setting(zone_at(ORIGIN - 2)), controller.port);
    await_light(0xFFFFFF, 0xFF0000);
    drive(0, "kill $(cat pid)");
}
