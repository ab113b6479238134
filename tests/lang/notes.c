// The pattern notation: what each form plays, its errors and its limits.
#include "lang/notes.h"

#include "ir/base/limits.h"
#include "tests/lang/sketch.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    workspace ws;
    const char *notation;
    int64_t first, cycles;
    char events[512]; // Each as "midi@start+duration", with starts counted from the first cycle.
    const char *reports;
    uint32_t count;
} performance;

static void put_fraction(text *out, const char *before, int64_t numerator, int64_t denominator) {
    text_printf(out, "%s%" PRId64, before, numerator);
    if (denominator != 1)
        text_printf(out, "/%" PRId64, denominator);
}

static void play(void *argument) {
    performance *run = argument;
    arena *memory = &run->ws.memory;
    const char *source = text_format(memory, "p = !\"%s\"", run->notation);
    uint32_t length = (uint32_t)strlen(source), file = source_add(&run->ws, "test.volta", source, length, false);
    const notes_pattern *pattern =
        notes_parse(&run->ws, &(notes_dictionary){0}, run->notation, (volta_span){file, 4, length}, 0);
    cr_assert_eq(!pattern, run->ws.error_count > 0);
    if (!pattern || !notes_check_pitches(&run->ws, pattern))
        return;
    notes_event *events = ARENA_NEW(memory, notes_event, notes_most_events(pattern));
    text out = {.memory = memory};
    for (int64_t cycle = run->first; cycle < run->first + run->cycles; cycle++) {
        uint32_t count = notes_cycle(pattern, cycle, events);
        run->count += count;
        for (const notes_event *event = events; event < events + count; event++) {
            notes_fraction start = event->start;
            text_printf(&out, "%s%g", out.length ? " " : "", event->midi);
            put_fraction(&out, "@", start.numerator - run->first * start.denominator, start.denominator);
            put_fraction(&out, "+", event->duration.numerator, event->duration.denominator);
        }
    }
    (void)snprintf(run->events, sizeof run->events, "%s", text_string(&out));
}

static performance perform(const char *notation, int64_t first, int64_t cycles) {
    performance run = {.notation = notation, .first = first, .cycles = cycles};
    arena_guard(&run.ws.memory, play, &run);
    run.reports = sketch_reports(&run.ws);
    arena_release(&run.ws.memory);
    return run;
}

static void plays(const char *notation, int64_t cycles, const char *events) {
    performance run = perform(notation, 0, cycles);
    cr_expect_str_eq(run.events, events, "%s\nplays %s%s", notation, run.events, run.reports);
}

// The notation starts in column 7.
static void refuses(const char *notation, const char *report) {
    performance run = perform(notation, 0, 1);
    cr_expect(strstr(run.reports, report) && !strstr(run.reports, "; 1:"), "%.60s\nreports %s", notation, run.reports);
}

Test(notes, names) {
    plays("a4, C#2, bb3, b3, es1, af5, f##3, g, c-1, g9, 64.5", 1,
          "0@0+1 29@0+1 37@0+1 55@0+1 55@0+1 58@0+1 59@0+1 64.5@0+1 69@0+1 80@0+1 127@0+1");
}

Test(notes, sequences_and_rests) {
    plays("1 ~ [2 [- 3]]", 1, "1@0+1/3 2@2/3+1/6 3@11/12+1/12");
    plays(" 1\t\r\n  2\xC2\xA0", 2, "1@0+1/2 2@1/2+1/2 1@1+1/2 2@3/2+1/2");
    plays("1 2 . 3", 1, "1@0+1/4 2@1/4+1/4 3@1/2+1/2");
    plays("~ 3, 1 2 4", 1, "1@0+1/3 2@1/3+1/3 3@1/2+1/2 4@2/3+1/3");
}

Test(notes, weights_and_repeats) {
    plays("1@1.5 2", 1, "1@0+3/5 2@3/5+2/5");
    plays("1 _ _ 2", 1, "1@0+3/4 2@3/4+1/4");
    plays("1 ! 2", 1, "1@0+1/3 1@1/3+1/3 2@2/3+1/3");
    plays("<1 2>!2", 2, "1@0+1/2 1@1/2+1/2 2@1+1/2 2@3/2+1/2");
}

Test(notes, alternation_and_polymeter) {
    plays("<1 <2 3>>", 4, "1@0+1 2@1+1 1@2+1 3@3+1");
    plays("<1@2 2>", 4, "1@0+2 2@2+1 1@3+2");
    plays("{1 2 3}%2", 2, "1@0+1/2 2@1/2+1/2 3@1+1/2 1@3/2+1/2");
    plays("{1, 5 6}", 2, "1@0+1 5@0+1 1@1+1 6@1+1");
}

Test(notes, speeds) {
    plays("1*2.5", 1, "1@0+2/5 1@2/5+2/5 1@4/5+2/5");
    plays("[1 2]/3", 3, "1@0+3/2 2@3/2+3/2");
    plays("1*<2 0 ~ 1>", 4, "1@0+1/2 1@1/2+1/2 1@3+1");
    plays("1*0.3333333333", 4, "1@0+3 1@3+3");
}

Test(notes, euclidean_rhythms) {
    plays("1(3,7)", 1, "1@0+1/7 1@2/7+1/7 1@4/7+1/7");
    plays("1(2,7,1)", 1, "1@1/7+1/7 1@4/7+1/7");
    plays("1(-2,3)", 1, "1@2/3+1/3");
    plays("[1 2](2,<2 3>)", 2, "1@0+1/2 2@1/2+1/2 1@1+1/3 1@4/3+1/3");
    for (unsigned pulses = 0; pulses <= NOTES_EUCLID_STEPS; pulses++) {
        char notation[32];
        (void)snprintf(notation, sizeof notation, "1(%u,%d)", pulses, NOTES_EUCLID_STEPS);
        cr_assert_eq(perform(notation, 0, 1).count, pulses);
    }
}

Test(notes, chance_is_fair_and_repeatable) {
    cr_expect_float_eq(perform("1*100?", 0, 20).count, 1000.0, 80);
    cr_expect_float_eq(perform("1*100?0.9", 0, 20).count, 200.0, 50);
    cr_expect_float_eq(perform("1*100??", 0, 20).count, 500.0, 70, "two tosses are not independent");
    cr_expect_float_eq(perform("1 | ~ | ~ | ~", 0, 2000).count, 500.0, 70);
    plays("1?0 2?1", 1, "1@0+1/2");
    cr_expect_str_eq(perform("[1|2|3]*8", 5, 2).events, perform("[1|2|3]*8", 5, 2).events);
    cr_expect_str_neq(perform("[1|2|3]*8", 5, 2).events, perform("[1|2|3]*8", 7, 2).events);
}

Test(notes, late_cycles_are_exact) {
    const char *finest = "[1@32767 [2@32767 3]]";
    const char *played = "1@0+32767/32768 2@32767/32768+32767/1073741824 3@1073741823/1073741824+1/1073741824";
    cr_expect_str_eq(perform(finest, NOTES_CYCLES - 1, 1).events, played);
    cr_expect_eq(perform(finest, NOTES_CYCLES, 1).count, 0);
    cr_expect_str_eq(perform("<1 2 3>*1.5", 1296002, 1).events, "1@0+2/3 2@2/3+2/3");
}

Test(notes, errors_point_inside_the_string) {
    refuses("c4 #4", "1:10 pattern: expected a note or a sound, found '#4'");
    refuses("c4\n  1.2.3", "2:3 pattern: expected a note or a sound, found '1.2.3'");
    refuses("bd:0.5", "1:10 pattern: expected a sound's variant");
    refuses("bd .. sd", "1:7 pattern: expected a single note or number");
    refuses("c4 a9", "1:10 pattern: expected a note from c-1 to g9");
    refuses("c4*0x10", "1:10 pattern: expected a number");
    refuses("", "1:7 pattern: expected a note, a rest or a bracket, found the end of the pattern");
    refuses("c4 \xE2\x99\xAF", "1:10 pattern: expected a note, a rest or a bracket, found a character");
    refuses("c4 [e4 <g4]", "1:14 unclosed: unclosed '<'");
    refuses("c4 [e4", "1:10 unclosed: unclosed '['");
    refuses("c4]", "1:9 pattern");
    refuses("<c4 | e4>", "1:11 pattern: expected '>', found '|'");
    refuses("c4*e4", "1:10 pattern: expected a number, found 'e4'");
    refuses("c4/0", "1:10 pattern: expected a positive speed");
    refuses("c4*<1 -1>", "1:10 pattern: expected a positive speed");
    refuses("c4@0", "1:10 pattern: expected a positive length");
    refuses("c4@.5@.5", "1:12 pattern: expected a step with some length left");
    refuses("c4!1.5", "1:10 pattern: expected a whole number of repeats");
    refuses("c4?2", "1:10 pattern: expected a chance from 0 to 1");
    refuses("c4(3)", "1:11 pattern: expected ','");
    refuses("c4(1.5,8)", "1:9 pattern: expected whole numbers");
    refuses("c4(8,3)", "1:9 pattern: expected at least one step, and no more pulses than steps");
    refuses("c4(0,0)", "1:9 pattern: expected at least one step");
}

Test(notes, limits) {
    cr_expect_eq(perform("c4*16384", 0, 1).count, NOTES_MOST_EVENTS);
    refuses("c4*16385", "limit: this pattern passes the limit of 16384 notes");
    const char *const excessive[] = {"c4*1e9",        "c4*1e999",  "~*1e9",           "c4!1e9",
                                     "c4/1e-7",       "c4(3,257)", "[[c4*99]*99]*99", "[1@32768 [2@32767 3]]",
                                     "c4/99999/99999"};
    for (size_t i = 0; i < COUNT_OF(excessive); i++)
        refuses(excessive[i], " limit: ");
}

Test(notes, a_long_tune_counts_only_its_densest_bar) {
    const char *tune = sketch_nest("<", "[c4 e4 g4 b4] ", ">*16", "", 1000);
    cr_expect_eq(perform(tune, 70, 1).count, 64);
}

Test(notes, nesting_limit) {
    const char *inside = sketch_nest("", "[", "1", "]", LIMIT_NESTING - 2);
    plays(inside, 1, "1@0+1");
    const char *beyond[] = {sketch_nest("", "[", "1", "]", LIMIT_NESTING - 1), sketch_nest("", "[", "1", "]", 100000),
                            sketch_nest("", "1(", "1", ",1)", 100000), sketch_nest("", "", "1", "*1", 100000)};
    for (size_t i = 0; i < COUNT_OF(beyond); i++)
        refuses(beyond[i], "limit: this pattern passes the limit of 256 levels");
}

Test(notes, two_dots_run_through_the_steps_between_and_a_caret_changes_nothing) {
    plays("c4 .. d4 [^61 .. 60]", 1, "60@0+1/6 61@1/6+1/6 62@1/3+1/6 61@1/2+1/4 60@3/4+1/4");
}
