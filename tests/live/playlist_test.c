// Reading a playlist file, as people type and save it.
#include "runtime/lights/playlist.h"
#include "tests/cli/drive.h"

#include <string.h>

DRIVE_SUITE(playlist_file);

typedef struct {
    workspace ws;
    const char *described;
} reading;

// Each entry as "PATH SECONDS FADE FROM UNTIL SETTINGS...;", and then each error as "LINE:COLUMN MESSAGE;".
static void describe(void *argument) {
    reading *job = argument;
    text out = {.memory = &job->ws.memory};
    playlist list;
    const bool loaded = playlist_load(&job->ws, "set/a.playlist", &list);
    cr_expect_eq(loaded, !job->ws.error_count);
    VEC_EACH (entry, list) {
        text_printf(&out, "%s %g %g %u %u", entry->path, entry->seconds, entry->fade, entry->from, entry->until);
        VEC_EACH (setting, entry->settings)
            text_printf(&out, " %s", *setting);
        text_put(&out, ";");
    }
    VEC_EACH (error, job->ws.diagnostics) {
        const source_place place = source_locate(&job->ws, error->span);
        text_printf(&out, "%u:%u %s;", place.line, place.column, error->message);
    }
    job->described = text_format(&test_memory, "%s", text_string(&out));
}

static void expect_read(const char *const (*cases)[2], size_t count) {
    drive(0, "mkdir set");
    for (size_t i = 0; i < count; i++) {
        reading job = {0};
        save("set/a.playlist", cases[i][0]);
        cr_assert(arena_guard(&job.ws.memory, describe, &job));
        cr_expect(!strncmp(job.described, cases[i][1], strlen(cases[i][1])), "'%s' gave '%s'", cases[i][0],
                  job.described);
        arena_release(&job.ws.memory);
    }
}

Test(playlist_file, every_spelling_gives_the_same_entry) {
    const char *const fire = "set/my fire.volta 90 3 1080 1410 cooling=70 tint=#f80;";
    const char *const cases[][2] = {
        {"\"my fire.volta\" for 1:30 fade 3s from 18:00 until 23:30 cooling=70 tint=#f80\n", fire},
        {"\uFEFF# Evening\r\n\r\n  my fire.volta FOR 90 Fade 3 FROM 6PM Until 11:30 pm cooling = 70 tint=#f80 # "
         "hot\r\n",
         fire},
        {"my fire.volta\tfor\t1m30s\tfade 3000ms\tfrom 18.00 to 23.30\tcooling=70\ttint='#f80' -- hot", fire},
        {",,,\rmy fire.volta,\"for 00:01:30\",fade 3 seconds,from 18:00:00-23:30:00,cooling=70,tint=#f80,,\r", fire},
        {"// Evening\n'my fire.volta'; cooling=70; tint=#f80; till 2330; from 18h; fade: 3; for 1.5 min", fire},
        {"\u201Cmy fire.volta\u201D for\u00A090 fade 3 from 6\u202Fp.m.\u201311.30pm cooling=70 tint=\u201C#f80\u201D",
         fire},
        {"a.volta\nsub\\B.VBC\n/c.volta fade=2 for=-1",
         "set/a.volta -1 -1 0 0;set/sub/B.VBC -1 -1 0 0;/c.volta -1 -1 0 0 fade=2 for=-1;"},
        {"a.volta from 12am until noon\na.volta from 12:30pm until 24:00\na.volta from 22:00\na.volta until 06:15",
         "set/a.volta -1 -1 0 720;set/a.volta -1 -1 750 0;set/a.volta -1 -1 1320 0;set/a.volta -1 -1 0 375;"}};
    expect_read(cases, COUNT_OF(cases));
}

Test(playlist_file, a_mistake_has_its_place_and_spares_the_other_lines) {
    const char *const cases[][2] = {{"a.volta fro 90\r\nb.volta",
                                     "set/b.volta -1 -1 0 0;1:9 expected 'for', 'fade', 'from', 'until' or NAME=VALUE"},
                                    {"\nfire for 90", "2:1 an entry starts with a .volta or .vbc file, found 'fire'"},
                                    {"a.volta for 0", "1:13 'for' takes a length of more than 0"},
                                    {"a.volta for 1:75", "1:13 'for' takes a length"},
                                    {"a.volta for 25h", "1:13 'for' takes a length"},
                                    {"a.volta for 2 weeks", "1:15 expected"},
                                    {"a.volta for 1,5", "1:15 expected"},
                                    {"a.volta speed=0,5", "1:17 expected"},
                                    {"a.volta for 1 for 2", "1:15 an entry takes 'for' only once"},
                                    {"a.volta from 24:30", "1:14 'from' takes a time of day"},
                                    {"a.volta from 18.5", "1:14 'from' takes a time of day"},
                                    {"a.volta until 13pm", "1:15 'until' takes a time of day"},
                                    {"a.volta from 6 until 11pm", "1:22 only one of the two times says am or pm"},
                                    {"a.volta from 6pm until 11:30", "1:24 only one of the two times says am or pm"},
                                    {"a.volta speed=", "1:9 a control is set as NAME=VALUE"},
                                    {"# nothing\n", "0:0 the playlist 'set/a.playlist' has no entries"}};
    expect_read(cases, COUNT_OF(cases));
}

Test(playlist_file, a_thousand_entries_are_the_most) {
    save("a.volta", "screen = #f00\n");
    save("script", "");
    for (int count = 1000; count <= 1001; count++) {
        const outcome played = drive(0,
                                     "seq %d | sed s/.*/a.volta/ >a.playlist && "
                                     "voltac play a.playlist --backend vm --size 1x1 --script script",
                                     count);
        cr_expect_eq(strstr(played.err, "a.playlist:1001:1: error[limit]") != NULL, count > 1000, "%s", played.err);
    }
}
