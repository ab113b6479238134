// What a host chooses: the layer's format, the engine, the workers and the size of the block.
#include "tests/vm/machines.h"

#include <criterion/criterion.h>

static vvm_needs measure(test_image image, vvm_config config) {
    config.layer.pixels = &config; // Any pixels will do, so that the layer is not counted.
    return machines_measure(image, config);
}

// Backward, so that no worker can be counting on an earlier one.
static void take_turns(void *pool, void (*job)(void *, unsigned), void *argument) {
    for (unsigned worker = *(const unsigned *)pool; worker--;)
        job(argument, worker);
}

Test(layer, the_frame_is_the_same_for_any_engine_workers_and_memory) {
    enum { WIDTH = VVM_SPAN + 37, HEIGHT = 41 };
    test_image image = machines_compile(machines_busy_source);
    vvm_config config = machines_config(WIDTH, HEIGHT, 2);
    vvm_needs needs = measure(image, config);
    cr_expect_gt(needs.most, needs.least + WIDTH * HEIGHT * 4, "the image has no position cache");
    uint8_t *expected = machines_draw(image, config, needs.least, 3);
    config.parallel = take_turns;
    config.pool = &config.workers;
    for (unsigned rank = 0; (config.engine = vvm_engine_available(rank)); rank++) {
        for (config.workers = 1; config.workers <= 3; config.workers += 2) {
            needs = measure(image, config);
            for (unsigned thirds = 0; thirds <= 3; thirds++) {
                uint8_t *found = machines_draw(image, config, needs.least + (needs.most - needs.least) * thirds / 3, 3);
                cr_expect_arr_eq(found, expected, config.layer.stride * HEIGHT,
                                 "%s, %u workers, %u thirds of the caches", vvm_engine_name(config.engine),
                                 config.workers, thirds);
                free(found);
            }
        }
    }
    free(expected);
}

static void expect_pixels(vvm_layer layer, const void *expected) {
    test_image image = machines_compile("screen = if vis.row == 0 then vis.rgb 1 0.5 0.25 else vis.rgb 2 (-1) 0");
    layer.width = layer.depth = 1;
    layer.height = 2;
    vvm_config config = {.layer = layer};
    uint8_t *found = machines_draw(image, config, measure(image, config).least, 1);
    cr_expect_arr_eq(found, expected, 2 * layer.stride);
    free(found);
}

Test(layer, formats) {
    expect_pixels((vvm_layer){.stride = 6, .bytes = 2, .channels = 3, .order = {VVM_RED, VVM_GREEN, VVM_BLUE}},
                  (uint16_t[]){65535, 32768, 16384, 65535, 0, 0});
    expect_pixels(
        (vvm_layer){.stride = 5, .bytes = 1, .channels = 3, .order = {VVM_GREEN, VVM_RED, VVM_BLUE}, .srgb = true},
        (uint8_t[]){188, 255, 137, 0xEE, 0xEE, 0, 255, 0, 0xEE, 0xEE});
    expect_pixels(
        (vvm_layer){.stride = 4, .bytes = 1, .channels = 4, .order = {VVM_RED, VVM_GREEN, VVM_BLUE, VVM_WHITE}},
        (uint8_t[]){191, 64, 0, 64, 255, 0, 0, 0});
    expect_pixels((vvm_layer){.stride = 2, .bytes = 1, .channels = 2, .order = {VVM_ALPHA, VVM_BLUE}},
                  (uint8_t[]){255, 64, 255, 0});
}

#define PREPARE(edit, reason)                                                                                    \
    do {                                                                                                         \
        vvm_config config = machines_config(8, 8, 2);                                                            \
        size_t room = sizeof block;                                                                              \
        config.layer.pixels = pixels;                                                                            \
        edit;                                                                                                    \
        cr_expect_eq(vvm_prepare(image.bytes, image.size, &config, block + 1, room - 1, &machine), VVM_##reason, \
                     "after %s", #edit);                                                                         \
    } while (0)

Test(layer, what_does_not_fit_is_refused) {
    static uint16_t pixels[3 * 1024];
    static uint8_t block[1 << 16];
    test_image image = machines_compile("screen = vis.ramp");
    vvm *machine;
    PREPARE(room = measure(image, config).least + 1, OK);
    PREPARE(room = measure(image, config).least - 8, OUT_OF_MEMORY);
    PREPARE(config.layer.pixels = NULL, OK);
    PREPARE(config.layer.bytes = 0, BAD_CONFIG);
    PREPARE(config.layer.pixels = block + 1, BAD_CONFIG);
    PREPARE(config.layer.stride -= 2, BAD_CONFIG);
    PREPARE(config.layer.bytes = 3, BAD_CONFIG);
    PREPARE(config.layer.order[1] = VVM_WHITE + 1, BAD_CONFIG);
    PREPARE(config.workers = 2, BAD_CONFIG);
    PREPARE(config.layer.depth = 2, CANVAS_TOO_BIG);
    PREPARE(config.layer.height = 64, OK);
    PREPARE(config.layer.height = 65, CANVAS_TOO_BIG);
    PREPARE((config.layer.width = 1, config.layer.height = 2048), OK);
    PREPARE((config.layer.width = 1, config.layer.height = 2049), CANVAS_TOO_BIG);
}
