// What follows the wire: memories under a map, `atIndex`, and the grid that a map gets.
#include "tests/cli/drive.h"

enum { HOOK_LIGHTS = 8 };

static void start(void) {
    drive_start();
    save("hook.csv", "0,0\n0,1\n0,2\n0,3\n1,3\n2,3\n3,3\n3,2\n");
}

TestSuite(wiring, .init = start, .fini = drive_end);

// `reds` has the red code of each pixel of a frame that is `width` wide.
static void expect_reds(const char *source, const char *flags, uint32_t width, const uint8_t *reds, uint32_t count) {
    save("a.volta", source);
    drive(0, "voltac render a.volta %s -o a.png", flags);
    for (uint32_t i = 0; i < count; i++)
        cr_expect_eq(pixel_at("a.png", width, count / width, i % width, i / width) >> 16 & 0xFF, reds[i],
                     "pixel %u with %s of:\n%s", i, flags, source);
}
#define EXPECT_REDS(source, flags, width, ...) \
    expect_reds("use vis\n" source "\n", flags, width, (uint8_t[]){__VA_ARGS__}, sizeof(uint8_t[]){__VA_ARGS__})
#define EXPECT_HOOK(source, flags, ...) EXPECT_REDS(source, "--map hook.csv " flags, HOOK_LIGHTS, __VA_ARGS__)

Test(wiring, a_memory_that_is_read_in_place_lives_with_the_lights) {
    EXPECT_HOOK("screen = trails (if index == 2 then #f00 else #000)", "--size 4x4 --ticks 3", 0, 0, 255, 0, 0, 0, 0,
                0);
    EXPECT_HOOK("screen = srgb (delay (index + tick) 2 / 255) 0 0", "--size 2x2 --ticks 3", 1, 2, 3, 4, 5, 6, 7, 8);
    EXPECT_HOOK("screen = srgb (simulate \"s\" index (\\v -> v + 1) { steps = 3 } / 255) 0 0", "--size 2x2 --ticks 1",
                6, 7, 8, 9, 10, 11, 12, 13);
    // The first frame is worked out at each light's position, and the lights at the left have x = -0.75.
    EXPECT_HOOK("screen = srgb (feedback \"f\" (\\p -> p) { init = (4 * uv.x + 3) / 255 }) 0 0", "--size 4x4 --ticks 2",
                0, 0, 0, 0, 2, 4, 6, 6);
}

#define CHASE "chase = feedback \"c\" (\\p -> if index == 0 then tick + 1 else atIndex p (index - 1)) { init = 0 }\n"

Test(wiring, at_index_moves_a_memory_along_the_wire) {
    EXPECT_HOOK(CHASE "screen = srgb (chase / 255) 0 0", "--size 2x2 --ticks 4", 5, 4, 3, 2, 1, 0, 0, 0);
    EXPECT_REDS(CHASE "screen = srgb (chase / 255) 0 0", "--map hook.csv --size 3x3x2 --ticks 5", 4, 6, 5, 4, 3, 2, 1,
                0, 0);
    EXPECT_REDS(CHASE "screen = srgb (chase / 255) 0 0", "--size 2x2x2 --ticks 5", 2, 6, 5, 4, 3, 2, 1, 0, 0);
    EXPECT_HOOK("screen = srgb (atIndex index (index - 3) { edge = \"repeat\" } / 255) 0 0", "--size 2x2", 5, 6, 7, 0,
                1, 2, 3, 4);
}

Test(wiring, on_the_grid_a_pixel_belongs_to_the_nearest_light) {
    EXPECT_HOOK(CHASE "screen = srgb (translate chase (0, 0.001 * dt) / 255) 0 0", "--size 4x4 --ticks 4", 5, 4, 3, 2,
                1, 0, 0, 0);
    EXPECT_HOOK("a = canvas \"a\" [srgb (index / pixelCount * 8 / 255) 0 0]\nscreen = output [atIndex a (7 - index)]",
                "--size 4x4", 7, 6, 5, 4, 3, 2, 1, 0);
}

Test(wiring, a_strips_effect_reaches_every_light_of_a_map) {
    EXPECT_HOOK("screen = output [trails #fff] { width = 144, height = 1 }", "--ticks 3", 255, 255, 255, 255, 255, 255,
                255, 255);
    EXPECT_HOOK("screen = output [trails #fff |> zoom 1.5] { width = 144, height = 1 }", "--ticks 3", 255, 255, 255,
                255, 255, 255, 255, 255);
}

Test(wiring, a_grid_is_coarsened_to_suit_the_map_unless_its_size_is_given) {
    save("a.volta", "screen = vis.feedback \"f\" (\\p -> vis.zoom p 1.1 + 0.01 * vis.ramp) { init = 0 }\n");
    drive(0, "voltac a.volta --map hook.csv --dump-passes | grep -q ' 57x33, 2 frames'");
    drive(0, "voltac a.volta --map hook.csv --size 640x360 --dump-passes | grep -q ' 640x360, 2 frames'");
}

#define SIX "a = canvas \"a\" [srgb ((index + 1) / 255) 0 0] { width = 3, height = 2 }\n"

Test(wiring, at_index_counts_a_canvass_own_lights) {
    EXPECT_REDS(SIX "screen = output [atIndex a index]", "--size 8x1", 8, 1, 2, 3, 4, 5, 6, 0, 0);
    EXPECT_HOOK(SIX "screen = output [atIndex a index { edge = \"mirror\" }]", "", 1, 2, 3, 4, 5, 6, 6, 5);
    EXPECT_REDS(SIX "screen = output [atIndex a index]", "--size 2x2 --map serpentine", 2, 1, 2, 4, 3);
}

Test(wiring, a_warp_by_index_does_not_dim_a_canvas) {
    EXPECT_REDS("a = canvas \"a\" [#fff] { width = 8, height = 1 }\n"
                "screen = output [sample a ((2 * index + 0.5) / 4 - 1, 0)]",
                "--size 4x1", 4, 255, 255, 255, 255);
}

// The shifts cross the ends of rows, of vectors and of the plane.
static void expect_shifts_agree(const char *backend) {
    need_backend(backend);
    save("a.volta",
         "use vis\nf = random (index, tick)\nc = hsv f 1 1\n" CHASE
         "far = iterate 0 3 (\\v i -> v + atIndex f (index + 19 * i - 40) / 3)\n"
         "screen = output [rgb (atIndex f (index - 1)) far (chase / 9) + 0.3 * atIndex c (index + 2.5 * tick)]\n");
    drive(0, "for size in 37x5 1x9 70x1; do voltac diff a.volta --size $size --ticks 0,7 --backend %s || exit; done",
          backend);
    drive(0, "voltac diff a.volta --size 5x4 --map hook.csv --ticks 0,7 --backend %s", backend);
}

TEST_EACH_BACKEND(wiring, shifts_agree, expect_shifts_agree)

Test(wiring, a_shift_is_a_run_and_its_subject_is_worked_out_once) {
    save("a.volta", "use vis\nf = hash * sin (9 * uv.x + time)\nscreen = grey (f + atIndex f (index - 1))\n");
    drive(0, "voltac a.volta --size 30x4 --dump-bytecode | sed -n '/^pass 0/,$p' >listing");
    drive(0,
          "test $(grep -c '= random' listing) = 1 && grep -q '= loadRun' listing && ! grep -Eq '= (mod|div)' listing");
}
