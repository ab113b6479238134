// vis.image, and what happens to a file that is missing or damaged.
#include "runtime/media/picture.h"
#include "tests/cli/drive.h"

#include <png.h>
#include <string.h>
// After stdio.h, which png.h brings.
#include <jpeglib.h>

DRIVE_SUITE(pictures);

static void draw(const char *name, const char *field, const char *size) {
    drive(0, "echo 'screen = %s' | voltac render - --size %s --alpha -o %s", field, size, name);
}

Test(pictures, a_square_fitted_to_160x90_is_90_wide_between_bars_of_35) {
    draw("square.png", "#fff", "300x300");
    draw("fit.png", "[#000, vis.image \"square.png\"]", "160x90");
    for (uint32_t x = 0; x < 160; x++)
        for (uint32_t y = 0; y < 90; y += 89)
            cr_expect_eq(pixel_at("fit.png", 160, 90, x, y) & 0xFFFFFF, x >= 35 && x < 125 ? 0xFFFFFF : 0, "at %u", x);
}

Test(pictures, a_fine_chequer_shrinks_to_its_mean_light_by_a_fit_or_by_a_warp) {
    draw("fine.png", "vis.grey ((vis.column + vis.row) % 2)", "600x600");
    const char *const fields[] = {"vis.image \"fine.png\"",
                                  "vis.image \"fine.png\" { edge = \"repeat\" } |> vis.zoom 0.13",
                                  "vis.image \"fine.png\" { edge = \"mirror\" } |> vis.zoom (0.3 + 0.2 * vis.uv.x)"};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        draw("small.png", fields[i], "170x170");
        for (uint32_t at = 3; at < 167; at += 7)
            cr_expect_leq(abs((int)(pixel_at("small.png", 170, 170, at, 170 - at) & 255) - 188), 1, "%s", fields[i]);
    }
}

// Red in its top left quarter and green in its top right, as stored.
static void write_jpeg(uint8_t orientation) {
    const uint8_t exif[32] = {'E', 'x', 'i', 'f', 0,    0, 'M', 'M', 0, 42, 0, 0, 0,
                              8,   0,   1,   1,   0x12, 0, 3,   0,   0, 0,  1, 0, orientation};
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    FILE *file = fopen("turned.jpg", "wb");
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file);
    jpeg.image_width = 64;
    jpeg.image_height = 32;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, exif, sizeof exif);
    for (int y = 0; y < 32; y++) {
        uint8_t row[64][3] = {{0}};
        for (int x = 0; x < 64 && y < 16; x++)
            row[x][x / 32] = 255;
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){row[0]}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    cr_assert_eq(fclose(file), 0);
}

Test(pictures, all_eight_exif_orientations) {
    // The corners, in reading order, that the stored top left and top right come to.
    static const uint32_t corners[8][2] = {{0, 1}, {1, 0}, {3, 2}, {2, 3}, {0, 2}, {1, 3}, {3, 1}, {2, 0}};
    for (uint8_t i = 0; i < 8; i++) {
        write_jpeg(i + 1);
        picture image;
        cr_assert_null(decode_picture(&test_memory, "turned.jpg", &image, &(uint64_t){0}));
        cr_expect_eq(image.width, i < 4 ? 64 : 32);
        for (int c = 0; c < 2; c++)
            cr_expect_gt(
                picture_at(&image, corners[i][c] % 2 * (image.width - 1), corners[i][c] / 2 * (image.height - 1))[c],
                240, "orientation %d", i + 1);
    }
}

static void expect_fault(const char *making, const char *cause) {
    drive(0, "rm -rf it && %s && echo 'screen = vis.image \"it\"' >a.volta", making);
    const char *const refusing[] = {"diff a.volta", "export a.volta --duration 1 -o film",
                                    "a.volta --emit bytecode -o a.vbc"};
    for (size_t i = 0; i < COUNT_OF(refusing); i++) {
        outcome result = drive(1, "voltac %s", refusing[i]);
        expect_err(result, "a.volta:1:10: error[media]: cannot open 'it'");
        expect_err(result, cause);
    }
    expect_err(drive(0, "voltac render a.volta --size 16x16 -o a.png"), "warning[media]");
    cr_expect_eq((pixel_at("a.png", 16, 16, 0, 0) ^ pixel_at("a.png", 16, 16, 2, 0)) & 0xFFFFFF, 0xFF00FF);
}

Test(pictures, a_missing_or_damaged_file_is_a_chequer_in_render_and_otherwise_an_error) {
    draw("good.png", "vis.grey vis.noise", "64x64");
    expect_fault("true", "No such file or directory (looked for 'it')");
    expect_fault("mkdir it", "Is a directory");
    expect_fault(": >it", "it is empty");
    expect_fault("echo GIF89a >it", "neither a PNG nor a JPEG");
    expect_fault("head -c 1500 good.png >it", "cut short");
    expect_fault("head -c 40000 \"$ROOT\"/examples/media/sunset.jpg >it", "cut short");
}

static void write_claim(uint32_t side) {
    FILE *file = fopen("claim.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, side, side, 8, PNG_COLOR_TYPE_RGBA, 0, 0, 0);
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", (png_const_bytep) "x", 1);
    png_destroy_write_struct(&png, &info);
    cr_assert_eq(fclose(file), 0);
}

static void *allocate_little(void *user, size_t bytes) {
    (void)user;
    cr_assert_lt(bytes, 1 << 20);
    return malloc(bytes);
}

static void release(void *user, void *block) {
    (void)user;
    free(block);
}

Test(pictures, a_huge_size_is_refused_before_any_large_allocation) {
    arena memory = {.allocator = {allocate_little, release, NULL}};
    write_claim(900000);
    cr_expect(strstr(decode_picture(&memory, "claim.png", &(picture){0}, &(uint64_t){0}), "past the limit"));
    write_claim(11000);
    cr_expect(strstr(decode_picture(&memory, "claim.png", &(picture){0}, &(uint64_t){0}), "cannot hold"));
    arena_release(&memory);
}

Test(pictures, a_file_beside_the_source_comes_before_one_in_the_assets) {
    drive(0, "mkdir song shelf && echo 'screen = vis.image \"a.png\"' >song/a.volta");
    draw("shelf/a.png", "#00f", "2x2");
    for (uint32_t wanted = 0x0000FF; wanted <= 0x00FF00; wanted <<= 8) {
        drive(0, "voltac render song/a.volta --assets shelf --size 2x2 -o out.png");
        cr_expect_eq(pixel_at("out.png", 2, 2, 0, 0) & 0xFFFFFF, wanted);
        draw("song/a.png", "#0f0", "2x2");
    }
}

Test(pictures, an_image_carries_the_one_size_and_the_channels_that_it_reads) {
    drive(
        0,
        "cp \"$ROOT\"/examples/media/sunset.jpg . && echo 'screen = vis.image \"sunset.jpg\"' >a.volta &&\n"
        "voltac a.volta --size 32x32 --emit bytecode -o a.vbc && voltac render a.volta --size 32x32 -o source.png &&\n"
        "rm sunset.jpg && voltac render a.vbc -o image.png && cmp source.png image.png");
    expect_out(drive(0, "voltac a.vbc --dump-bytecode"), "channels 3, a still of 32x18");
    cr_expect_lt(load("a.vbc").length, 32 * 18 * 6 + 1500);
}

Test(pictures, the_manifest_has_the_hash_of_each_file_once) {
    draw("a.png", "#f00", "2x2");
    save("a.volta",
         "screen = [vis.image \"a.png\", vis.image \"a.png\" |> vis.zoom 0.5, vis.text \"a\", vis.text \"b\"]\n");
    json_t *before = drive_json(0, "voltac render a.volta --size 8x8 -o out >log && cat out/manifest.json");
    draw("a.png", "#0f0", "2x2");
    json_t *after = drive_json(0, "voltac render a.volta --size 8x8 -o out >log && cat out/manifest.json");
    cr_expect_eq(json_array_size(at(after, "media")), 2);
    cr_expect_str_neq(string_at(before, "media.0.hash"), string_at(after, "media.0.hash"));
    cr_expect_str_eq(string_at(before, "media.1.hash"), string_at(after, "media.1.hash"));
}
