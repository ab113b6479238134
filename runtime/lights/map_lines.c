// The models of xLights whose lights are on a line or hang from one: single lines, icicles and poly lines.
#include "runtime/lights/map_xlights.h"

#include <math.h>
#include <string.h>

enum { CURVE_PIECES = 32, MOST_POINTS = 4096 };

// From the right, each string is reversed in its own place.
void xlights_line(xlights_model *m) {
    const uint32_t length = xlights_count(m, "NodesPerString", "parm2", 50);
    if (!xlights_wire(m, xlights_count(m, "NumStrings", "parm1", 1), length))
        return;
    const double in_node = fmax(xlights_count(m, "LightsPerNode", "parm3", 1), 1), last = m->nodes * in_node - 1;
    const bool backward = xlights_is(m, "Dir", "R");
    for (uint32_t place = 0; place < m->nodes; place++) {
        const double share = last > 0 ? (place * in_node + (in_node - 1) / 2) / last : 0.5;
        xlights_add(m, backward ? place + length - 1 - 2 * (place % length) : place, share * m->nodes, 0, 0);
    }
    xlights_place_between(m, m->nodes);
}

// How many nodes hang from each place in turn. A negative count stands up instead.
static xlights_numbers read_drops(xlights_model *m, const double *usual, uint32_t usual_count) {
    const xlights_numbers listed = xlights_list(m, "DropPattern");
    xlights_numbers drops = {0};
    VEC_EACH (drop, listed)
        if (fabs(*drop) >= 1)
            VEC_PUSH(m->r->memory, drops, trunc(*drop));
    for (uint32_t i = drops.count ? usual_count : 0; i < usual_count; i++)
        VEC_PUSH(m->r->memory, drops, usual[i]);
    return drops;
}

static double drop_at(xlights_numbers drops, uint32_t place) { return drops.items[place % drops.count]; }

// The pattern of drops starts again with each string.
void xlights_icicles(xlights_model *m) {
    const uint32_t length = xlights_count(m, "NodesPerString", "parm2", 1);
    if (!xlights_wire(m, xlights_count(m, "NumStrings", "parm1", 1), length))
        return;
    const xlights_numbers drops = read_drops(m, (const double[]){3, 4, 5, 4}, 4);
    const bool alternates = xlights_is(m, "AlternateNodes", "true"), backward = xlights_is(m, "Dir", "R");
    uint32_t columns = 0;
    for (uint32_t end = length; end <= m->nodes; end += length) {
        for (uint32_t place = 0; m->bulbs.count < end; place++, columns++) {
            const uint32_t count = (uint32_t)fabs(drop_at(drops, place));
            for (uint32_t nth = 0; nth < count && m->bulbs.count < end; nth++)
                xlights_add(m, m->bulbs.count, columns, alternates ? xlights_alternate(nth, count) : nth, 0);
        }
    }
    const double height = xlights_number(m, "Height", m->is_alone ? -1 : 1), shear = xlights_number(m, "Shear", 0);
    VEC_EACH (bulb, m->bulbs) {
        bulb->at[1] *= height;
        bulb->at[0] = (columns == 1 ? 0.5 : backward ? columns - 1 - bulb->at[0] : bulb->at[0]) + shear * bulb->at[1];
    }
    xlights_place_between(m, fmax(columns - 1, 1));
}

typedef struct {
    double at[3];
    double distance; // Along the path from its start.
} waypoint;

// Segment s of a poly line runs from waypoint s * CURVE_PIECES to the next such, whether it is curved or straight.
typedef struct {
    waypoint *points;
    uint32_t segments;
} path;

static void trace_segment(waypoint *out, const double *from, const double *to, const double *handles) {
    for (int piece = 1; piece <= CURVE_PIECES; piece++) {
        const double t = (double)piece / CURVE_PIECES, s = 1 - t;
        double square = 0;
        for (int axis = 0; axis < 3; axis++) {
            out[piece].at[axis] = !handles ? from[axis] + (to[axis] - from[axis]) * t
                                           : s * s * (s * from[axis] + 3 * t * handles[axis]) +
                                                 t * t * (3 * s * handles[3 + axis] + t * to[axis]);
            square += pow(out[piece].at[axis] - out[piece - 1].at[axis], 2);
        }
        out[piece].distance = out[piece - 1].distance + sqrt(square);
    }
}

// A curve is its segment's number and the two handles of a cubic Bézier curve.
static bool read_path(xlights_model *m, arena *memory, path *out) {
    enum { CURVE_NUMBERS = 7 };
    const xlights_numbers corners = xlights_list(m, "PointData"), curves = xlights_list(m, "cPointData");
    const uint32_t count = xlights_count(m, "NumPoints", NULL, 2);
    if (count < 2 || count > MOST_POINTS || corners.count / 3 < count) {
        map_fail(m->r, "%s needs 2 to %d points, and three numbers for each in PointData", m->title, MOST_POINTS);
        return false;
    }
    *out = (path){ARENA_NEW(memory, waypoint, (count - 1) * CURVE_PIECES + 1), count - 1};
    const double **handles = ARENA_NEW(m->r->memory, const double *, out->segments);
    for (uint32_t i = 0; i + CURVE_NUMBERS <= curves.count; i += CURVE_NUMBERS)
        if (curves.items[i] >= 0 && curves.items[i] < out->segments)
            handles[(uint32_t)curves.items[i]] = &curves.items[i + 1];
    memcpy(out->points[0].at, corners.items, sizeof out->points[0].at);
    for (size_t i = 0; i < out->segments; i++)
        trace_segment(&out->points[i * CURVE_PIECES], &corners.items[3 * i], &corners.items[3 * i + 3], handles[i]);
    return true;
}

static waypoint point_along(const path *line, double distance) {
    uint32_t low = 0, high = line->segments * CURVE_PIECES;
    while (high - low > 1)
        *(line->points[(low + high) / 2].distance <= distance ? &low : &high) = (low + high) / 2;
    const waypoint *from = &line->points[low], *to = &line->points[high];
    const double length = to->distance - from->distance, share = length > 0 ? (distance - from->distance) / length : 0;
    waypoint found = {.distance = distance};
    for (int axis = 0; axis < 3; axis++)
        found.at[axis] = from->at[axis] + (to->at[axis] - from->at[axis]) * share;
    return found;
}

// The share of a gap between lights that lies after a corner. The rest lies before it.
static double gap_after(xlights_model *m, uint32_t corner) {
    const char *name = text_format(m->r->memory, "Corner%u", corner + 1);
    return xlights_is(m, name, "Leading Segment") ? 1 : xlights_is(m, name, "Trailing Segment") ? 0 : 0.5;
}

// How far along the path each place is, when each segment has its own count. `in_place` is the bulbs at one place.
static xlights_numbers space_by_segment(xlights_model *m, const path *line, double in_place) {
    xlights_numbers distances = {0};
    for (uint32_t i = 0; i < line->segments; i++) {
        const uint32_t count = xlights_count(m, text_format(m->r->memory, "Seg%u", i + 1), NULL, 0);
        const double start = line->points[i * CURVE_PIECES].distance, lead = gap_after(m, i);
        const double gaps = lead + count * in_place - gap_after(m, i + 1);
        const double gap = gaps > 0 ? (line->points[(i + 1) * CURVE_PIECES].distance - start) / gaps : 0;
        for (uint32_t nth = 0; nth < count && distances.count <= LIMIT_LIGHTS; nth++)
            VEC_PUSH(m->r->memory, distances, start + gap * (lead + nth * in_place + (in_place - 1) / 2));
    }
    return distances;
}

static xlights_numbers space_evenly(xlights_model *m, const path *line, xlights_numbers drops, double in_place) {
    const double nodes = xlights_count(m, "NodesPerString", "parm2", 0);
    xlights_numbers distances = {0};
    uint32_t places = 0;
    for (uint32_t used = 0; used < nodes && places <= LIMIT_LIGHTS; places++)
        used += (uint32_t)fabs(drop_at(drops, places));
    const double length = line->points[line->segments * CURVE_PIECES].distance;
    for (uint32_t nth = 0; nth < places; nth++)
        VEC_PUSH(m->r->memory, distances, length * (nth + (in_place - 1) / 2 / in_place) / places);
    return distances;
}

static const uint32_t *find_string_starts(xlights_model *m) {
    m->strings = (uint32_t)fmax(fmin(xlights_count(m, "PolyStrings", NULL, 1), m->nodes), 1);
    uint32_t *starts = ARENA_NEW(m->r->memory, uint32_t, m->strings + 1);
    starts[m->strings] = m->nodes;
    for (uint32_t i = 1; i < m->strings; i++) {
        const uint32_t even = (uint32_t)((uint64_t)i * m->nodes / m->strings) + 1;
        starts[i] = xlights_count(m, text_format(m->r->memory, "PolyNode%u", i + 1), NULL, even) - 1;
        if (starts[i] < starts[i - 1] || starts[i] >= m->nodes) {
            map_fail(m->r, "the strings of %s do not start in order along it", m->title);
            starts[i] = starts[i - 1];
        }
    }
    return starts;
}

// From the right, each string has its drops in reverse order, and each drop is still wired from the line.
static uint32_t node_from_right(const xlights_model *m, uint32_t *string, uint32_t first, uint32_t count) {
    while (first >= m->string_starts[*string + 1])
        ++*string;
    const uint32_t end = m->string_starts[*string + 1];
    return m->string_starts[*string] + (end > first + count ? end - first - count : 0);
}

// The distance between the nodes of a drop, in the units of the layout.
static double drop_spacing(xlights_model *m, const path *line, double longest_drop, double scale) {
    double low = INFINITY, high = 0;
    for (uint32_t i = 0; i <= line->segments * CURVE_PIECES; i++) {
        low = fmin(low, line->points[i].at[1]);
        high = fmax(high, line->points[i].at[1]);
    }
    return 10 * xlights_number(m, "ModelHeight", 1) * (high - low < longest_drop ? 1 : scale);
}

static void follow_path(xlights_model *m, path line) {
    const xlights_numbers drops = read_drops(m, (const double[]){1}, 1);
    double longest = 0, nodes = 0, scale[3];
    VEC_EACH (drop, drops)
        longest = fmax(longest, fabs(*drop));
    const double in_place = longest > 1 ? 1 : fmax(xlights_count(m, "LightsPerNode", "parm3", 1), 1);
    const xlights_numbers distances = *xlights_text(m->element, "Seg1") ? space_by_segment(m, &line, in_place)
                                                                        : space_evenly(m, &line, drops, in_place);
    for (uint32_t place = 0; place < distances.count; place++)
        nodes += fabs(drop_at(drops, place));
    if (!xlights_wire(m, 1, nodes))
        return;
    m->string_starts = find_string_starts(m);
    for (int axis = 0; axis < 3; axis++) {
        scale[axis] = xlights_number(m, (const char *[]){"ScaleX", "ScaleY", "ScaleZ"}[axis], 1);
        scale[axis] = scale[axis] > 0 ? scale[axis] : 1;
    }
    const double spacing = drop_spacing(m, &line, longest, scale[1]);
    const bool alternates = xlights_is(m, "AlternateNodes", "true"), backward = xlights_is(m, "Dir", "R");
    for (uint32_t place = 0, string = 0; place < distances.count; place++) {
        const waypoint top = point_along(&line, distances.items[place]);
        const uint32_t count = (uint32_t)fabs(drop_at(drops, place));
        const uint32_t first = backward ? node_from_right(m, &string, m->bulbs.count, count) : m->bulbs.count;
        for (uint32_t nth = 0; nth < count; nth++) {
            const double steps = copysign(alternates ? xlights_alternate(nth, count) : nth, drop_at(drops, place));
            xlights_add(m, first + nth, top.at[0] * scale[0], top.at[1] * scale[1] - steps * spacing,
                        top.at[2] * scale[2]);
        }
    }
}

void xlights_poly_line(xlights_model *m) {
    arena *scratch = arena_scratch(m->r->memory); // The waypoints are far larger than their text.
    path line;
    if (read_path(m, scratch, &line))
        follow_path(m, line);
    arena_release(scratch);
}
