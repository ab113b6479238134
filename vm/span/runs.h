// The span op that reads a plane's texels by their number in row order, as a picture that is shifted along a wire does.
#pragma once

#include "texels.h"

// A number before the first texel wraps round to a large one, so it lies beyond the last row too. A span that misses
// the plane gives narrow zeros, so a short plane on a long wire costs little beyond its own texels.
SPAN_OP(load_run) {
    const vvm_plane_state *plane = &op->span->machine->planes[op->in[0]];
    const uint32_t texel_count = (uint32_t)plane->width * plane->height;
    uint32_t first = op->span->column + (uint32_t)lane_first(*op->from[0].at);
    if (first >= texel_count && -first >= (uint32_t)(op->lanes * VVM_LANES)) {
        for (unsigned channel = 0; channel < 4; channel++)
            if (op->p >> channel & 1)
                set_register(op->span, op->words[channel], LANE_ZERO);
        return;
    }
    texel_source from;
    open_source(&from, op);
    for (uint32_t i = 0, run; i < op->lanes; i += run, first += run * VVM_LANES) {
        const uint32_t row = first / from.width, column = first - row * from.width;
        const bool inside = first < texel_count;
        run = (inside ? from.width - column : -first) / VVM_LANES;
        run = run < op->lanes - i ? run : (uint32_t)op->lanes - i;
        for (unsigned k = 0; k < op->wanted; k++) {
            if (!inside || !run) {
                for (lane *to = op->to[k] + i, *end = to + run + !run; to != end;)
                    *to++ = LANE_ZERO;
                continue;
            }
            const uint8_t *texels = from.texels[k] + ((size_t)row * from.stride + column) * from.bytes;
            copy_texels(op->to[k] + i, texels, run, from.bytes);
        }
        if (VVM_LANES > 1 && !run) { // The lane may hold the end of one row and the start of the next.
            const lane numbers = first + lane_steps();
            load_anywhere(&from, i, numbers % from.width, numbers / from.width, LANE_ZERO);
        }
        run += !run;
    }
}
