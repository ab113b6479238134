// What the two programs of prices.sh share, so that the board and the desktop prepare an image alike.
#pragma once

#include "vvm.h"

#include <stdio.h>

enum { PRICES_TICKS = 12, PRICES_LONGEST_NAME = 512 };

// Prepares an image at its own size, with a 16-bit layer and every cache. The machine lasts until the next call.
static inline vvm *prices_load(const char *path) {
    static uint32_t image[64 * 1024];
    static uint8_t block[3 * 1024 * 1024];
    FILE *file = fopen(path, "rb");
    const size_t bytes = file ? fread(image, 1, sizeof image, file) : 0;
    vvm_info info;
    if (!file || fclose(file) || vvm_verify(image, bytes, &info) != VVM_OK)
        return NULL;
    const vvm_config config = {.layer = {.width = info.width,
                                         .height = info.height,
                                         .depth = info.depth,
                                         .bytes = 2,
                                         .channels = 3,
                                         .order = {VVM_RED, VVM_GREEN, VVM_BLUE}},
                               .budget = info.work};
    vvm_needs needs;
    vvm *machine;
    return vvm_measure(image, bytes, &config, &needs) == VVM_OK && needs.most <= sizeof block &&
                   vvm_prepare(image, bytes, &config, block, (size_t)needs.most, &machine) == VVM_OK
               ? machine
               : NULL;
}
