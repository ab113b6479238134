// Steps, choices, palettes, pairs, the pointer, the time of day and --seed, as each host takes them.
#include "tests/cli/drive.h"
#include "vm/vvm_controls.h"

#include <stdlib.h>
#include <string.h>

static void start(void) {
    drive_start();
    save("a.volta", "arms = control 3 { min = 1, max = 9, step = 2, label = \"Arms\", cc = 7 }\n"
                    "mode = choice [\"calm\", \"wild\", \"off\"]\n"
                    "centre = control (10, 20) { min = (0, 5), max = (50, 40), cc = 20 }\n"
                    "screen = vis.srgb ((arms + 100 * mode) / 255) (centre.x / 255) (centre.y / 255)\n");
    save("host.volta",
         "use vis\n"
         "screen = srgb (pointer.at.x - pointer.at.y) (if pointer.down then 1 else 0) (timeOfDay / 360 / 255)\n");
}

TestSuite(controls, .init = start, .fini = drive_end);

#define RGB(r, g, b) (0xFF000000U | (r) << 16 | (g) << 8 | (b))

static uint32_t shown(const char *path) { return pixel_at(path, 2, 2, 0, 0); }

static uint32_t rendered(const char *arguments) {
    drive(0, "voltac render %s --size 2x2 -o a.png", arguments);
    return shown("a.png");
}

Test(controls, a_source_and_its_image_take_the_same_settings) {
    drive(0, "voltac a.volta --emit bytecode -o a.vbc");
    for (int i = 0; i < 2; i++) {
        const char *file = i ? "a.vbc" : "a.volta";
        cr_expect_eq(
            rendered(text_format(&test_memory, "%s --set arms=6.2 --set mode=Wild --set 'centre=(30, 99)'", file)),
            RGB(107, 30, 40));
        cr_expect_eq(rendered(text_format(&test_memory, "%s --set mode=2 --set centre.y=7", file)), RGB(203, 10, 7));
        expect_err(drive(2, "voltac render %s --set mode=loud -o a.png", file), "one of calm, wild, off");
        expect_err(drive(2, "voltac render %s --set centre=3 -o a.png", file), "two numbers");
    }
}

Test(controls, an_image_describes_them_and_snaps_what_firmware_sets) {
    drive(0, "voltac a.volta --emit bytecode -o a.vbc");
    const text image = load("a.vbc");
    const vvm_control arms = vvm_describe_control(image.bytes, 0), mode = vvm_describe_control(image.bytes, 1),
                      y = vvm_describe_control(image.bytes, 3);
    cr_expect(!strcmp(arms.label, "Arms") && arms.step == 2 && !arms.choice_count && arms.parts == 1 && arms.is_knob);
    cr_expect(!strcmp(mode.label, "mode") && mode.choice_count == 3 && y.part == 1 && y.parts == 2);
    cr_expect(!strcmp(vvm_choice_name(image.bytes, 1, 2), "off") && !vvm_choice_name(image.bytes, 1, 3));

    static uint64_t block[8192];
    uint8_t pixel[3];
    const vvm_config config = {.layer = {pixel, 3, 1, 1, 1, 1, 3, {VVM_RED, VVM_GREEN, VVM_BLUE}, .srgb = true}};
    vvm *machine;
    cr_assert_eq(vvm_prepare(image.bytes, image.length, &config, block, sizeof block, &machine), VVM_OK);
    vvm_set_input(machine, 0, 5.9);
    vvm_set_input(machine, 1, 1.4);
    vvm_set_input(machine, 3, 0);
    vvm_advance(machine, 0);
    cr_expect_arr_eq(pixel, ((uint8_t[]){105, 10, 5}), 3);
}

Test(controls, a_palette_is_chosen_by_name) {
    save("p.volta", "colours = control (vis.palette \"ember\")\nscreen = vis.colorize (0.5 + 0 * vis.ramp) colours\n");
    cr_expect_eq(rendered("p.volta"), 0xFFA5231C);
    cr_expect_eq(rendered("p.volta --set colours=ocean --backend vm"), 0xFF0E6FA6);
}

Test(controls, the_pointer_and_the_clock_rest_until_they_are_set) {
    cr_expect_eq(rendered("host.volta"), RGB(0, 0, 102));
    cr_expect_eq(rendered("host.volta --set pointer=0.3,-0.1 --set pointer.down=on --set timeOfDay=14:30"),
                 RGB(102, 255, 145));
    cr_expect_eq(rendered("host.volta --set timeOfDay=23:54:00 --start 720 --backend vm"), RGB(0, 0, 1));
    save("own.volta", "timeOfDay = control 0\nscreen = vis.srgb timeOfDay 0 (vis.timeOfDay / 360 / 255)\n");
    cr_expect_eq(rendered("own.volta --set timeOfDay=1 --set vis.timeOfDay=2am"), RGB(255, 0, 20));
}

Test(controls, live_play_keeps_the_time_of_day_through_a_seek) {
    save("script", "time 18:00\nset pointer=0.5,0.1\ntick 1\nsave a.png\nseek 7200\ntick 1\nsave b.png\n");
    drive(0, "voltac play host.volta --size 2x2 --backend cpu --script script");
    cr_expect_eq(shown("a.png"), RGB(102, 0, 180));
    cr_expect_eq(shown("b.png"), RGB(102, 0, 180));
}

// The first controller passes the knob's value, and then moves on by less than a step at a time.
Test(controls, midi_turns_steps_and_axes_and_a_scene_keeps_a_choice_by_name) {
    save("script", "set mode=wild\nmidi B0 07 20\nmidi B0 07 32\nmidi B0 07 40\nmidi B0 07 58\n"
                   "midi B0 15 00\nmidi B0 15 7F\nstore 1\nset mode=off\nrecall 1\ntick 1\nsave a.png\n");
    drive(0, "voltac play a.volta --size 2x2 --backend cpu --script script");
    cr_expect_eq(shown("a.png"), RGB(107, 10, 40));
    cr_expect_str_eq(string_at(drive_json(0, "cat scenes.json"), "scenes.1.a.controls.mode"), "wild");
}

Test(controls, other_engines_are_told_how_to_show_them) {
    json_t *plan = drive_json(0, "voltac a.volta --emit glsl -o kit >/dev/null && cat kit/plan.json");
    cr_expect(!strcmp(string_at(plan, "inputs.0.label"), "Arms") && number_at(plan, "inputs.0.step") == 2);
    cr_expect(!strcmp(string_at(plan, "inputs.1.choices.1"), "wild") && number_at(plan, "inputs.2.most.1") == 40);
    const outcome effect = drive(0, "voltac a.volta --emit isf -o -");
    expect_out(effect, "\"long\", \"DEFAULT\": 0, \"VALUES\": [0, 1, 2], \"LABELS\": [\"calm\", \"wild\", \"off\"]");
    expect_out(effect, "\"point2D\", \"DEFAULT\": [10, 20], \"MIN\": [0, 5], \"MAX\": [50, 40]");
    expect_out(drive(0, "voltac host.volta --emit isf -o -"), "DATE.w");
}

Test(controls, check_tries_every_choice_and_asks_nothing_of_the_pointer) {
    save("c.volta", "mode = choice [\"a\", \"b\", \"c\", \"d\", \"e\", \"f\", \"g\", \"h\", \"i\"]\n"
                    "idle = control (0, 0)\n"
                    "screen = vis.grey (vis.ramp + 0 * (idle + vis.pointer.at).x + (if mode == 5 then 0.5 else 0))\n");
    const outcome result = drive(4, "voltac check c.volta --size 8x8 --allow motionless");
    expect_err(result, "'idle' changes nothing");
    cr_expect(!strstr(result.err, "'mode' changes") && !strstr(result.err, "pointer' changes"));
}

Test(controls, a_seed_rolls_noise_patterns_and_notes_again) {
    save("s.volta", "lead = play \"pluck\" !\"[c4|e4|g4|b4]*8?\"\n"
                    "beat = play \"kick\" !\"c2\"\n"
                    "screen = vis.srgb vis.hash (vis.noiseAt 0.3)\n"
                    "  (vis.alpha (vis.emit beat (\\note -> note.seed)))\n");
    const uint32_t usual = rendered("s.volta --ticks 5"), other = rendered("s.volta --ticks 5 --seed 7");
    cr_expect(rendered("s.volta --ticks 5 --seed 0") == usual && rendered("s.volta --ticks 5 --seed 7") == other);
    for (int shift = 0; shift < 24; shift += 8)
        cr_expect_neq(usual >> shift & 255, other >> shift & 255);
    cr_expect_str_neq(drive(0, "voltac s.volta --dump-events 2").out,
                      drive(0, "voltac s.volta --dump-events 2 --seed 7").out);
    cr_expect_eq(number_at(drive_json(0, "voltac render s.volta --size 2x2 --seed 7 -o out --json"), "seed"), 7);
}
