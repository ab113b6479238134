#include "runtime/engine/image.h"

#include "vm/image.h"
#include "vm/vvm.h"

#include <string.h>

bool image_has_magic(bytecode_image image) {
    const uint32_t magic = VVM_MAGIC;
    return image.size >= sizeof magic && !memcmp(image.bytes, &magic, sizeof magic);
}

static void describe_inputs(play_program *program) {
    const void *image = program->image.bytes;
    program->values = ARENA_NEW(&program->ws.memory, double, program->slot_count);
    for (uint32_t slot = 0, next = 0; slot < program->slot_count; slot++) {
        vvm_input input = vvm_describe_input(image, (uint16_t)slot);
        program->values[slot] = input.initial;
        if (slot < next)
            continue;
        // The verifier does not promise that a colour has all its slots.
        bool colour = input.kind == VVM_INPUT_COLOUR && slot + ir_type_width(IR_COLOR) <= program->slot_count;
        ir_type type = colour ? IR_COLOR : input.kind == VVM_INPUT_BOOL ? IR_BOOL : IR_FLOAT;
        // With no sound to follow, a follower is one more control.
        VEC_PUSH(&program->ws.memory, program->inputs,
                 (ir_input){IR_INPUT_CONTROL, input.name, type, slot, .min = input.min, .max = input.max});
        next = slot + ir_type_width(type);
    }
}

bool image_load(play_program *program, bytecode_image image) {
    vvm_info info;
    vvm_status status = vvm_verify(image.bytes, image.size, &info);
    if (status != VVM_OK) {
        diag_error(&program->ws, (volta_span){0}, "bad-image", "cannot load '%s': %s", program->name,
                   vvm_explain(status));
        return false;
    }
    program->image = image;
    program->size = (ir_size){info.width, info.height, info.depth};
    program->sim_rate = info.sim_rate;
    program->profile = info.profile;
    program->source_hash = info.source_hash;
    program->alpha = info.alpha;
    program->has_planes = info.has_planes;
    program->remembers = info.has_state || info.extern_count;
    program->slot_count = info.input_count;
    describe_inputs(program);
    for (uint16_t i = 0; i < info.extern_count; i++) {
        vvm_signature function = vvm_describe_extern(image.bytes, i);
        VEC_PUSH(&program->ws.memory, program->externs, (ir_extern){.name = function.name, .types = function.types});
    }
    return true;
}
