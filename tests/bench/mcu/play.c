// play FILE.vbc WIDTH HEIGHT WARM_UP TICKS NATIVE: plays an image as a firmware would, with a brightness, dithering and
// a current limit. It prints the lights, what a frame costs to draw and to correct, and a hash of all the frames.
// A width of 0 means the image's own size. NATIVE is `-`, or the name of the image's native code among the EFFECTS.
#include "clock.h"
#include "vvm.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The build may define this as EFFECT(fire) EFFECT(rain), and link their files from `voltac --emit c`.
#ifndef EFFECTS
#define EFFECTS
#endif
#define EFFECT(name) VVM_NATIVE(name);
EFFECTS
#undef EFFECT
#define EFFECT(name) {#name, name##_prepare},
static const struct {
    const char *name;
    vvm_status (*prepare)(const vvm_config *config, void *block, size_t block_bytes, vvm **machine);
} natives[] = {EFFECTS{NULL, NULL}};

enum { MICROSECONDS_A_FRAME = 16667, CHANNELS = 3 };

// The image, the wire's samples and the VM's block, in that order. It is what an RP2040 has left beside the stack.
static uint32_t memory[240 * 1024 / sizeof(uint32_t)];

static int fail(const char *what, const char *why) {
    (void)fprintf(stderr, "%s: %s\n", what, why);
    return 1;
}

static uint16_t number(const char *text) { return (uint16_t)strtoul(text, NULL, 10); }
static size_t lights_of(const vvm_layer *layer) { return (size_t)layer->width * layer->height * layer->depth; }

static uint32_t hashed(uint32_t hash, const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ bytes[i]) * 16777619;
    return hash;
}

static int play(vvm *machine, uint8_t *samples, uint32_t warm_up, uint32_t ticks) {
    const vvm_layer *layer = vvm_layer_of(machine);
    vvm_wire wire = vvm_plain_wire(1);
    wire.brightness = 40000;
    wire.most_milliamps = 2000;
    uint64_t drawing = 0, correcting = 0;
    uint32_t mark = 0, hash = 0;
    for (uint32_t tick = 0; tick < warm_up + ticks; tick++) {
        if (tick == warm_up)
            drawing = correcting = 0;
        instructions_since(&mark);
        vvm_advance(machine, MICROSECONDS_A_FRAME);
        drawing += instructions_since(&mark);
        hash += vvm_correct(layer, &wire, tick, samples);
        correcting += instructions_since(&mark);
        hash = hashed(hash, layer->pixels, layer->stride * layer->height * layer->depth);
        hash = hashed(hash, samples, lights_of(layer) * CHANNELS);
    }
    return printf("%lu %lu %lu %08lx\n", (unsigned long)lights_of(layer), (unsigned long)(drawing / ticks),
                  (unsigned long)(correcting / ticks), (unsigned long)hash) < 0;
}

int main(int count, char **all) {
    if (count < 7 || !number(all[count - 2]))
        return fail("usage", "play FILE.vbc WIDTH HEIGHT WARM_UP TICKS NATIVE");
    char **arguments = all + count - 6;
    const char *path = arguments[0], *native = arguments[5];
    FILE *file = fopen(path, "rb");
    const size_t image_bytes = file ? fread(memory, 1, sizeof memory, file) : 0;
    if (!file || fclose(file))
        return fail(path, "cannot read it");
    if (image_bytes == sizeof memory)
        return fail(path, "it does not fit in memory");
    vvm_info info;
    vvm_status status = vvm_verify(memory, image_bytes, &info);
    if (status != VVM_OK)
        return fail(path, vvm_explain(status));

    const bool resized = number(arguments[1]);
    const vvm_config config = {.layer = {.width = resized ? number(arguments[1]) : info.width,
                                         .height = resized ? number(arguments[2]) : info.height,
                                         .depth = info.depth,
                                         .bytes = 2,
                                         .channels = CHANNELS,
                                         .order = {VVM_GREEN, VVM_RED, VVM_BLUE}}};
    if (lights_of(&config.layer) >= (sizeof memory - image_bytes) / CHANNELS)
        return fail(path, "there are too many lights");
    uint8_t *samples = (uint8_t *)memory + image_bytes, *block = samples + lights_of(&config.layer) * CHANNELS;
    const size_t block_bytes = (size_t)((uint8_t *)memory + sizeof memory - block);
    size_t i = 0;
    while (natives[i].name && strcmp(natives[i].name, native) != 0)
        i++;
    if (!natives[i].name && strcmp(native, "-") != 0)
        return fail(native, "this build has no such native code");
    vvm *machine;
    status = natives[i].name ? natives[i].prepare(&config, block, block_bytes, &machine)
                             : vvm_prepare(memory, image_bytes, &config, block, block_bytes, &machine);
    return status == VVM_OK ? play(machine, samples, number(arguments[3]), number(arguments[4]))
                            : fail(path, vvm_explain(status));
}
