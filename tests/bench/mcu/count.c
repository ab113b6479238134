// count NAME FILE.vbc: prints the instructions for each pixel that the VM, its native code, plain C and tuned C take
// over an effect, and fails unless all draw the same picture.
#include "clock.h"
#include "effects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_UP = 1, TICKS = 24, START = 10, MOST_CODES = 2 };

VVM_NATIVE(plasma);
VVM_NATIVE(aurora);
VVM_NATIVE(trails);

static const struct {
    const char *name;
    vvm_status (*prepare)(const vvm_config *config, void *block, size_t block_bytes, vvm **machine);
    void (*draw[2])(stage *s);
} effects[] = {{"plasma", plasma_prepare, {plain_plasma, tuned_plasma}},
               {"aurora", aurora_prepare, {plain_aurora, tuned_aurora}},
               {"trails", trails_prepare, {plain_trails, tuned_trails}}};

static uint32_t image[1024];
static uint8_t block[256 * 1024];
static uint16_t layer[SIDE][SIDE][CHANNELS];
static stage by_hand;

static bool same_picture(void) {
    const uint16_t *a = layer[0][0], *b = by_hand.pixels[0][0];
    uint32_t light = 0;
    for (size_t i = 0; i < sizeof layer / sizeof *a; i++) {
        light += a[i];
        if (abs((int)encode_srgb(a[i]) - (int)encode_srgb(b[i])) > MOST_CODES * 257)
            return false;
    }
    return light;
}

// With no `draw`, the machine draws.
static unsigned long count(vvm *machine, void (*draw)(stage *s)) {
    uint32_t mark = 0, total = 0;
    for (unsigned tick = 0; tick < WARM_UP + TICKS; tick++) {
        by_hand.tick = tick;
        by_hand.dt = 1 / 60.0;
        by_hand.time = START + tick / 60.0;
        instructions_since(&mark);
        if (draw)
            draw(&by_hand);
        else
            vvm_step(machine, tick, by_hand.time, by_hand.dt);
        total += tick < WARM_UP ? 0 : instructions_since(&mark);
    }
    return (total + TICKS * SIDE * SIDE / 2) / (TICKS * SIDE * SIDE);
}

int main(int argument_count, char **arguments) {
    const char *name = arguments[argument_count - 2];
    FILE *file = fopen(arguments[argument_count - 1], "rb");
    vvm_config config = {
        .layer = {layer, sizeof layer[0], SIDE, SIDE, 1, 2, CHANNELS, {VVM_RED, VVM_GREEN, VVM_BLUE}, false}};
    vvm *machine;
    if (!file ||
        vvm_prepare(image, fread(image, 1, sizeof image, file), &config, block, sizeof block, &machine) != VVM_OK)
        return 1;
    if (VVM_COUNT(&machine->image, TABLES) && machine->image.tables->length != PALETTE_LENGTH) {
        printf("its palette is not the length that the baselines expect\n");
        return 1;
    }
    by_hand.palette = (const uint16_t *)machine->image.data;
    tuned_prepare();
    printf("%lu", count(machine, NULL));
    for (size_t i = 0; i < sizeof effects / sizeof *effects; i++) {
        if (strcmp(effects[i].name, name) != 0)
            continue;
        memcpy(by_hand.pixels, layer, sizeof layer);
        if (effects[i].prepare(&config, block, sizeof block, &machine) != VVM_OK)
            return 1;
        printf(" %lu", count(machine, NULL));
        if (memcmp(by_hand.pixels, layer, sizeof layer) != 0) {
            printf(": its bits are not the VM's\n");
            return 1;
        }
        for (int form = 0; form < 2; form++) {
            printf(" %lu", count(machine, effects[i].draw[form]));
            if (!same_picture()) {
                printf(": its picture is not the VM's\n");
                return 1;
            }
        }
    }
    printf("\n");
    return 0;
}
