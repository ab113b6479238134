// The gate, just inside and just beyond each of its limits, and the mistakes that it can name.
#include "runtime/compare/tolerance.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static arena memory;

// No symmetry, and three different channels within 20 to 219.
static picture scene(uint32_t width, uint32_t height) {
    picture frame = picture_new(&memory, width, height, false);
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            for (uint32_t c = 0; c < 4; c++)
                picture_at(&frame, x, y)[c] = (uint8_t)(c == 3 ? 255 : 20 + (x * x + 7 * y * y + 61 * c) % 200);
    return frame;
}

static tolerance_verdict judge_raised(uint32_t side, size_t pixels, int by, tolerance limits) {
    picture want = scene(side, side), got = scene(side, side);
    for (size_t i = 0; i < pixels; i++)
        for (size_t c = 0; c < 3; c++)
            got.rgba[4 * i + c] = (uint8_t)(got.rgba[4 * i + c] + by);
    return tolerance_test(&want, &got, limits);
}

Test(gate, limits_a_channel) {
    cr_expect(judge_raised(100, 100, 2, tolerance_default(false)).pass);
    cr_expect_not(judge_raised(100, 100, 3, tolerance_default(false)).pass);
    cr_expect(judge_raised(100, 100, 8, tolerance_default(true)).pass);
    cr_expect_not(judge_raised(100, 100, 9, tolerance_default(true)).pass);
}

Test(gate, limits_the_mean) {
    tolerance_verdict half = judge_raised(100, 5000, 1, tolerance_default(false));
    cr_expect(half.pass && half.mean == 0.5 && half.max == 1);
    cr_expect_not(judge_raised(100, 5001, 1, tolerance_default(false)).pass);
}

Test(gate, allows_a_thousandth_of_the_pixels_and_always_two) {
    cr_expect(judge_raised(100, 10, 30, tolerance_default(false)).pass);
    cr_expect_not(judge_raised(100, 11, 30, tolerance_default(false)).pass);
    cr_expect(judge_raised(8, 2, 30, tolerance_default(false)).pass);
    cr_expect_not(judge_raised(8, 3, 30, tolerance_default(false)).pass);
    cr_expect_not(judge_raised(1, 1, 30, tolerance_default(false)).pass);
    cr_expect_not(judge_raised(100, 1, 3, (tolerance){.max = 2, .mean = 0.5}).pass);
}

Test(gate, finds_the_worst_pixel) {
    picture want = scene(9, 7), got = scene(9, 7);
    picture_at(&got, 1, 1)[0] += 5;
    picture_at(&got, 6, 4)[2] += 30;
    tolerance_verdict verdict = tolerance_test(&want, &got, tolerance_default(false));
    cr_expect(verdict.max == 30 && verdict.worst_x == 6 && verdict.worst_y == 4 && verdict.outliers == 2);
}

Test(gate, ignores_the_colour_of_clear_pixels_but_not_alpha) {
    picture want = picture_new(&memory, 4, 4, true), got = picture_new(&memory, 4, 4, true);
    got.rgba[0] = 255;
    cr_expect_eq(tolerance_test(&want, &got, tolerance_default(false)).max, 0);
    got.rgba[7] = 9;
    cr_expect_eq(tolerance_test(&want, &got, tolerance_default(false)).max, 9);
}

Test(gate, knows_a_flat_frame) {
    picture frame = picture_new(&memory, 4, 4, false);
    cr_expect(tolerance_is_flat(&frame));
    picture_at(&frame, 3, 3)[2] = 1;
    cr_expect_not(tolerance_is_flat(&frame));
}

// The diagnosis of a frame whose pixel (x, y) is the scene's (x0 + dx x, y0 + dy y), with its channels in `order`.
static const char *diagnosis(int x0, int dx, int y0, int dy, const char *order) {
    picture want = scene(40, 30), got = scene(40, 30);
    for (int y = 0; y < 30; y++)
        for (int x = 0; x < 40; x++)
            for (int c = 0; c < 3; c++)
                picture_at(&got, (uint32_t)x, (uint32_t)y)[c] = picture_at(
                    &want, (uint32_t)(x0 + dx * x + 40) % 40, (uint32_t)(y0 + dy * y + 30) % 30)[order[c] - '0'];
    const char *story = tolerance_diagnose(&memory, &want, &got);
    return story ? story : "";
}

Test(gate, names_common_mistakes) {
    cr_expect_str_eq(diagnosis(0, 1, 29, -1, "012"), "is flipped top to bottom");
    cr_expect_str_eq(diagnosis(39, -1, 0, 1, "012"), "is flipped left to right");
    cr_expect_str_eq(diagnosis(-1, 1, 0, 1, "012"), "is shifted 1 pixel right");
    cr_expect_str_eq(diagnosis(2, 1, 3, 1, "012"), "is shifted 2 pixels left and 3 pixels up");
    cr_expect_str_eq(diagnosis(0, 1, 0, 1, "210"), "has its red and blue channels swapped");
    cr_expect_str_eq(diagnosis(0, 1, 0, 1, "120"), "has its channels swapped into the order gbr");
}

Test(gate, names_a_missing_srgb_curve) {
    picture want = scene(40, 30), got = scene(40, 30);
    for (size_t i = 0; i < 4 * picture_pixels(&got); i++)
        got.rgba[i] = (uint8_t)lround(255 * pow(got.rgba[i] / 255.0, 2.2));
    cr_expect_str_eq(tolerance_diagnose(&memory, &want, &got), "is too dark: it holds linear light, not sRGB");
}

Test(gate, invents_no_story) {
    cr_expect_str_empty(diagnosis(0, 1, 0, 1, "012"));
    cr_expect_str_empty(diagnosis(0, 3, 0, 1, "002"));
}

Test(gate, illustrates_a_failure_and_the_sheet_survives_png) {
    picture want = scene(5, 4), got = scene(5, 4), back;
    picture_at(&got, 2, 1)[1] += 30;
    picture sheet = tolerance_illustrate(&memory, &want, &got, tolerance_default(false));
    cr_expect(!memcmp(picture_at(&sheet, 7, 1), picture_at(&got, 2, 1), 4));
    cr_expect(picture_at(&sheet, 12, 1)[0] >= 160 && picture_at(&sheet, 11, 1)[0] == 0);

    text file;
    cr_assert_null(picture_to_png(&memory, &sheet, &file));
    cr_assert_null(picture_from_png(&memory, &file, 15, 4, &back));
    cr_expect(!memcmp(back.rgba, sheet.rgba, 4 * picture_pixels(&sheet)));
    file.length /= 2;
    cr_expect_not_null(picture_from_png(&memory, &file, 15, 4, &back));
}
