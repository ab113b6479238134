// What the two halves of the translation to C share. vm/span/native.h has what the C is written in.
#pragma once

#include "backends/bytecode/decode.h"

typedef struct {
    const vvm_image *image;
    const vvm_pass *pass;
    bool *crosses; // For each register, whether a block or a jump reads it before writing it, so it must be in memory.
    bool *is_column; // For each register, whether it only ever holds the pixel's column, and so needs no storage.
} native_pass;

// Marks the registers that the instructions from `start` to `end` read before they write them.
void native_find_inputs(arena *memory, const native_pass *pass, const uint16_t *start, const uint16_t *end,
                        bool *inputs);

// Writes the body of a C function that runs the instructions from `start` to `end`, none of which is a jump.
void native_put_block(const native_pass *pass, const uint16_t *start, const uint16_t *end, text *out);

static inline uint32_t native_register_count(const native_pass *of) {
    return decode_register_count(of->image, of->pass);
}
