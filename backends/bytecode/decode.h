// Reads a verified image's span code back.
#pragma once

#include "backends/bytecode/code.h"
#include "vm/image.h"

typedef struct {
    vvm_op op;
    unsigned p, caches;
    unsigned wanted; // A bit for each of its results that is written.
    const vvm_shape *shape;
    const uint16_t *start, *results, *operands, *immediates, *end;
} decoded;

decoded decode_instruction(const uint16_t *words);

#define DECODE_BANK_LETTERS " u#nrcp"

// A register's bank, and its number within that.
code_register decode_register(const vvm_image *image, const vvm_pass *pass, uint32_t index);

static inline uint32_t decode_register_count(const vvm_image *image, const vvm_pass *pass) {
    return image->uniforms + pass->narrow + pass->wide + pass->columns + pass->positions;
}

// Whether the instruction works on each pixel of a span, and not on one number.
bool decode_is_wide(const vvm_image *image, const vvm_pass *pass, const decoded *instruction);
