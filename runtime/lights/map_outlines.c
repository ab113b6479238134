// The models of xLights whose lights follow an outline: stars, circles, wreaths, window frames, arches and candy canes.
#include "runtime/lights/map_xlights.h"

#include <math.h>
#include <string.h>

#define DEGREE (IR_TAU / 360)

typedef VEC(uint32_t) layers;

// The count of nodes in each layer, from the innermost.
static layers read_layers(xlights_model *m, const char *name) {
    const xlights_numbers listed = xlights_list(m, name);
    layers sizes = {0};
    VEC_EACH (size, listed)
        if (*size >= 1)
            VEC_PUSH(m->r->memory, sizes, (uint32_t)*size);
    return sizes;
}

// Stars and circles had another name for their layers. One layer holds every node, whatever its size says.
static layers read_rings(xlights_model *m, const char *old_name) {
    layers sizes = read_layers(m, *xlights_text(m->element, old_name) ? old_name : "LayerSizes");
    if (sizes.count < 2) {
        sizes.count = 0;
        VEC_PUSH(m->r->memory, sizes, m->nodes);
    }
    return sizes;
}

static bool wire_strings(xlights_model *m, uint32_t usual_length) {
    return xlights_wire(m, xlights_count(m, "NumStrings", "parm1", 1),
                        xlights_count(m, "NodesPerString", "parm2", usual_length));
}

// Angles run clockwise from the top.
static void add_on_circle(xlights_model *m, double radius, double turns) {
    xlights_add(m, m->bulbs.count, radius * sin(turns * IR_TAU), radius * cos(turns * IR_TAU), 0);
}

static const char *star_start(const xlights_model *m) {
    if (*xlights_text(m->element, "StarStartLocation"))
        return xlights_text(m->element, "StarStartLocation");
    if (xlights_is(m, "StartSide", "T"))
        return xlights_is(m, "Dir", "R") ? "Top Ctr-CW" : "Top Ctr-CCW";
    return xlights_is(m, "Dir", "R") ? "Bottom Ctr-CCW" : "Bottom Ctr-CW";
}

// A star starts at a tip, except at the bottom centre, which is a notch.
static void add_star(xlights_model *m, uint32_t count, double radius, const char *start) {
    const uint32_t points = (uint32_t)fmax(xlights_count(m, "StarPoints", "parm3", 5), 2);
    const double radii[] = {radius, radius / fmax(xlights_number(m, "starRatio", 2.618034), 1)};
    const bool from_notch = strstr(start, "Bottom Ctr");
    const double side = 0.5 / points, step = strstr(start, "-CCW") ? -side : side;
    const double aside = from_notch || points % 2 == 0 ? 0 : strstr(start, "Left") ? side : -side;
    const double first = strstr(start, "Top") ? 0 : 0.5 + aside;
    for (uint32_t i = 0; i < count && m->bulbs.count < m->nodes; i++) {
        const double along = 2.0 * points * i / count;
        double x = 0, y = 0;
        for (uint32_t corner = (uint32_t)along; corner <= (uint32_t)along + 1; corner++) {
            const double weighted = (1 - fabs(along - corner)) * radii[(corner + from_notch) % 2];
            x += weighted * sin((first + corner * step) * IR_TAU);
            y += weighted * cos((first + corner * step) * IR_TAU);
        }
        xlights_add(m, m->bulbs.count, x, y, 0);
    }
}

void xlights_star(xlights_model *m) {
    if (!wire_strings(m, 1))
        return;
    const layers sizes = read_rings(m, "starSizes");
    const char *start = star_start(m);
    double radius = 0, percent = xlights_number(m, "starCenterPercent", -1);
    for (uint32_t i = 0; i < sizes.count; i++)
        radius = fmax(radius, (1 + floor(sizes.items[i] * (2 - (i + 1.0) / sizes.count))) / 2);
    percent = percent == -1 ? floor(100.0 / sizes.count) : percent;
    for (uint32_t i = 0; i < sizes.count && m->bulbs.count < m->nodes; i++) {
        const uint32_t inward = strstr(start, "Inside") ? sizes.count - 1 - i : i;
        const double shrink = inward ? (1 - percent / 100) * inward / (sizes.count - 1) : 0;
        add_star(m, sizes.items[sizes.count - 1 - inward], radius * (1 - shrink), start);
    }
    xlights_place_box(m);
}

// The layers are wired from the last in the list, and the older list is the other way round.
void xlights_circle(xlights_model *m) {
    if (!wire_strings(m, 1))
        return;
    const layers sizes = read_rings(m, "circleSizes");
    const bool is_old = *xlights_text(m->element, "circleSizes"), outward = xlights_is(m, "InsideOut", "1");
    const double hole = xlights_count(m, "centerPercent", "parm3", 0) / 100.0;
    const double start = xlights_is(m, "StartSide", "B") ? 0.5 : 0, way = xlights_is(m, "Dir", "R") ? -1 : 1;
    double radius = 0;
    VEC_EACH (size, sizes)
        radius = fmax(radius, *size / 2.0);
    for (uint32_t i = 0; i < sizes.count; i++) {
        const uint32_t count = (uint32_t)fmin(sizes.items[is_old ? i : sizes.count - 1 - i], m->nodes - m->bulbs.count);
        const double share = sizes.count == 1 ? 1 : (outward ? i : sizes.count - 1 - i) / (sizes.count - 1.0);
        for (uint32_t nth = 0; nth < count; nth++)
            add_on_circle(m, radius * (hole + (1 - hole) * share), start + way * nth / count);
    }
    xlights_place_box(m);
}

void xlights_wreath(xlights_model *m) {
    if (!wire_strings(m, 50))
        return;
    const bool from_top = xlights_is(m, "StartSide", "T");
    const double way = xlights_is(m, "Dir", "R") == from_top ? 1 : -1;
    for (uint32_t nth = 0; nth < m->nodes; nth++)
        add_on_circle(m, floor(m->nodes / 2.0), (from_top ? 0 : 0.5) + way * nth / m->nodes);
    xlights_place_box(m);
}

// The sides are numbered clockwise from the left, and each starts at the corner of its number. The first side on the
// wire has the lights at its corners, and so has the side opposite.
void xlights_window(xlights_model *m) {
    const uint32_t top = xlights_count(m, "TopNodes", "parm1", 0), tall = xlights_count(m, "SideNodes", "parm2", 0);
    const uint32_t bottom = xlights_count(m, "BottomNodes", "parm3", 0);
    if (!xlights_wire(m, 1, top + 2.0 * tall + bottom))
        return;
    const bool clockwise =
        xlights_is(m, "Rotation", "") || xlights_is(m, "Rotation", "CW") || xlights_is(m, "Rotation", "Clockwise");
    const bool from_top = xlights_is(m, "StartSide", "T");
    const uint32_t corner = xlights_is(m, "Dir", "R") ? 3U - from_top : from_top,
                   first = clockwise ? corner : corner + 3;
    const uint32_t moved = first % 2 && tall > 1 ? 2 : 0;
    const uint32_t counts[] = {tall - moved, top + moved, tall - moved, bottom + moved};
    const double x = (fmax(top, bottom) + 2) / 2, y = (tall - 1.0) / 2;
    const double corners[4][2] = {{-x, -y}, {-x, y}, {x, y}, {x, -y}};
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t side = (clockwise ? first + i : first + 4 - i) % 4, inset = (side % 2 == 1) != (moved > 0);
        const double *from = corners[(side + !clockwise) % 4], *to = corners[(side + clockwise) % 4];
        for (uint32_t nth = 0; nth < counts[side]; nth++) {
            const double share = (nth + inset) / fmax(counts[side] - 1.0 + 2 * inset, 1);
            xlights_add(m, m->bulbs.count, from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share, 0);
        }
    }
    xlights_place_box(m);
}

// Arches and candy canes lean by an angle. `skew` is its name in older files.
static double read_lean(xlights_model *m, const char *skew) {
    return xlights_number(m, skew, xlights_number(m, "Angle", 0)) * DEGREE;
}

// An arch is about twice as wide as it has bulbs.
typedef struct {
    double bulbs, in_node; // Along the longest layer, and in one node.
    double arc, height, lean;
    double foot; // The ends of an arc of less than half a turn are lowered by this much, to the ground.
} arch;

static arch measure_arch(xlights_model *m, uint32_t nodes) {
    arch a = {.in_node = fmax(xlights_count(m, "LightsPerNode", "parm3", 1), 1), .lean = read_lean(m, "ArchesSkew")};
    a.bulbs = nodes * a.in_node;
    a.arc = xlights_number(m, "Arc", 180) * DEGREE;
    a.height = xlights_number(m, "Height", 1);
    a.foot = a.bulbs * cos(a.arc / 2) > 1 ? a.bulbs * cos(a.arc / 2) : 0;
    return a;
}

static void add_on_arch(xlights_model *m, const arch *a, uint32_t node, double place, double left, double scale) {
    const double angle =
        a->bulbs > 1 ? a->arc * ((place * a->in_node + (a->in_node - 1) / 2) / (a->bulbs - 1) - 0.5) : 0;
    const double rise = a->bulbs * cos(angle) * a->height * scale;
    xlights_add(m, node, left + a->bulbs + (a->bulbs - 1) * sin(angle) * scale - rise * sin(a->lean),
                rise * cos(a->lean) - a->foot, 0);
}

static double width_of(const arch *a) { return a->bulbs + (a->bulbs - 1) * sin(a->arc / 2); }

static void add_layered_arch(xlights_model *m, layers sizes, uint32_t nodes) {
    if (!xlights_wire(m, 1, nodes))
        return;
    uint32_t longest = 0;
    VEC_EACH (size, sizes)
        longest = *size > longest ? *size : longest;
    const arch a = measure_arch(m, longest);
    const double gap = (1 - xlights_number(m, "Hollow", 70) / 100) / fmax(sizes.count - 1, 1);
    const bool from_inside = xlights_is(m, "StartSide", "T"), zigzags = xlights_is(m, "ZigZag", "true");
    bool backward = xlights_is(m, "Dir", "R");
    for (uint32_t i = 0; i < sizes.count; i++, backward ^= zigzags) {
        const uint32_t inward = from_inside ? sizes.count - 1 - i : i, count = sizes.items[sizes.count - 1 - inward];
        for (uint32_t nth = 0; nth < count && m->bulbs.count < nodes; nth++) {
            const double place = (longest - 1) * (count > 1 ? nth / (count - 1.0) : 0.5);
            add_on_arch(m, &a, m->bulbs.count, backward ? longest - 1 - place : place, 0, 1 - gap * inward);
        }
    }
    xlights_place_between(m, width_of(&a));
}

void xlights_arches(xlights_model *m) {
    const uint32_t length = xlights_count(m, "NodesPerArch", "parm2", 1);
    const layers sizes = read_layers(m, "LayerSizes");
    if (sizes.count) {
        add_layered_arch(m, sizes, length);
        return;
    }
    if (!xlights_wire(m, xlights_count(m, "NumArches", "parm1", 1), length))
        return;
    const arch a = measure_arch(m, length);
    const double gap = xlights_number(m, "Gap", 0), pitch = width_of(&a) + gap;
    const bool backward = xlights_is(m, "Dir", "R");
    for (uint32_t i = 0, node = 0; i < m->strings; i++)
        for (uint32_t nth = 0; nth < length; nth++, node++)
            add_on_arch(m, &a, backward ? m->nodes - 1 - node : node, nth, i * pitch, 1);
    xlights_place_between(m, m->strings * pitch - gap);
}

// Two thirds of a cane's nodes are on its stem, and the rest on a half circle.
void xlights_canes(xlights_model *m) {
    const uint32_t length = xlights_count(m, "NodesPerCane", "parm2", 1);
    if (!xlights_wire(m, xlights_count(m, "NumCanes", "parm1", 1), length))
        return;
    const double in_node = fmax(xlights_count(m, "LightsPerNode", "parm3", 1), 1), bulbs = length * in_node;
    const double width = bulbs / 3, gap = 2, lean = read_lean(m, "CandyCaneSkew");
    const double scale = xlights_number(m, "Height", 1), stretch = xlights_number(m, "CandyCaneHeight", 1);
    const bool sticks = xlights_is(m, "CandyCaneSticks", "true"), reversed = xlights_is(m, "CandyCaneReverse", "true");
    const bool alternates = xlights_is(m, "AlternateNodes", "true"), backward = xlights_is(m, "Dir", "R");
    const double stem = sticks ? bulbs : floor(2.0 * length / 3) * in_node;
    const double foot = sticks ? width / 2 : reversed ? width : 0;
    for (uint32_t i = 0; i < m->strings; i++) {
        for (uint32_t nth = 0; nth < length; nth++) {
            const double bulb = (alternates ? xlights_alternate(nth, length) : nth) * in_node + (in_node - 1) / 2;
            const double bend = bulb < stem ? 0 : IR_TAU / 2 * (bulb - stem + 1) / (bulbs - stem);
            const double x = (reversed ? -scale : scale) * width / 2 * (1 - cos(bend));
            const double y = scale * stretch * ((bulb < stem ? bulb : stem - 1) + width / 2 * sin(bend));
            const double left = (backward ? m->strings - 1 - i : i) * (width + gap) + foot;
            xlights_add(m, m->bulbs.count, left + x * cos(lean) - y * sin(lean), x * sin(lean) + y * cos(lean), 0);
        }
    }
    xlights_place_between(m, m->strings * (width + gap) - gap);
}
