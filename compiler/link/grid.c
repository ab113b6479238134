// Fits a map of points to an output, and chooses the grid on which the planes that are read through space are drawn.
#include "compiler/link/parts.h"

#include "ir/base/limits.h"

#include <math.h>

#define PIXELS_BETWEEN_LIGHTS 2.0 // On a grid that suits a map.
#define COARSEST_PIXEL (2.0 / 32) // However few the lights are, a picture needs this many pixels to keep its shape.
#define NEEDLESSLY_FINE 4.0       // A grid is coarsened only if that makes its pixels this many times as wide.

// The points are centred, and as large as fits between the grid's outermost pixels; or within 1 where it has only one.
link_layout link_fit_map(arena *memory, const compile_map *wiring, ir_size size) {
    link_layout layout = {.wiring = wiring, .points = ARENA_NEW(memory, compile_point, wiring->count)};
    ir_read_clocks(size, (ir_moment){0}, layout.clocks);
    double middle[3], shrink = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double side = layout.clocks[IR_CLOCK_WIDTH + axis];
        double low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < wiring->count; i++) {
            low = wiring->points[i].dark ? low : fmin(low, wiring->points[i].at[axis] / 2);
            high = wiring->points[i].dark ? high : fmax(high, wiring->points[i].at[axis] / 2);
        }
        middle[axis] = low + high;
        shrink = fmax(shrink, (high - low) / (side > 1 ? (side - 1) * layout.clocks[IR_CLOCK_PIXEL] / 2 : 1));
    }
    for (uint32_t i = 0; i < wiring->count; i++) {
        layout.points[i].dark = wiring->points[i].dark;
        for (int axis = 0; axis < 3 && shrink > 0 && !wiring->points[i].dark; axis++)
            layout.points[i].at[axis] = (wiring->points[i].at[axis] - middle[axis]) / shrink;
    }
    return layout;
}

// The grid keeps at least the extent that it had, so a picture stays where it was.
void link_suit_grid(link_layout *layout, bool may_coarsen) {
    double *clocks = layout->clocks, reach[2] = {0, 0}, lights = 0;
    for (uint32_t i = 0; i < layout->wiring->count; i++) {
        lights += !layout->points[i].dark;
        for (int axis = 0; axis < 2; axis++)
            reach[axis] = fmax(reach[axis], fabs(layout->points[i].at[axis]));
    }
    const double spacing = 2 * fmax(sqrt(reach[0] * reach[1] / lights), fmax(reach[0], reach[1]) / lights);
    const double own = clocks[IR_CLOCK_PIXEL], suited = fmin(spacing / PIXELS_BETWEEN_LIGHTS, COARSEST_PIXEL);
    const bool covers = reach[0] <= clocks[IR_CLOCK_EXTENT_X] && reach[1] <= clocks[IR_CLOCK_EXTENT_Y];
    if (clocks[IR_CLOCK_DEPTH] > 1 || (covers && !(may_coarsen && suited > NEEDLESSLY_FINE * own)))
        return;
    const double pixel = clocks[IR_CLOCK_PIXEL] = fmax(own, suited);
    for (int axis = 0; axis < 2; axis++) {
        const double side = ceil(fmax(2 * clocks[IR_CLOCK_EXTENT_X + axis] / pixel, 2 * reach[axis] / pixel + 1));
        clocks[IR_CLOCK_WIDTH + axis] = fmin(side, LIMIT_SIDE);
        clocks[IR_CLOCK_EXTENT_X + axis] = clocks[IR_CLOCK_WIDTH + axis] * pixel / 2;
    }
}
