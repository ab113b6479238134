// The format of volta-jit's standard output: a jit_header, the machine code, the jit_block records, and then their
// lists of registers. The output can be loaded at any page-aligned address.
#pragma once

#include <stdint.h>

enum { JIT_ALIGNMENT = 64 }; // The alignment of the code, constants and blocks: the size of the widest vector.

typedef struct {
    uint32_t bytes;                // The size of the whole output.
    uint32_t blocks, blocks_start; // The number of jit_block records, and the byte offset of the first.
} jit_header;

// One compiled run of instructions. The fields without a comment are those of vvm_block.
typedef struct {
    uint32_t start, words;   // The range of the image's bytecode that this block replaces.
    uint32_t entry;          // The function's byte offset in the output.
    uint32_t first_register; // Where this block's registers start in the lists of registers.
    uint16_t inputs, outputs, skips, caches, fills_caches;
} jit_block;
