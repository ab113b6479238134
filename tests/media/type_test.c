// vis.text, where tests/programs cannot say it.
#include "tests/cli/drive.h"

DRIVE_SUITE(type);

Test(type, the_small_face_lights_whole_pixels_on_even_and_odd_canvases) {
    static const char *const rows[] = {"#..#.#", "#..#..", "#..#.#", "####.#", "#..#.#", "#..#.#", "#..#.#", "......"};
    for (uint32_t odd = 0; odd < 2; odd++) {
        drive(0, "echo 'screen = vis.text \"Hi\" { font = \"small\" }' | voltac render - --size %ux%u -o a.png",
              8 + odd, 8 + odd);
        for (uint32_t i = 0; i < 6 * 8; i++)
            cr_expect_eq(pixel_at("a.png", 8 + odd, 8 + odd, 1 + i % 6, i / 6) & 255,
                         rows[i / 6][i % 6] == '#' ? 255 : 0);
    }
}

Test(type, a_missing_font_gives_way_to_the_usual_one_only_in_render) {
    save("usual.volta", "screen = vis.text \"Aa\"\n");
    save("bad.ttf", "not a font");
    const char *const fonts[] = {"No Such Family", "absent.otf", "bad.ttf"};
    for (size_t i = 0; i < COUNT_OF(fonts); i++) {
        drive(0, "echo 'screen = vis.text \"Aa\" { font = \"%s\" }' >a.volta", fonts[i]);
        expect_err(drive(1, "voltac diff a.volta"), fonts[i]);
        expect_err(drive(0, "voltac render a.volta --size 64x64 -o a.png"), "the usual one stands in");
        drive(0, "voltac render usual.volta --size 64x64 -o usual.png && cmp a.png usual.png");
    }
}
