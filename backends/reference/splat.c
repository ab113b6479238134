// Capsules summed into a plane, as docs/ops.md defines them.
#include "backends/reference/plane.h"

#include <math.h>
#include <string.h>

#define REACH 4.0          // In deviations, as is the next.
#define LEAST_LENGTH 0.125 // Below this, the difference of two tails would be mostly rounding.

static double tail(double x) { return erfc(x / sqrt(2)) / 2; }

static uint32_t within(double at, uint32_t count) { return (uint32_t)fmin(fmax(at, 0), count); }

static void add_capsule(float *texels, const plane_frame *target, const float *start, const float *end) {
    const double weight = start[2], sigma = end[2], dx = (double)end[0] - start[0], dy = (double)end[1] - start[1];
    const double apart = hypot(dx, dy), ux = apart > 0 ? dx / apart : 1, uy = apart > 0 ? dy / apart : 0;
    const double half = fmax(apart / sigma, LEAST_LENGTH) / 2, peak = sqrt(IR_TAU) / (2 * half);
    const double mx = start[0] + dx / 2, my = start[1] + dy / 2, faintest = exp(-REACH * REACH / 2) * fmin(peak, 1);
    const double reach_x = fabs(dx) / 2 + REACH * sigma + 1, reach_y = fabs(dy) / 2 + REACH * sigma + 1;
    for (uint32_t row = within(my - reach_y, target->size.height); row < within(my + reach_y + 1, target->size.height);
         row++) {
        const uint32_t last = within(mx + reach_x + 1, target->size.width);
        for (uint32_t column = within(mx - reach_x, target->size.width); column < last; column++) {
            double across = ((column - mx) * uy - (row - my) * ux) / sigma;
            double along = fabs((column - mx) * ux + (row - my) * uy) / sigma;
            if (fabs(across) >= REACH)
                continue;
            double light = exp(-across * across / 2) * peak * (tail(along - half) - tail(along + half));
            texels[(size_t)row * target->most.width + column] += (float)(weight * fmax(light - faintest, 0));
        }
    }
}

void splat_draw(const plane_frame *target, const plane_frame *starts, const plane_frame *ends,
                const volatile int *cancel) {
    memset(target->codes, 0, plane_frame_bytes(target));
    for (size_t slice = 0; slice < starts->size.depth; slice++) {
        float *texels = (float *)target->codes + slice * target->most.height * target->most.width;
        for (size_t row = 0; row < starts->size.height; row++) {
            size_t at = 3 * (slice * starts->most.height + row) * starts->most.width;
            for (uint32_t column = 0; column < starts->size.width && !plane_is_cancelled(cancel); column++, at += 3)
                if (((const float *)starts->codes)[at + 2] > 0)
                    add_capsule(texels, target, (const float *)starts->codes + at, (const float *)ends->codes + at);
        }
    }
}
