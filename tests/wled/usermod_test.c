// The WLED usermod, compiled against a stand-in for WLED.
#include "tests/cli/drive.h"
#include "tests/wled/host.h"
#include "vm/vvm.h"

#include <stdlib.h>
#include <string.h>

DRIVE_SUITE(usermod);

static void upload(const char *name, const char *source, const char *flags) {
    save("effect.volta", source);
    drive(0, "voltac effect.volta --emit bytecode %s -o %s.vbc", flags, name);
    host_note_upload();
}

static host_segment segments[3];

static void play(size_t segment, const char *name, uint16_t width, uint16_t height) {
    host_frame(NULL, 0);
    segments[segment] = (host_segment){.mode = host_find(name), .width = width, .height = height};
    cr_assert(segments[segment].mode, "there is no effect '%s'", name);
}

static uint32_t next_pixel(void) {
    host_frame(segments, 1);
    return segments[0].pixels[0];
}

static void expect_info(const char *words) { cr_expect(strstr(host_info(), words), "%s", host_info()); }

static vvm *open_vm(const char *path, const host_segment *segment) {
    enum { BYTES = 1 << 18 };
    const text image = load(path);
    const vvm_config config = {.layer = {.width = segment->width,
                                         .height = segment->height,
                                         .depth = 1,
                                         .bytes = 2,
                                         .channels = 3,
                                         .order = {VVM_RED, VVM_GREEN, VVM_BLUE}}};
    vvm *machine;
    cr_assert_eq(
        vvm_prepare(image.bytes, image.length, &config, ARENA_NEW(&test_memory, uint8_t, BYTES), BYTES, &machine),
        VVM_OK);
    return machine;
}

// A gamma of 2.2 cannot make every bright code, and comes within 1 of each.
static void expect_frame(vvm *machine, const host_segment *segment) {
    uint8_t samples[3 * HOST_MOST_PIXELS];
    vvm_wire wire = vvm_plain_wire(1);
    wire.dither = VVM_DITHER_NONE;
    vvm_advance(machine, 1000 * HOST_FRAME_MS);
    vvm_correct(vvm_layer_of(machine), &wire, 0, samples);
    int worst = 0, brightest = 0;
    for (int i = 0; i < 3 * segment->width * segment->height; i++) {
        const int error = abs(host_light((uint8_t)(segment->pixels[i / 3] >> (16 - 8 * (i % 3)))) - samples[i]);
        worst = error > worst ? error : worst;
        brightest = samples[i] > brightest ? samples[i] : brightest;
    }
    cr_assert(worst <= (host.gamma > 0) && brightest > 0, "off by %d, with at most %d", worst, brightest);
}

Test(usermod, an_effect_plays_its_own_notes) {
    upload("song", "screen = vis.rgb (vis.held (play \"sine\" !\"~ c4\")) 0 0\n", "--size 4x1");
    host_start();
    play(0, "song", 4, 1);
    for (int frame = 0; frame * HOST_FRAME_MS < 2500; frame++) {
        const int milliseconds = frame * HOST_FRAME_MS;
        const uint32_t pixel = next_pixel();
        if (milliseconds % 1000 > 100)
            cr_assert_eq(pixel, milliseconds / 1000 == 1 ? 0xFF0000 : 0, "at %d ms", milliseconds);
    }
}

Test(usermod, segments_of_each_shape_show_the_pixels_of_the_vm) {
    upload("glow", "screen = vis.hsv (vis.ramp + vis.time) 1 (vis.noise { z = vis.time } * vis.rampY) |> vis.trails\n",
           "--size 60x9");
    host_start();
    play(0, "glow", 16, 9);
    play(1, "glow", 60, 1);
    vvm *flat = open_vm("glow.vbc", &segments[0]), *strip = open_vm("glow.vbc", &segments[1]);
    for (int frame = 0; frame < 20; frame++) {
        host.gamma = frame % 2 ? 2.2 : 0;
        segments[2] = segments[0]; // WLED draws such a copy during a transition.
        host_frame(segments, frame ? 3 : 2);
        expect_frame(flat, &segments[0]);
        expect_frame(strip, &segments[1]);
        cr_assert(!frame || !memcmp(segments[0].pixels, segments[2].pixels, sizeof segments[0].pixels));
    }
    for (int frame = 0; frame < 100; frame++)
        host_frame(NULL, 0);
    cr_expect_eq(host.blocks, 0);
}

Test(usermod, controls_are_on_sliders_check_boxes_and_colours) {
    upload("knobs",
           "tint = control #ff0000\nred = control 0.8 { min = 0, max = 4 }\nplain = control true\nb = control 0\n"
           "c = control 0\nd = control 1\ngreenishnessOfIt = control 0\nextra = control 0.2\n"
           "screen = if plain then vis.rgb red greenishnessOfIt extra else tint\n",
           "--size 4x1");
    host_start();
    play(0, "knobs", 4, 1);
    cr_expect_str_eq(host_description(segments[0].mode),
                     "knobs@red,b,c,d,greenishness,plain,,;tint,,;;12;sx=51,ix=0,c1=0,c2=128,c3=0,o1=1");
    segments[0].speed = 51;
    segments[0].check1 = true;
    cr_expect_eq(next_pixel(), 0xCC0033);
    segments[0].speed = 10;
    segments[0].custom3 = 31;
    cr_expect_eq(next_pixel(), 0x28FF33);
    segments[0].check1 = false;
    segments[0].colours[0] = 0xFFC000;
    host.gamma = 2.2;
    cr_expect_eq(next_pixel(), 0xFFC000);
}

#define CLOCK "screen = vis.rgb (vis.tick / 255) "

Test(usermod, an_upload_is_picked_up_and_carries_on) {
    host_start();
    upload("clock", CLOCK "0 0\n", "--size 4x1");
    play(0, "clock", 4, 1);
    cr_expect_eq(next_pixel(), 0x000000);
    cr_expect_eq(next_pixel(), 0x010000);
    upload("clock", CLOCK "0 1\n", "--size 4x1");
    cr_expect_eq(next_pixel(), 0x0200FF);

    const text whole = load("clock.vbc");
    whole.bytes[whole.length / 2] ^= 1;
    save_bytes("clock.vbc", whole.bytes, whole.length);
    host_note_upload();
    cr_expect_eq(next_pixel(), 0x0300FF);
    expect_info("clock=it is damaged");
    upload("clock", CLOCK "1 0\n", "--size 4x1");
    cr_expect_eq(next_pixel(), 0x04FF00);
    cr_expect_null(strstr(host_info(), "clock"));
}

Test(usermod, an_effect_keeps_its_number_whatever_other_files_there_are) {
    upload("late", "screen = #fff\n", "--size 4x1");
    drive(0, "cp late.vbc early.vbc && cp late.vbc new.vbc && cp late.vbc 'a;b.vbc'");
    save("volta.txt", "gone\nlate\nearly\n");
    host_start();
    cr_expect(host_find("late") == 201 && host_find("early") == 202 && host_find("new") == 203);
    cr_expect_str_eq(host_description(200), "RSVD");
    cr_expect_str_eq(load("volta.txt").bytes, "gone\nlate\nearly\nnew\n\n\n\n\n\n\n\n\n\n\n\n\n");
    drive(0, "for i in $(seq 20); do cp late.vbc $i.vbc; done");
    host_note_upload();
    host_frame(NULL, 0);
    cr_expect(host_find("late") == 201 && strchr(host_description(200), '@'));
}

Test(usermod, what_is_too_large_or_too_slow_is_refused_with_the_reason) {
    upload("white", "screen = #fff\n", "--size 64x64");
    upload("trail", "screen = vis.trails (vis.colorize vis.noise \"neon\")\n", "--size 64x64");
    upload("heavy", "screen = vis.grey (sum (map (range 200) (\\k -> vis.noise { z = k + vis.time })) / 200)\n",
           "--size 64x64");
    drive(0, "head -c 32769 /dev/zero >big.vbc && echo text >text.vbc && : >empty.vbc");
    host_start();
    const char *const cases[][2] = {{"trail", "trail=it needs too much memory"},
                                    {"heavy", "heavy=its work could pass the budget"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        play(0, cases[i][0], 64, 64);
        segments[0].pixels[0] = 1;
        cr_expect_eq(next_pixel(), 0);
        expect_info(cases[i][1]);
    }
    expect_info("big=the file is too large");
    expect_info("text=it is not a Volta image");
    expect_info("empty=the file is empty");
    expect_info("memory=49152\nimage=32768\nbudget=3000000\nfamilies=63\n");
    cr_expect(!host_find("big") && !host_find("text"));

    play(0, "white", 32, 32);
    host.largest_block = 2000;
    cr_expect_eq(next_pixel(), 0);
    expect_info("white=there is not enough free memory");
    host = (host_state){.clock_step_ms = 300};
    play(0, "white", 32, 32);
    cr_expect_eq(next_pixel(), 0xFFFFFF);
    cr_expect_eq(next_pixel(), 0xFFFFFF);
    cr_expect_eq(next_pixel(), 0);
    expect_info("white=it is too slow");
}

Test(usermod, labels_and_axes_are_sliders_and_the_time_of_day_is_wleds) {
    upload("clock",
           "day = vis.timeOfDay\nspot = control (0, 0) { label = \"My spot\" }\n"
           "screen = vis.rgb (day / 86400) spot.x spot.y\n",
           "--size 4x1");
    host_start();
    play(0, "clock", 4, 1);
    cr_expect(strstr(host_description(segments[0].mode), "clock@My spot x,My spot y,,"));
    cr_expect_eq(next_pixel() >> 16, 108); // 10:10.
    host.local_time = 20000 * 86400 + 18 * 3600;
    cr_expect_eq(next_pixel() >> 16, 191);
}
