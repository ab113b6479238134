// digest IMAGE.vbc [scalar]: draws an image into several kinds of layer, with all its caches and with none, and prints
// a hash of each run's frames. It uses the processor's best engine; or, built with -DNATIVE, the C file named `effect`.
#include "engines.h"
#include "machine.h"

#include <stdio.h>
#include <stdlib.h>

enum { TICKS = 6, WIDTH = 75, HEIGHT = 21, DEPTH = 10 };

#ifdef NATIVE
VVM_NATIVE(effect);
#define vvm_prepare(image, bytes, ...) effect_prepare(__VA_ARGS__)
#endif

static uint32_t image[1 << 20];

static bool draw(size_t image_bytes, const vvm_config *config, bool cached) {
    vvm_needs needs;
    vvm *machine;
    if (vvm_measure(image, image_bytes, config, &needs) != VVM_OK)
        return false;
    size_t bytes = (size_t)(cached ? needs.most : needs.least);
    void *block = malloc(bytes);
    bool ready = vvm_prepare(image, image_bytes, config, block, bytes, &machine) == VVM_OK;
    uint32_t hash = 0;
    for (int tick = 0; ready && tick < TICKS; tick++) {
        const vvm_layer *layer = vvm_layer_of(machine);
        vvm_step(machine, tick, 3 + tick / 4.0, 1 / 60.0);
        for (size_t i = 0; i < layer->stride * layer->height * layer->depth; i++)
            hash = hash * 31 + ((const uint8_t *)layer->pixels)[i];
    }
    free(block);
    return ready && printf("%08x\n", (unsigned)hash) > 0;
}

int main(int count, char **arguments) {
    static const vvm_layer layers[] = {
        {.bytes = 2, .channels = 3, .order = {VVM_RED, VVM_GREEN, VVM_BLUE}},
        {.bytes = 1, .channels = 4, .order = {VVM_GREEN, VVM_RED, VVM_BLUE, VVM_WHITE}, .srgb = true},
        {.bytes = 2, .channels = 2, .order = {VVM_ALPHA, VVM_GREEN}, .srgb = true}};
    FILE *file = count > 1 ? fopen(arguments[1], "rb") : NULL;
    if (!file)
        return 1;
    size_t bytes = fread(image, 1, sizeof image, file);
    vvm_info info;
    const vvm_status status = vvm_verify(image, bytes, &info);
    if (status != VVM_OK)
        (void)fprintf(stderr, "%s\n", vvm_explain(status));
    if (fclose(file) || status != VVM_OK)
        return 1;
    vvm_config config = {.engine = count > 2 ? &vvm_engine_scalar : vvm_engine_available(0)};
    (void)fprintf(stderr, "engine %s\n", vvm_engine_name(config.engine));
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++) {
        config.layer = layers[i];
        config.layer.width = WIDTH;
        config.layer.height = HEIGHT;
        config.layer.depth = info.depth > 1 ? DEPTH : 1;
        if (!draw(bytes, &config, true) || !draw(bytes, &config, false))
            return 1;
    }
    return 0;
}
