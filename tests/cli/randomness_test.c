// Random values far from the origin and late in a run, where a float no longer counts every cell.
#include "tests/cli/drive.h"

TestSuite(randomness, .init = drive_start, .fini = drive_end);

// Each tick of `late` is most of a lap of 2^24 cells. Red is the value that tick code finds for the pixel's own cell.
static const char far_cells[] = "use vis\n"
                                "late = 16777213 * tick + 8388600\n"
                                "own = random (late + 2, -late, 3 * late)\n"
                                "drifting = random (late + column, row - late, 3 * late)\n"
                                "dated = random (index, 20260101)\n"
                                "screen = srgb own drifting (if column < 8 then dated else hash)\n";

static void expect_far_cells_agree(const char *backend) {
    need_backend(backend);
    save("far.volta", far_cells);
    drive(0, "voltac diff far.volta --size 16x4 --ticks 0,1,2,130,257 --backend %s", backend);
    drive(0, "voltac render far.volta --size 16x4 --ticks 130 --backend %s -o a.png", backend);
    const uint32_t pixel = pixel_at("a.png", 16, 4, 2, 0);
    cr_expect_eq(pixel >> 16 & 0xFF, pixel >> 8 & 0xFF);
}

TEST_EACH_BACKEND(randomness, far_cells_agree, expect_far_cells_agree)

static void expect_no_repeats(const char *backend) {
    need_backend(backend);
    save("blocks.volta", "use vis\nsame a b = if a == b then 1 else 0\n"
                         "week = 3 * 16777216 * tick\n"
                         "screen = srgb (same (random index) (random (index + 1024)))\n"
                         "  (same (random (index, week)) (random (index, 0)))\n"
                         "  (same (random (index - 2048)) (random (index - 1024)))\n");
    drive(0, "voltac render blocks.volta --size 8x1 --ticks 1 --backend %s -o a.png", backend);
    for (uint32_t i = 0; i < 8; i++)
        cr_expect_eq(pixel_at("a.png", 8, 1, i, 0), 0xFF000000, "light %u repeats", i);
}

TEST_EACH_BACKEND(randomness, cells_do_not_repeat, expect_no_repeats)

Test(randomness, static_does_not_loop) {
    save("static.volta", "screen = vis.grey vis.hash\n");
    drive(0, "voltac render static.volta --size 4x4 --ticks 3 -o early.png");
    drive(0, "voltac render static.volta --size 4x4 --ticks 1027 -o late.png");
    drive(1, "cmp -s early.png late.png");
}

// Its three channels are the ops that repeat after 1,024 cells: in fixed point, in floats and in tick code.
Test(randomness, a_stored_image_keeps_its_frames) {
    drive(0, "voltac render \"$ROOT\"/tests/trust/stored/2/tiled.vbc -o a.png");
    const uint32_t wanted[] = {0xFFE4D614, 0xFFF7D714, 0xFF54CD14, 0xFF9A3E14};
    for (uint32_t i = 0; i < COUNT_OF(wanted); i++)
        cr_expect_eq(pixel_at("a.png", 4, 1, i, 0), wanted[i], "light %u", i);
}
