// A firmware that loads an image while it runs, and draws it in one static block. A file stands in for the flash or
// the network, and PPM frames for the lights, so it runs under QEMU's semihosting: see board.sh.
//
//     firmware IMAGE.vbc FRAMES.ppm WIDTH HEIGHT DEPTH BITS TICKS
#include "vvm.h"
#include "vvm_song.h"

#include <stdio.h>
#include <stdlib.h>

enum { MICROSECONDS_A_FRAME = 16667 };

static uint32_t image[64 * 1024 / sizeof(uint32_t)];
static uint8_t block[256 * 1024], samples[32 * 1024];
static vvm_song song;

static int fail(const char *what, const char *why) {
    (void)fprintf(stderr, "%s: %s\n", what, why);
    return 1;
}

static uint16_t number(const char *text) { return (uint16_t)strtoul(text, NULL, 10); }

// On a device, this is where the samples go to the lights' driver.
static bool show(FILE *frames, const vvm_layer *layer, size_t bytes) {
    return fprintf(frames, "P6 %u %u %u\n", layer->width, layer->height * layer->depth,
                   layer->bytes == 1 ? 255 : 65535) > 0 &&
           fwrite(samples, 1, bytes, frames) == bytes;
}

static int play(vvm *machine, const char *path, uint32_t ticks) {
    const vvm_layer *layer = vvm_layer_of(machine);
    vvm_wire wire = vvm_plain_wire(layer->bytes);
    size_t bytes = layer->stride * layer->height * layer->depth;
    if (bytes > sizeof samples)
        return fail(path, "there are too many lights");
    FILE *frames = fopen(path, "wb");
    if (!frames)
        return fail(path, "cannot open it");
    vvm_play_song(machine, &song);
    bool written = true;
    for (uint32_t frame = 0; frame < ticks && written; frame++) {
        vvm_advance(machine, MICROSECONDS_A_FRAME);
        vvm_correct(layer, &wire, frame, samples);
        written = show(frames, layer, bytes);
    }
    return fclose(frames) || !written ? fail(path, "cannot write it") : 0;
}

int main(int count, char **all) {
    if (count < 8)
        return fail("usage", "firmware IMAGE.vbc FRAMES.ppm WIDTH HEIGHT DEPTH BITS TICKS");
    char **arguments = all + count - 7;
    FILE *file = fopen(arguments[0], "rb");
    if (!file)
        return fail(arguments[0], "cannot open it");
    size_t image_bytes = fread(image, 1, sizeof image, file);
    (void)fclose(file);

    // With no pixels of its own, the layer is made in the block.
    uint8_t bytes = (uint8_t)(number(arguments[5]) / 8);
    vvm_config config = {.layer = {.width = number(arguments[2]),
                                   .height = number(arguments[3]),
                                   .depth = number(arguments[4]),
                                   .bytes = bytes,
                                   .srgb = bytes == 1,
                                   .channels = 3,
                                   .order = {VVM_RED, VVM_GREEN, VVM_BLUE}}};
    vvm *machine;
    vvm_needs needs;
    vvm_status status = vvm_prepare(image, image_bytes, &config, block, sizeof block, &machine);
    if (status == VVM_OUT_OF_MEMORY && vvm_measure(image, image_bytes, &config, &needs) == VVM_OK)
        (void)fprintf(stderr, "it needs %lu bytes\n", (unsigned long)needs.least);
    return status == VVM_OK ? play(machine, arguments[1], number(arguments[6]))
                            : fail(arguments[0], vvm_explain(status));
}
