// hearing SAMPLES RATE IMAGE: plays a file of 16-bit samples to an image at 60 frames a second. It prints a hash of
// every frame's inputs and then, on a board, the instructions that the listener takes for each second of sound.
#include "tests/bench/mcu/clock.h"
#include "vm/machine.h"
#include "vm/player/listener.h"
#include "vm/real.h"

#include <stdio.h>
#include <stdlib.h>

enum { FRAMES_A_SECOND = 60 };

static vvm *load(const char *path) {
    static uint32_t image[16 * 1024];
    static uint8_t block[64 * 1024];
    FILE *file = fopen(path, "rb");
    const size_t bytes = file ? fread(image, 1, sizeof image, file) : 0;
    const vvm_config config = {.layer = {.width = 1, .height = 1, .depth = 1, .channels = 1}};
    vvm *machine;
    return file && !fclose(file) && vvm_prepare(image, bytes, &config, block, sizeof block, &machine) == VVM_OK
               ? machine
               : NULL;
}

static uint32_t hash_inputs(uint32_t hash, const vvm *machine) {
    for (uint32_t i = 0; i < VVM_COUNT(&machine->image, INPUTS); i++)
        for (unsigned shift = 0; shift < 64; shift += 8)
            hash = (hash ^ (uint8_t)(vvm_bits_of(machine->inputs[i]) >> shift)) * 16777619;
    return hash;
}

int main(int count, char **arguments) {
    static vvm_microphone microphone;
    static int16_t samples[VVM_HIGHEST_SAMPLE_RATE / FRAMES_A_SECOND];
    if (count < 4)
        return 2;
    const uint32_t rate = (uint32_t)strtoul(arguments[count - 2], NULL, 10), wanted = rate / FRAMES_A_SECOND;
    vvm *machine = rate <= VVM_HIGHEST_SAMPLE_RATE && wanted ? load(arguments[count - 1]) : NULL;
    FILE *sound = machine ? fopen(arguments[count - 3], "rb") : NULL;
    if (!sound)
        return 1;
    vvm_listener listener;
    vvm_microphone_start(&microphone, rate);
    vvm_listener_start(&listener, machine);
    uint32_t hash = 0, frames = 0, mark = 0;
    uint64_t instructions = 0;
    for (; fread(samples, sizeof *samples, wanted, sound) == wanted; frames++) {
        instructions_since(&mark);
        vvm_microphone_hear(&microphone, samples, wanted);
        vvm_listener_update(&listener, &microphone, machine, 1000000 / FRAMES_A_SECOND);
        instructions += instructions_since(&mark);
        vvm_advance(machine, 1000000 / FRAMES_A_SECOND);
        hash = hash_inputs(hash, machine);
    }
    return fclose(sound) || !frames ||
           printf("%lu %lu\n", (unsigned long)hash, (unsigned long)(instructions * FRAMES_A_SECOND / frames)) < 0;
}
