// What only a device has to deal with: uneven frames and bursts, two effects at once, and images from strangers.
#include "backends/bytecode/bytecode.h"
#include "tests/cli/drive.h"
#include "tests/listener/rig.h"
#include "vm/player/listener_image.h"

#include <string.h>

TestSuite(device, .fini = rig_end);

enum { RATE = 16000 };

static const char everything[] =
    "k = control 1 { max = 4 }\nenvelope = follow (k * tapLive audioIn)\nloud = vis.level audioIn\n"
    "b = vis.bands audioIn\nbars = vis.spectrum audioIn { bars = 4 }\nhits = vis.count audioIn\n"
    "screen = envelope + loud + b.low + b.high + bars + hits";

static void expect_same_inputs(const effect *a, const effect *b) {
    cr_assert_arr_eq(a->machine->inputs, b->machine->inputs, a->graph->input_slots * sizeof(double));
}

// Plays a tone at a quarter of the rate, whose samples are 0, size, 0 and -size.
static void play_tone(vvm_microphone *microphone, int16_t size, size_t milliseconds) {
    for (size_t i = 0; i < milliseconds * RATE / 4000; i++)
        vvm_microphone_hear(microphone, (const int16_t[]){0, size, 0, (int16_t)-size}, 4);
}

// Starts a microphone, and gives it time to find its offset.
static void start(vvm_microphone *microphone, effect *playing) {
    vvm_microphone_start(microphone, RATE);
    play_tone(microphone, 0, 4000);
    effect_tick(playing, microphone, 0);
}

Test(device, the_size_of_a_burst_and_a_second_effect_change_nothing) {
    const sound drums = sound_make(SOUND_DRUMS, RATE);
    effect alone = effect_open(everything), shared = effect_open(everything);
    effect other = effect_open("screen = vis.spectrum audioIn { size = 99 } + vis.onset audioIn + follow (tapLive "
                               "audioIn) { release = 1s }");
    vvm_microphone whole, pieces;
    vvm_microphone_start(&whole, RATE);
    vvm_microphone_start(&pieces, RATE);
    for (size_t tick = 0, done = 0; tick < SOUND_TICKS; tick++) {
        effect_tick(&alone, &whole, TICK_MICROSECONDS);
        effect_tick(&other, &pieces, TICK_MICROSECONDS);
        effect_tick(&shared, &pieces, TICK_MICROSECONDS);
        expect_same_inputs(&alone, &shared);
        sound_play(&drums, &whole, tick, tick + 1);
        for (size_t end = (tick + 1) * RATE / TICK_RATE, count = 0; done < end; done += count++)
            vvm_microphone_hear(&pieces, drums.device + done, count = count < end - done ? count : end - done);
    }
    cr_expect_eq(effect_input(&alone, "hits.count"), 8);
}

Test(device, an_offset_is_silent_from_the_start_and_soon_after_it_moves) {
    effect playing = effect_open(everything), quiet = effect_open(everything);
    vvm_microphone microphone;
    vvm_microphone_start(&microphone, RATE);
    for (int tick = 0; tick < 360; tick++) {
        effect_tick(&playing, &microphone, TICK_MICROSECONDS);
        if (tick <= 300)
            expect_same_inputs(&playing, &quiet);
        for (int i = 0; i < RATE / TICK_RATE; i++)
            vvm_microphone_hear(&microphone, &(int16_t){tick < 300 ? 30000 : -20000}, 1);
    }
    cr_expect_lt(effect_input(&playing, "loud.level"), 1e-4);
}

Test(device, a_slow_frame_misses_no_onset_or_peak) {
    effect playing = effect_open("hits = vis.count audioIn\ntop = vis.peak audioIn\nscreen = hits + top");
    vvm_microphone microphone;
    start(&microphone, &playing);
    play_tone(&microphone, 16384, 2);
    play_tone(&microphone, 0, 100);
    effect_tick(&playing, &microphone, 102000);
    cr_expect_float_eq(effect_input(&playing, "top.peak"), 0.5, 0.001);
    for (int i = 0; i < 3; i++) {
        play_tone(&microphone, 16384, 2);
        play_tone(&microphone, 0, 300);
    }
    effect_tick(&playing, &microphone, 906000);
    cr_expect_eq(effect_input(&playing, "hits.count"), 4);
}

Test(device, smoothing_goes_by_time_at_any_frame_rate) {
    static const uint32_t frames[] = {2, 10, 50}; // In milliseconds.
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        effect playing = effect_open("bar = vis.spectrum audioIn { bars = 1, size = 48, smooth = 0.98 }\nscreen = bar");
        vvm_microphone microphone;
        start(&microphone, &playing);
        for (uint32_t time = 0; time < 1000; time += frames[i]) {
            play_tone(&microphone, INT16_MAX, frames[i]);
            effect_tick(&playing, &microphone, 1000 * frames[i]);
        }
        cr_expect_float_eq(effect_input(&playing, "bar.bar0"), 1 - pow(0.98, TICK_RATE), 0.015);
    }
}

Test(device, an_onset_is_a_short_note_with_no_pitch) {
    effect playing =
        effect_open("mic = audioIn\nnotes = vis.emit mic (\\n -> vis.grey (n.vel + n.pitch + n.duration))\n"
                    "down = vis.held mic\nlowC = vis.count mic { note = 36 }\n"
                    "screen = notes * (down + lowC)");
    vvm_microphone microphone;
    start(&microphone, &playing);
    play_tone(&microphone, 4096, 10);
    effect_tick(&playing, &microphone, 10000);
    cr_expect_eq(effect_input(&playing, "down.held"), 1);
    cr_expect_eq(effect_input(&playing, "lowC.count"), 0);
    cr_expect_eq(effect_input(&playing, "notes.midi0"), IR_NO_PITCH);
    cr_expect_float_eq(effect_input(&playing, "notes.vel0"), 0.5, 0.01);
    cr_expect_float_eq(effect_input(&playing, "notes.duration0"), 0.05, 0.001);
    for (int i = 0; i < 6; i++)
        effect_tick(&playing, &microphone, 10000);
    cr_expect_eq(effect_input(&playing, "down.held"), 0);
}

Test(device, other_tracks_and_signals_are_left_to_the_host) {
    effect playing = effect_open("drum = vis.level (play \"kick\" !\"c2\")\nnote = pitchOf audioIn\n"
                                 "cube = let x = tapLive audioIn in follow (x * x * x)\nall = vis.peak \"master\"\n"
                                 "hits = vis.count audioIn + vis.count (play \"hat\" !\"c2\")\n"
                                 "screen = drum + note + cube + all + hits");
    vvm_microphone microphone;
    start(&microphone, &playing);
    vvm_set_input(playing.machine, vvm_find_input(playing.machine, "drum.level"), 0.75);
    play_tone(&microphone, 1024, 30);
    effect_tick(&playing, &microphone, 30000);
    cr_expect_eq(effect_input(&playing, "drum.level"), 0.75);
    cr_expect_eq(effect_input(&playing, "note.hertz"), 0);
    cr_expect_eq(effect_input(&playing, "cube"), 0);
    cr_expect_gt(effect_input(&playing, "all.peak"), 0.03);
    cr_expect_eq(effect_input(&playing, "hits.count"), 1);
    cr_expect_eq(effect_input(&playing, "hits#2.count"), 0);
}

Test(device, with_no_microphone_the_inputs_stay_as_they_are) {
    static const uint32_t rates[] = {0, VVM_LOWEST_SAMPLE_RATE - 1, VVM_HIGHEST_SAMPLE_RATE + 1};
    effect playing = effect_open(everything);
    vvm_set_input(playing.machine, vvm_find_input(playing.machine, "envelope"), 0.75);
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        vvm_microphone microphone;
        vvm_microphone_start(&microphone, rates[i]);
        play_tone(&microphone, 9999, 30);
        effect_tick(&playing, &microphone, 30000);
        cr_expect_eq(effect_input(&playing, "envelope"), 0.75);
    }
}

Test(device, an_edit_keeps_its_envelope_and_analysis_stops_once_nothing_reads_it) {
    effect playing = effect_open(everything), edited = effect_open(everything);
    vvm_microphone microphone;
    start(&microphone, &playing);
    play_tone(&microphone, 16384, 100);
    effect_tick(&playing, &microphone, 100000);
    vvm_inherit(edited.machine, playing.machine);
    effect_tick(&edited, &microphone, 0);
    cr_expect_gt(effect_input(&edited, "envelope"), 0.25);
    cr_expect_eq(effect_input(&edited, "envelope"), effect_input(&playing, "envelope"));
    cr_expect_eq(effect_input(&edited, "hits.count"), 1);
    play_tone(&microphone, 0, 2000);
    cr_expect(!microphone.followers[0].lease && !microphone.levels.lease && !microphone.onsets.lease);
}

Test(device, limits_on_followers_and_measurements) {
    text source = {.memory = &rig_memory};
    for (int i = 0; i <= VVM_MOST_MEASUREMENTS; i++)
        text_printf(&source, "f%d = follow (tapLive audioIn) { release = %dms }\n", i, 50 + 10 * i);
    text_put(&source, "screen = 0");
    for (int i = 0; i <= VVM_MOST_MEASUREMENTS; i++)
        text_printf(&source, " + f%d", i);
    effect playing = effect_open(source.bytes);
    vvm_microphone microphone;
    start(&microphone, &playing);
    play_tone(&microphone, 16384, 100);
    play_tone(&microphone, 0, 100);
    effect_tick(&playing, &microphone, 200000);
    const double *levels = playing.machine->inputs;
    cr_expect_gt(levels[VVM_MOST_FOLLOWERS - 1], levels[VVM_MOST_FOLLOWERS - 2]);
    cr_expect_eq(levels[VVM_MOST_FOLLOWERS], levels[VVM_MOST_FOLLOWERS - 1]);
    cr_expect_gt(levels[VVM_MOST_MEASUREMENTS - 1], 0);
    cr_expect_eq(levels[VVM_MOST_MEASUREMENTS], 0);
}

Test(device, the_listing_names_each_measurement_and_no_family_is_added) {
    const effect playing = effect_open(everything), plain = effect_open("screen = vis.level audioIn");
    text listing = {.memory = &rig_memory};
    bytecode_list((bytecode_image){.bytes = playing.image, .size = playing.bytes}, &listing);
    cr_expect(strstr(listing.bytes, "microphone: onsets as the notes of hits\nmicrophone: follow to input"), "%s",
              listing.bytes);
    cr_expect_eq(plain.listener.count, 1);
    cr_expect_eq(((const vvm_header *)plain.image)->families, VVM_FAMILY_CORE);
}

static vvm_measurement *find(const effect *playing, vvm_measurement_kind kind) {
    vvm_measurement *each = (vvm_measurement *)playing->listener.measurements;
    while (each->kind != kind)
        each++;
    return each;
}

#define EXPECT_IGNORED(kind, change)                                     \
    do {                                                                 \
        memcpy(playing.image, sound_image, playing.bytes);               \
        effect_restart(&playing);                                        \
        find(&playing, VVM_MEASURE_##kind)->change;                      \
        effect_restart(&playing);                                        \
        cr_expect_eq(playing.listener.count, 0, "accepted %s", #change); \
    } while (0)

Test(device, an_image_with_a_bad_measurement_plays_without_the_microphone) {
    effect playing = effect_open(everything);
    const void *sound_image = memcpy(arena_allocate(&rig_memory, playing.bytes, 1), playing.image, playing.bytes);
    const uint16_t inputs = (uint16_t)playing.graph->input_slots, knob = (uint16_t)vvm_find_input(playing.machine, "k");
    EXPECT_IGNORED(FOLLOW, kind = VVM_MEASURE_KINDS);
    EXPECT_IGNORED(FOLLOW, slot = inputs);
    EXPECT_IGNORED(FOLLOW, slot = knob);
    EXPECT_IGNORED(FOLLOW, control = inputs);
    EXPECT_IGNORED(FOLLOW, first = 1);
    EXPECT_IGNORED(FOLLOW, attack = NAN);
    EXPECT_IGNORED(FOLLOW, release = -1);
    EXPECT_IGNORED(LEVEL, first = 2);
    EXPECT_IGNORED(BANDS, first = 3);
    EXPECT_IGNORED(SPECTRUM, bins = VVM_FEWEST_BINS - 1);
    EXPECT_IGNORED(SPECTRUM, bins = VVM_MOST_BINS + 1);
    EXPECT_IGNORED(SPECTRUM, bars = 3);
    EXPECT_IGNORED(SPECTRUM, bars = VVM_MOST_BARS + 1);
    EXPECT_IGNORED(SPECTRUM, window = VVM_WINDOW_RECTANGLE + 1);
    EXPECT_IGNORED(SPECTRUM, bar_ratio = INFINITY);
    EXPECT_IGNORED(ONSETS, track = (uint16_t)VVM_COUNT(&playing.machine->image, NAMES));

    memcpy(playing.image, sound_image, playing.bytes);
    effect_restart(&playing);
    ((vvm_measurements_end *)(find(&playing, VVM_MEASURE_ONSETS) + playing.listener.count))->count++;
    effect_restart(&playing);
    cr_expect_eq(playing.listener.count, 0);
}

// The sanitizers watch the arithmetic here. A full square wave has a fundamental of 4 / pi, which shows as full height.
Test(device, the_loudest_sound_overflows_nothing_at_any_setting) {
    static const uint32_t rates[] = {VVM_LOWEST_SAMPLE_RATE, 11025, VVM_HIGHEST_SAMPLE_RATE};
    effect playing =
        effect_open("a = vis.spectrum audioIn { size = 1024, bars = 1, window = \"rect\", scale = \"log\" }\n"
                    "b = vis.spectrum audioIn { size = 8, bars = 512, scale = \"log\" }\n"
                    "c = follow (tapLive audioIn) { attack = 0, release = 1e30 }\nd = vis.level audioIn\n"
                    "screen = a + b + c + d + (vis.bands audioIn).mid + vis.onset audioIn");
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        vvm_microphone microphone;
        vvm_microphone_start(&microphone, rates[i]);
        for (uint32_t sample = 0; sample < 16000; sample++) {
            if (sample % 1000 == 999)
                effect_tick(&playing, &microphone, TICK_MICROSECONDS);
            vvm_microphone_hear(&microphone, &(int16_t){sample & 8 ? INT16_MAX : INT16_MIN}, 1);
        }
        cr_expect_float_eq(effect_input(&playing, "a.bar0"), 1, 0.03);
        cr_expect_float_eq(effect_input(&playing, "c"), 1, 0.01);
        cr_expect_float_eq(effect_input(&playing, "d.level"), 1, 0.01);
    }
}
