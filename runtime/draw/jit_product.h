// What volta-jit writes to its standard output: this header, machine code, the blocks, and their lists of registers.
// It may be put at the start of any page.
#ifndef VOLTA_RUNTIME_DRAW_JIT_PRODUCT_H
#define VOLTA_RUNTIME_DRAW_JIT_PRODUCT_H

#include <stdint.h>

enum { JIT_ALIGNMENT = 64 }; // Of each part: that of the widest vector.

typedef struct {
    uint32_t bytes; // Of the whole.
    uint32_t blocks, blocks_start;
} jit_header;

// As in vvm_block.
typedef struct {
    uint32_t start, words; // In the image's code.
    uint32_t entry;        // A byte of the whole.
    uint32_t first_register;
    uint16_t inputs, outputs, skips, caches, fills_caches;
} jit_block;

#endif
