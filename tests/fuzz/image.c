// An image that passes the verifier stays in its memory. Its checksum and length are mended first, so that mutations
// reach the verifier, and the fields that nothing checks choose the layer, the engine and the memory.
#include "backends/bytecode/bytecode.h"
#include "tests/fuzz/fuzz.h"
#include "vm/engines.h"
#include "vm/machine.h"
#include "vm/player/listener.h"

#include <stdlib.h>

enum { MOST_BLOCK_BYTES = 1 << 17, MOST_NAMES = 8 };

static double answer(void *user, const double arguments[VVM_MOST_ARGUMENTS]) { return user ? 0 : 1 / arguments[0]; }

// The verifier does not check what an image measures of live sound, so the listener must.
static void hear(arena *memory, vvm *machine, uint32_t choice) {
    enum { SAMPLES = 700 };
    vvm_microphone *microphone = ARENA_NEW(memory, vvm_microphone, 1);
    vvm_microphone_start(microphone, VVM_LOWEST_SAMPLE_RATE + (choice >> 16) % 40001);
    vvm_listener listener;
    vvm_listener_start(&listener, machine);
    for (uint32_t frame = 0; frame < 3; frame++) {
        vvm_listener_update(&listener, microphone, machine, frame == 2 ? UINT32_MAX : frame * 16667);
        int16_t samples[SAMPLES];
        for (size_t i = 0; i < SAMPLES; i++) {
            choice = choice * 1664525 + 1013904223;
            samples[i] = choice >> 31 ? INT16_MAX : INT16_MIN;
        }
        vvm_microphone_hear(microphone, samples, SAMPLES);
    }
}

static void play(vvm *machine, const text *image, const vvm_info *info) {
    vvm_image parts;
    vvm_image_open(&parts, image->bytes);
    const char *name = parts.names;
    for (int i = 0; i < MOST_NAMES && name < parts.names + VVM_COUNT(&parts, NAMES); i++) {
        vvm_note(machine, name, (uint8_t)(60 + i), 100);
        vvm_set_input(machine, vvm_find_input(machine, name), 1e9);
        vvm_find_feed(machine, name, &(vvm_feed){0});
        while (*name++)
            continue;
    }
    for (uint16_t slot = 0; slot < info->input_count; slot++)
        vvm_describe_input(image->bytes, slot);
    vvm_advance(machine, 16667);
    vvm_advance(machine, UINT32_MAX);
}

void fuzz_target(workspace *ws, const text *input) {
    if (input->length < sizeof(vvm_header))
        return;
    vvm_header *header = (vvm_header *)input->bytes;
    const uint32_t choice = header->source_hash[0];
    header->bytes = (uint32_t)input->length;
    header->checksum = vvm_checksum(header, input->length);
    vvm_info info;
    if (vvm_verify(header, input->length, &info) != VVM_OK)
        return;
    bytecode_list((bytecode_image){.bytes = (const uint8_t *)header, .size = input->length},
                  &(text){.memory = &ws->memory});

    const vvm_extern host = {"knob", answer, NULL};
    vvm_config config = {.layer = {.width = (uint16_t)(1 + choice % 19),
                                   .height = (uint16_t)(1 + (choice >> 5 & 3)),
                                   .depth = (uint16_t)(1 + (choice >> 7 & 1 && info.most_depth > 1)),
                                   .bytes = (uint8_t)(1 + (choice >> 8 & 1)),
                                   .channels = (uint8_t)(3 + (choice >> 9 & 3) % 3),
                                   .order = {VVM_GREEN, VVM_RED, VVM_BLUE, VVM_ALPHA, VVM_WHITE},
                                   .srgb = choice >> 11 & 1},
                         .externs = &host,
                         .extern_count = 1,
                         .budget = 1e9,
                         .engine = vvm_engine_available((choice >> 12 & 3) % 3)};
    vvm_layer *layer = &config.layer;
    if (choice >> 15 & 1) {
        layer->stride = (size_t)layer->width * layer->channels * layer->bytes;
        layer->pixels = arena_allocate(&ws->memory, layer->stride, (size_t)layer->height * layer->depth);
    }
    vvm_needs needs;
    if (vvm_measure(header, input->length, &config, &needs) != VVM_OK || needs.least > MOST_BLOCK_BYTES)
        return;
    const size_t bytes = (size_t)(choice >> 14 & 1 && needs.most <= MOST_BLOCK_BYTES ? needs.most : needs.least);
    vvm *machines[2];
    for (int i = 0; i < 2; i++) {
        void *block = arena_allocate(&ws->memory, bytes, 1);
        const vvm_status status = vvm_prepare(header, input->length, &config, block, bytes, &machines[i]);
        if (status == VVM_UNBOUND_EXTERN || status == VVM_OVER_BUDGET) // A mutation has renamed it, or raised a count.
            return;
        if (status != VVM_OK)
            abort();
    }
    cost_of_machine(&ws->memory, machines[0], COST_SCALAR_VM); // The live player estimates images from anywhere.
    vvm_song song;
    if (vvm_play_song(machines[0], &song)) // The verifier has not checked the song either.
        for (uint32_t tick = 0; tick < 2; tick++)
            vvm_step(machines[0], tick, (choice >> 16) / (tick ? 1e3 : 1e-3), 1 / 60.0);
    hear(&ws->memory, machines[0], choice);
    play(machines[0], input, &info);
    hear(&ws->memory, machines[0], ~choice); // Its controls are now at their greatest.
    vvm_inherit(machines[1], machines[0]);
}
