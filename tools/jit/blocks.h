// Finds the runs of instructions in a VM image's per-pixel code that are worth compiling to machine code.
#pragma once

#include "backends/bytecode/decode.h"

// One decoded pass. `code` starts with the `row_count` instructions that run once a row, and the span code follows.
typedef struct {
    const vvm_image *image;
    const vvm_pass *pass;
    VEC(decoded) code;
    uint32_t *loop_ends; // At the index of each LOOP, the index of the instruction after its NEXT.
    uint32_t row_count, register_count;
} jit_pass;

typedef struct {
    const jit_pass *of;
    uint32_t first, end; // Indices into of->code; `end` is excluded.
    bool is_loop; // The run is one whole loop. If false, it has no jumps, and omits instructions that fill caches.
} jit_run;
typedef VEC(jit_run) jit_runs;

jit_runs blocks_find(arena *memory, const vvm_image *image);

// Liveness: returns a flag for each register, set if the code from instruction `first` on may read it before writing.
bool *blocks_live_at(arena *memory, const jit_pass *pass, uint32_t first);
