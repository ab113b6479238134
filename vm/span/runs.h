// The span op that reads a plane's texels by their number in row order, as a picture that is shifted along a wire does.
#pragma once

#include "texels.h"

// A number before the first texel wraps round to a large one, so it lies beyond the last row too.
SPAN_OP(load_run) {
    texel_source from;
    open_source(&from, op);
    uint32_t first = op->span->column + (uint32_t)lane_first(*op->from[0].at);
    for (uint32_t i = 0, run; i < op->lanes; i += run, first += run * VVM_LANES) {
        const uint32_t row = first / from.width, column = first - row * from.width;
        run = row < from.height ? (from.width - column) / VVM_LANES : 0;
        run = run < op->lanes - i ? run : (uint32_t)op->lanes - i;
        for (unsigned k = 0; k < op->wanted; k++) {
            if (!run) {
                op->to[k][i] = LANE_ZERO;
                continue;
            }
            const uint8_t *texels = from.texels[k] + ((size_t)row * from.stride + column) * from.bytes;
            if (from.bytes == 4)
                copy_row(op->to[k] + i, texels, run, 4);
            else if (from.bytes == 2)
                copy_row(op->to[k] + i, texels, run, 2);
            else
                copy_row(op->to[k] + i, texels, run, 1);
        }
        if (VVM_LANES > 1 && !run) { // The lane may hold the end of one row and the start of the next.
            const lane numbers = first + lane_steps();
            load_anywhere(&from, i, numbers % from.width, numbers / from.width, LANE_ZERO);
        }
        run += !run;
    }
}
