// Finds the runs of an image's span code that are worth compiling.
#ifndef VOLTA_TOOLS_JIT_BLOCKS_H
#define VOLTA_TOOLS_JIT_BLOCKS_H

#include "backends/bytecode/decode.h"

// A pass's row code and then its span code.
typedef struct {
    const vvm_image *image;
    const vvm_pass *pass;
    VEC(decoded) code;
    uint32_t *loop_ends; // For each LOOP, the instruction after its NEXT.
    uint32_t row_count, register_count;
} jit_pass;

typedef struct {
    const jit_pass *of;
    uint32_t first, end; // Instructions.
    bool is_loop;        // Otherwise it has no jump, and those of its instructions that fill caches are left out.
} jit_run;
typedef VEC(jit_run) jit_runs;

jit_runs blocks_find(arena *memory, const vvm_image *image);

// By register, whether the code from this instruction on may read it before writing it.
bool *blocks_live_at(arena *memory, const jit_pass *pass, uint32_t first);

#endif
