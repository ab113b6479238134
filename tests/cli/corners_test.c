// Corners of the library where graphics code often goes wrong, held to known pixels on every back end.
#include "tests/cli/drive.h"

#include <stdlib.h>
#include <string.h>

DRIVE_SUITE(corners);

enum { SIDE = 32, MIDDLE = SIDE / 2 };

static void draw(const char *backend, const char *flags, const char *source) {
    save("a.volta", source);
    drive(0, "voltac render a.volta --backend %s --size %dx%d %s -o a.png", backend, SIDE, SIDE, flags);
}

static int red_at(uint32_t x, uint32_t y) { return (int)(pixel_at("a.png", SIDE, SIDE, x, y) >> 16 & 0xFF); }

static void equal_edges_are_a_hard_step(const char *backend) {
    draw(backend, "", "screen = vis.vignette #fff { radius = 0.5, soft = 0 }");
    for (uint32_t x = 0; x < SIDE; x++)
        cr_expect_eq(red_at(x, MIDDLE), x >= 8 && x < 24 ? 255 : 0, "column %u", x);

    // 0.24 is code 134 in sRGB, and twice 0.26 is 191.
    draw(backend, "",
         "screen = vis.grey (if vis.uv.x < 0 then 0.24 else 0.26) |> vis.glow { threshold = 0.25, knee = 0, radius = 0 "
         "}");
    cr_expect_eq(red_at(MIDDLE - 1, 0), 134);
    cr_expect_eq(red_at(MIDDLE, 0), 191);
}

static void a_negative_mask_is_0(const char *backend) {
    draw(backend, "", "screen = vis.mask #fff (vis.sign vis.uv.x) |> vis.over #808080");
    cr_expect_eq(red_at(0, 0), 0x80);
    cr_expect_eq(red_at(SIDE - 1, 0), 255);
}

// The loop settles where v = 0.1 + 0.25 (v + its bloom), at 0.2, which is code 124.
static void one_undefined_pixel_poisons_nothing(const char *backend, const char *flags) {
    draw(backend, flags,
         "gap = vis.abs (vis.column - 16) + vis.abs (vis.row - 16)\n"
         "screen = vis.feedback \"f\" (\\prev -> vis.grey (0.1 * gap / gap) + 0.25 * vis.bloom prev { threshold = 0, "
         "radius = 0.2 })");
    for (uint32_t x = 0; x < SIDE; x++)
        cr_expect(x == MIDDLE || abs(red_at(x, MIDDLE) - 124) <= 1, "column %u is %d", x, red_at(x, MIDDLE));
    cr_expect(abs(red_at(MIDDLE, MIDDLE) - 73) <= 2, "the pixel itself is %d", red_at(MIDDLE, MIDDLE));
}

#define CORNER "corner = vis.grey (if vis.uv.x < 0 && vis.uv.y > 0 then 1 else 0)\nscreen = "

static void up_stays_up(const char *backend) {
    static const char *const routes[] = {
        CORNER "vis.blur corner 0.05",
        CORNER "vis.canvas \"wide\" [vis.blur corner 0.1] { width = 200, height = 200 }",
        CORNER "vis.feedback \"f\" (\\prev -> prev) { init = corner }",
        CORNER "vis.feedback \"f\" (\\prev -> vis.blur prev 0.02) { init = vis.canvas \"c\" [corner] { width = 8, "
               "height = 8 } }",
    };
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        for (int odd = 0; odd < 2; odd++) { // A flip on every tick shows on only one of them.
            draw(backend, odd ? "--ticks 3" : "--ticks 2", routes[i]);
            cr_expect(red_at(2, 2) == 255 && !red_at(29, 2) && !red_at(2, 29) && !red_at(29, 29), "%s", routes[i]);
        }
    }
}

// At these sizes, rows and columns of pixel centres lie exactly on the borders of cells.
static void ties_fall_as_in_the_reference(const char *backend) {
    save("a.volta",
         "use vis\n"
         "cells = random (9 * uv + 0.3)\n"
         "screen = rgb (pixelate cells 36 / 2 + repeat ramp (2 / 9) / 2) (resample cells 64 36 { smooth = false })\n"
         "  (osc { shape = \"saw\", stripes = 12 } / 2 + osc { shape = \"square\", stripes = 6 } / 2)");
    drive(0, "voltac diff a.volta --backend %s --size 96x54 --ticks 0 --strict", backend);
}

static void check_corners(const char *backend) {
    need_backend(backend);
    equal_edges_are_a_hard_step(backend);
    a_negative_mask_is_0(backend);
    one_undefined_pixel_poisons_nothing(backend, "--ticks 20");
    one_undefined_pixel_poisons_nothing(backend, "--ticks 20 --profile hdr");
    up_stays_up(backend);
    if (strcmp(backend, "ref") != 0)
        ties_fall_as_in_the_reference(backend);
}

Test(corners, on_the_reference) { check_corners("ref"); }
TEST_EACH_BACKEND(corners, known_pixels, check_corners)
