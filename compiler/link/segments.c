// Finds a segment's own lights among all those of the surface that shows it.
#include "compiler/link/parts.h"

#include <math.h>

static double middle_x(const compile_point *points, uint32_t count) {
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        low = points[i].dark ? low : fmin(low, points[i].at[0]);
        high = points[i].dark ? high : fmax(high, points[i].at[0]);
    }
    return low <= high ? low / 2 + high / 2 : 0;
}

#define ENDS_TOO_LATE "this segment ends at light %u, but the last light is %.0f"

void link_check_segment_end(workspace *ws, const link_surface *surface, double lights) {
    const uint32_t last = surface->segment->first + surface->segment->count - 1;
    if (last >= lights)
        diag_warning(ws, surface->span, "segment", ENDS_TOO_LATE, last, lights - 1);
}

const compile_map *link_segment_map(workspace *ws, const link_surface *surface, const compile_map *whole) {
    const link_segment *segment = surface->segment;
    if (!whole) {
        diag_error(ws, surface->span, "segment", "this segment is shown where the lights have no positions");
        diag_hint(ws, "inside a sized canvas or a run of the wire, give the segment `view = \"wire\"`");
        arena_abandon(&ws->memory);
    }
    if (segment->first + segment->count > whole->count) {
        diag_error(ws, surface->span, "segment", ENDS_TOO_LATE, segment->first + segment->count - 1,
                   whole->count - 1.0);
        arena_abandon(&ws->memory);
    }
    const compile_point *own = whole->points + segment->first;
    const double middle = middle_x(own, segment->count);
    compile_point *points = ARENA_NEW(&ws->memory, compile_point, segment->count);
    for (uint32_t i = 0; i < segment->count; i++) {
        points[i] = own[segment->reverse ? segment->count - 1 - i : i];
        double *at = points[i].at;
        at[0] = segment->mirror ? -fabs(at[0] - middle) : at[0];
        at[0] = segment->reverse ? -at[0] : at[0];
        at[1] = segment->flip ? -at[1] : at[1];
    }
    return ARENA_COPY(&ws->memory, (compile_map){.points = points, .count = segment->count});
}
