// Runs a compiled block in place of the instructions that it stands for. Only a desktop's engines have them.
#pragma once

#include "registers.h"

// Compiled code reads whole spans, so an input that holds one number is first copied along its span. If every input
// holds one number, the block works on those numbers instead, and its results stay narrow.
LANE_FUNCTION void run_block(const vvm_span *span, const vvm_block *block) {
    const uint16_t *inputs = block->registers, *outputs = inputs + block->inputs;
    const size_t lanes = (span_lanes(span) + VVM_BLOCK_LANES - 1) / VVM_BLOCK_LANES * VVM_BLOCK_LANES;
    bool wide = block->fills_caches;
    for (size_t i = 0; i < block->inputs; i++)
        wide |= span->wide[inputs[i]];
    for (size_t i = 0; i < block->inputs; i++) {
        if (span->wide[inputs[i]])
            continue;
        lane *to = (lane *)span->registers[inputs[i]];
        for (size_t k = 1; k <= (wide ? lanes : VVM_BLOCK_LANES); k++)
            to[k] = to[0];
        span->wide[inputs[i]] = wide;
    }
    block->run(span->registers, sizeof(lane) * wide, sizeof(lane) * (wide ? 1 + span_lanes(span) : 1));
    for (size_t i = 0; i < block->outputs; i++)
        span->wide[outputs[i]] = wide;
}
