// any FILE.vbc: prints the instructions for each pixel that the VM takes over an image, at the size that it asks for.
#include "clock.h"
#include "vvm.h"

#include <stdio.h>

enum { TICKS = 12 };

static uint32_t image[128 * 1024];
static uint8_t block[3 * 1024 * 1024];

int main(int count, char **arguments) {
    FILE *file = fopen(arguments[count - 1], "rb");
    size_t bytes = file ? fread(image, 1, sizeof image, file) : 0;
    vvm_info info;
    if (!file || fclose(file) || vvm_verify(image, bytes, &info) != VVM_OK)
        return 1;
    vvm_config config = {.layer = {NULL,
                                   0,
                                   info.width,
                                   info.height,
                                   info.depth,
                                   2,
                                   (uint8_t)(3 + info.alpha),
                                   {VVM_RED, VVM_GREEN, VVM_BLUE, VVM_ALPHA},
                                   false}};
    vvm_needs needs;
    vvm *machine;
    if (vvm_measure(image, bytes, &config, &needs) != VVM_OK || needs.most > sizeof block ||
        vvm_prepare(image, bytes, &config, block, (size_t)needs.most, &machine) != VVM_OK)
        return 1;
    uint64_t total = 0;
    for (uint32_t tick = 0, mark = 0; tick <= TICKS; tick++) {
        instructions_since(&mark);
        vvm_step(machine, tick, tick / 60.0, 1 / 60.0);
        total += tick ? instructions_since(&mark) : 0;
    }
    return printf("%lu\n", (unsigned long)(total / TICKS / info.width / info.height / info.depth)) < 0;
}
