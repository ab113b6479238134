// Output correction, in each pairing of a layer's width with a wire's.
#include "vm/vvm.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

enum { SIDE = 4, LIGHTS = SIDE * SIDE, CHANNELS = 4, SAMPLES = LIGHTS * CHANNELS, FRAMES = 256 };

static union {
    uint8_t narrow[SAMPLES];
    uint16_t wide[SAMPLES];
} pixels;
static uint8_t sent[2 * SAMPLES];

// Every light has these four samples.
static vvm_layer filled(uint8_t bytes, bool srgb, const unsigned samples[CHANNELS]) {
    for (int i = 0; i < SAMPLES; i++) {
        if (bytes == 1)
            pixels.narrow[i] = samples[i % CHANNELS];
        else
            pixels.wide[i] = samples[i % CHANNELS];
    }
    return (vvm_layer){.pixels = &pixels,
                       .stride = (size_t)SIDE * CHANNELS * bytes,
                       .width = SIDE,
                       .height = SIDE,
                       .depth = 1,
                       .bytes = bytes,
                       .channels = CHANNELS,
                       .order = {VVM_RED, VVM_GREEN, VVM_BLUE, VVM_WHITE},
                       .srgb = srgb};
}

static double greatest(const vvm_wire *wire) { return wire->bytes == 1 ? 255 : 65535; }
static unsigned code(const vvm_wire *wire, int i) {
    return wire->bytes == 1 ? sent[i] : sent[2 * i] << 8 | sent[2 * i + 1];
}

// Of one sample, from 0 to 1.
static double average(const vvm_layer *layer, const vvm_wire *wire, int sample) {
    double sum = 0;
    for (uint32_t frame = 1000; frame < 1000 + FRAMES; frame++) {
        vvm_correct(layer, wire, frame, sent);
        sum += code(wire, sample);
    }
    return sum / FRAMES / greatest(wire);
}

Test(wire, a_dithered_channel_averages_to_its_sixteen_bits) {
    vvm_wire wire = vvm_plain_wire(1);
    for (unsigned level = 0; level <= 65535; level += level < 600 ? 7 : 1297) {
        vvm_layer layer = filled(2, false, (unsigned[]){level, 0, 65535, 0});
        if (fabs(65535 * average(&layer, &wire, 5 * CHANNELS) - level) > 1)
            cr_assert_fail("%u averages to %g", level, 65535 * average(&layer, &wire, 5 * CHANNELS));
        if (code(&wire, 1) != 0 || code(&wire, 2) != 255)
            cr_assert_fail("dark or full flickers");
    }
}

Test(wire, hue_holds_at_a_brightness_of_4_in_255) {
    for (int pairing = 0; pairing < 4; pairing++) {
        uint8_t bytes = 1 + pairing % 2;
        unsigned step = bytes == 1 ? 1 : 257;
        vvm_layer layer = filled(bytes, false, (unsigned[]){255 * step, 100 * step, 20 * step, 0});
        vvm_wire wire = vvm_plain_wire(1 + pairing / 2);
        wire.brightness = 4 * 257;
        double red = average(&layer, &wire, 0);
        cr_expect_float_eq(red, 4 / 255.0, 1e-4);
        cr_expect_float_eq(average(&layer, &wire, 1) / red, 100 / 255.0, 2e-3);
        cr_expect_float_eq(average(&layer, &wire, 2) / red, 20 / 255.0, 2e-3);
    }
}

Test(wire, srgb_the_curve_and_the_balance_are_each_applied_once) {
    uint16_t squares[257];
    for (int i = 0; i <= 256; i++)
        squares[i] = (uint16_t)lround(65535 * pow(i / 256.0, 2));
    const double light = pow((188 / 255.0 + 0.055) / 1.055, 2.4);
    for (int pairing = 0; pairing < 4; pairing++) {
        unsigned sample = pairing % 2 ? 188 * 257 : 188;
        vvm_layer layer = filled(1 + pairing % 2, true, (unsigned[]){sample, sample, sample, sample});
        vvm_wire wire = vvm_plain_wire(1 + pairing / 2);
        cr_expect_float_eq(average(&layer, &wire, 0), light, 1e-4);
        wire.curve = squares;
        wire.balance[VVM_WHITE] = 16384;
        cr_expect_float_eq(average(&layer, &wire, 0), light * light, 1e-4);
        cr_expect_float_eq(average(&layer, &wire, 3), light * light / 4, 1e-4);
    }
}

Test(wire, ordered_dither_holds_still_and_averages_over_lights) {
    vvm_layer layer = filled(2, false, (unsigned[]){10 * 257 + 128, 0, 0, 0});
    vvm_wire wire = vvm_plain_wire(1);
    wire.dither = VVM_DITHER_ORDERED;
    double sum = 0;
    for (int light = 0; light < LIGHTS; light++) {
        double level = 255 * average(&layer, &wire, light * CHANNELS);
        cr_expect_float_eq(level, round(level), 1e-9);
        sum += level;
    }
    cr_expect_float_eq(sum / LIGHTS, 10.5, 0.1);
}

Test(wire, serpentine_turns_every_other_row_round) {
    vvm_layer layer = filled(1, false, (unsigned[]){0, 0, 0, 0});
    for (int light = 0; light < LIGHTS; light++)
        pixels.narrow[light * CHANNELS] = light;
    vvm_wire wire = vvm_plain_wire(1);
    wire.serpentine = true;
    vvm_correct(&layer, &wire, 0, sent);
    const uint8_t wanted[] = {0, 1, 2, 3, 7, 6, 5, 4, 8, 9, 10, 11, 15, 14, 13, 12};
    for (int light = 0; light < LIGHTS; light++)
        cr_expect_eq(sent[light * CHANNELS], wanted[light]);
}

// The current is added up here from the bytes that were sent.
static void expect_within_limit(const vvm_layer *layer, const vvm_wire *wire) {
    for (uint32_t frame = 0; frame < 32; frame++) {
        uint32_t claimed = vvm_correct(layer, wire, frame, sent);
        double drawn = LIGHTS * wire->idle_microamps / 1000.0;
        for (int i = 0; i < SAMPLES; i++)
            drawn += code(wire, i) / greatest(wire) * wire->milliamps[layer->order[i % CHANNELS]];
        if (drawn > wire->most_milliamps + 1e-9 || claimed != ceil(drawn - 1e-9) || drawn < 0.8 * wire->most_milliamps)
            cr_assert_fail("%g mA, claimed as %u, for a limit of %u", drawn, claimed, wire->most_milliamps);
    }
}

Test(wire, no_path_escapes_the_current_limit) {
    uint16_t lifted[257]; // Even black is lit.
    for (int i = 0; i <= 256; i++)
        lifted[i] = 30000 + 138 * i;
    for (unsigned path = 0; path < 32; path++) {
        unsigned full = path & 1 ? 65535 : 255, colour = path & 16 ? full : 0;
        vvm_layer layer = filled(1 + (path & 1), path & 2, (unsigned[]){colour, colour / 3, colour, full});
        vvm_wire wire = vvm_plain_wire(path & 4 ? 2 : 1);
        wire.curve = path & 8 ? lifted : NULL;
        wire.milliamps[VVM_WHITE] = 45;
        for (wire.dither = VVM_DITHER_TEMPORAL; wire.dither <= VVM_DITHER_NONE; wire.dither++)
            for (wire.most_milliamps = LIGHTS; wire.most_milliamps < 700; wire.most_milliamps += 97)
                expect_within_limit(&layer, &wire);
    }
}

// A layer of scattered samples, with a gap after each row. The caller frees its pixels.
static vvm_layer scattered(uint16_t width, uint16_t height, uint8_t bytes, uint8_t channels) {
    vvm_layer layer = {.stride = (size_t)width * channels * bytes + 2,
                       .width = width,
                       .height = height,
                       .depth = 1,
                       .bytes = bytes,
                       .channels = channels,
                       .order = {VVM_GREEN, VVM_ALPHA, VVM_RED, VVM_WHITE, VVM_BLUE}};
    uint8_t *all = layer.pixels = malloc(layer.stride * height);
    uint32_t seed = 1;
    for (size_t i = 0; i < layer.stride * height; i++)
        all[i] = (seed = seed * 1664525 + 1013904223) >> 24;
    return layer;
}

// What a sample of a linear layer should be sent as, before it is rounded. `light` counts along the wire.
static double unrounded(const vvm_layer *layer, const vvm_wire *wire, int light, int place) {
    int row = light / layer->width, column = light % layer->width;
    if (wire->serpentine && row % 2)
        column = layer->width - 1 - column;
    const uint8_t *samples = (const uint8_t *)layer->pixels + row * layer->stride;
    const int i = column * layer->channels + place, channel = layer->order[place];
    const double level = layer->bytes == 1 ? samples[i] / 255.0 : ((const uint16_t *)samples)[i] / 65535.0;
    const double gain = wire->brightness / 65535.0 * wire->balance[channel] / 65535;
    return greatest(wire) * level * (channel == VVM_ALPHA ? 1 : gain);
}

Test(wire, every_format_rounds_once_and_leaves_alpha_alone) {
    enum { WIDTH = 3, HEIGHT = 4 };
    for (int format = 0; format < 40; format++) {
        vvm_layer layer = scattered(WIDTH, HEIGHT, 1 + format % 2, 1 + format / 8);
        vvm_wire wire = vvm_plain_wire(format & 2 ? 2 : 1);
        wire.serpentine = format & 4;
        wire.dither = VVM_DITHER_NONE;
        wire.brightness = 40000;
        wire.balance[VVM_RED] = 50000;
        vvm_correct(&layer, &wire, 0, sent);
        // A gain is good to half a step of 16 bits.
        const double most = 0.5 + 0.51 * greatest(&wire) / 65535;
        for (int i = 0; i < WIDTH * HEIGHT * layer.channels; i++)
            if (fabs(code(&wire, i) - unrounded(&layer, &wire, i / layer.channels, i % layer.channels)) > most)
                cr_assert_fail("format %d sends %u as sample %d", format, code(&wire, i), i);
        free(layer.pixels);
    }
}

// The largest layer has more lights than a 32-bit sum of levels has room for.
Test(wire, a_limit_that_bites_is_nearly_all_used) {
    static const uint16_t sizes[][2] = {{300, 1}, {32, 32}, {1000, 150}};
    for (int i = 0; i < 6; i++) {
        vvm_layer layer = scattered(sizes[i / 2][0], sizes[i / 2][1], 2, 3);
        layer.order[1] = VVM_BLUE;
        vvm_wire wire = vvm_plain_wire(1 + i % 2);
        const size_t lights = (size_t)layer.width * layer.height;
        wire.most_milliamps = 3 * lights;
        uint8_t *out = malloc(lights * 3 * wire.bytes);
        for (uint32_t frame = 0; frame < 4; frame++) {
            const uint32_t claimed = vvm_correct(&layer, &wire, frame, out);
            double codes = 0;
            for (size_t k = 0; k < lights * 3; k++)
                codes += wire.bytes == 1 ? out[k] : out[2 * k] << 8 | out[2 * k + 1];
            cr_expect_eq(claimed, lights + (size_t)ceil(20 * codes / greatest(&wire)));
            cr_expect_leq(claimed, wire.most_milliamps);
            cr_expect_geq(claimed - lights, 0.97 * 2 * lights);
        }
        free(out);
        free(layer.pixels);
    }
}

Test(wire, a_frame_that_just_fits_the_limit_is_not_dimmed) {
    vvm_layer layer = filled(2, false, (unsigned[]){65535, 65535, 65535, 65535});
    for (uint8_t bytes = 1; bytes <= 2; bytes++) {
        vvm_wire wire = vvm_plain_wire(bytes);
        wire.most_milliamps = LIGHTS * (1 + 20 * CHANNELS);
        cr_expect_eq(vvm_correct(&layer, &wire, 0, sent), wire.most_milliamps);
    }
}
