// Fitting a machine to a microcontroller's memory, and binding its externs.
#include "tests/vm/machines.h"

#include <criterion/criterion.h>

static uint8_t block[256 * 1024];

Test(memory, a_stateless_effect_at_128_by_128_runs_in_4_kib_beside_its_layer) {
    test_image image = machines_compile("use vis\nscreen = colorize (noise { octaves = 2, z = time }\n"
                                        "  + 0.2 * sin (9 * rampR + tau * rampA - time)) \"aurora\"\n");
    vvm_config config = machines_config(128, 128, 1);
    uint8_t *tight = machines_draw(image, config, 4096, 3), *roomy = machines_draw(image, config, sizeof block, 3);
    cr_expect_arr_eq(tight, roomy, (size_t)128 * 128 * 3);
    free(tight);
    free(roomy);
}

Test(memory, sixteen_bits_become_eight_only_when_nothing_else_is_left) {
    test_image image = machines_compile(machines_busy_source);
    const uint64_t wide = machines_measure(image, machines_config(32, 32, 2)).least;
    const uint64_t narrow = machines_measure(image, machines_config(32, 32, 1)).least;
    vvm_config config = machines_config(32, 32, 0);
    vvm *machine;
    cr_expect_eq(machines_measure(image, config).least, narrow);
    cr_assert_eq(vvm_prepare(image.bytes, image.size, &config, block, wide, &machine), VVM_OK);
    cr_expect(vvm_layer_of(machine)->bytes == 2 && !vvm_layer_of(machine)->srgb);
    cr_assert_eq(vvm_prepare(image.bytes, image.size, &config, block, wide - 8, &machine), VVM_OK);
    cr_expect(vvm_layer_of(machine)->bytes == 1 && vvm_layer_of(machine)->srgb);
    cr_expect_eq(vvm_prepare(image.bytes, image.size, &config, block, narrow - 8, &machine), VVM_OUT_OF_MEMORY);
}

Test(memory, a_feedback_keeps_sixteen_bits_under_an_eight_bit_layer) {
    // Each step is an eighth of an 8-bit code.
    test_image image = machines_compile("screen = vis.feedback \"f\" (\\prev -> prev + #fff * (1 / 2048))\n");
    uint8_t *pixels = machines_draw(image, machines_config(4, 4, 1), sizeof block, 1024);
    cr_expect(pixels[0] == 127 || pixels[0] == 128, "%d", pixels[0]);
    free(pixels);
}

static double weigh(void *user, const double arguments[VVM_MOST_ARGUMENTS]) {
    ++*(int *)user;
    return arguments[0] / 4 + arguments[1] / 16;
}

Test(memory, externs_are_bound_by_name_and_called_once_a_tick) {
    test_image image = machines_compile("extern weigh : Int -> Float -> Float\nscreen = vis.grey (weigh 1 vis.tick)\n");
    int calls = 0;
    vvm_config config = machines_config(4, 4, 1);
    config.externs = (vvm_extern[]){{"weight", NULL, NULL}, {"weigh", weigh, &calls}};
    config.extern_count = 1;
    vvm *machine;
    cr_expect_eq(vvm_prepare(image.bytes, image.size, &config, block, sizeof block, &machine), VVM_UNBOUND_EXTERN);
    config.extern_count = 2;
    uint8_t *pixels = machines_draw(image, config, sizeof block, 3);
    cr_expect_eq(pixels[0], 96);
    cr_expect_eq(calls, 3);
    free(pixels);
}
