// The span op that writes a plane. It picks a loop for the plane's format once, so no pixel tests the format.
#pragma once

#include "fixed.h"
#include "registers.h"

// Toward zero: to nearest, a slow decay would stop short of black.
LANE_FUNCTION lane to_code(lane value, unsigned extra_bits) { return lane_code(lane_sar(value, extra_bits)); }

LANE_FUNCTION void store_lane(uint8_t *texels, lane value, unsigned extra_bits, unsigned bytes) {
    if (bytes == 1)
        value = lane_clamp(lane_mul(value, lane_of(255), 16 + extra_bits), LANE_ZERO, lane_of(255));
    lane_store(texels, bytes, bytes == 2 ? to_code(value, extra_bits) : value);
}

LANE_FUNCTION void store_row(uint8_t *texels, cursor from, size_t lanes, unsigned extra_bits, unsigned bytes) {
    for (; lanes; lanes--, texels += (size_t)VVM_LANES * bytes)
        store_lane(texels, cursor_read(&from), extra_bits, bytes);
}

// Where a span starts in one channel of its pass's plane.
LANE_FUNCTION uint8_t *store_start(const vvm_span *span, unsigned channel, unsigned bytes) {
    const vvm_plane_state *state = &span->machine->planes[span->pass->plane];
    return vvm_texels(span->machine, span->pass->plane, span->pass->age, span->slice) + channel * state->channel_bytes +
           ((size_t)span->row * state->stride + span->column) * bytes;
}

SPAN_OP(store) {
    const vvm_span *span = op->span;
    unsigned bytes = vvm_format_bytes(span->machine->image.planes[span->pass->plane].format);
    uint8_t *texels = store_start(span, op->in[0], bytes);
    if (bytes == 2)
        store_row(texels, op->from[0], span_lanes(span), op->p, 2);
    else if (bytes == 4)
        store_row(texels, op->from[0], span_lanes(span), op->p, 4);
    else
        store_row(texels, op->from[0], span_lanes(span), op->p, 1);
}
