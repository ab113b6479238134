// Values sent to texels of a plane, as docs/ops.md defines it.
#include "backends/reference/plane.h"

#include <math.h>
#include <string.h>

static float *texel_at(const plane_frame *frame, size_t column, size_t stacked) {
    const size_t row = stacked / frame->size.height * frame->most.height + stacked % frame->size.height;
    return (float *)frame->codes + (row * frame->most.width + column) * frame->channels;
}

void scatter_draw(const plane_frame *target, const plane_frame *places, const plane_frame *values, ir_scattering how) {
    memset(target->codes, 0, plane_frame_bytes(target));
    for (size_t row = 0; row < (size_t)places->size.height * places->size.depth; row++) {
        for (size_t column = 0; column < places->size.width; column++) {
            const float *place = texel_at(places, column, row), *value = texel_at(values, column, row);
            const double x = floorf(place[0]), y = floorf(place[1]);
            if (x < 0 || y < 0 || x >= target->size.width || y >= (double)target->size.height * target->size.depth)
                continue;
            float *texel = texel_at(target, (size_t)x, (size_t)y);
            for (uint32_t channel = 0; channel < target->channels; channel++)
                texel[channel] = value[channel] + (how == IR_SCATTER_ADD ? texel[channel] : 0);
        }
    }
}
