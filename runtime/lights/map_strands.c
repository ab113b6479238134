// The models of xLights whose strings fold into equal strands: matrices, trees, spheres and spinners.
#include "runtime/lights/map_xlights.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEGREE (IR_TAU / 360)

typedef struct {
    uint32_t columns, rows;
} grid;

// Adds each node at its column from the left and its row from the bottom. Every string starts at the same side.
static grid fold_strings(xlights_model *m, bool vertical) {
    const uint32_t strings = xlights_count(m, "NumStrings", "parm1", 1);
    const uint32_t in_string = xlights_count(m, "NodesPerString", "parm2", 1);
    const uint32_t folds = (uint32_t)fmax(fmin(xlights_count(m, "StrandsPerString", "parm3", 1), in_string), 1);
    const uint32_t length = in_string / folds;
    if (!xlights_wire(m, strings, length * folds) || !length)
        return (grid){1, 1};
    const bool from_right = xlights_is(m, "Dir", "R"), from_top = xlights_is(m, "StartSide", "T");
    const bool alternates = xlights_is(m, "AlternateNodes", "true");
    const bool zigzags = !alternates && !xlights_is(m, "NoZig", "true");
    const grid size = vertical ? (grid){strings * folds, length} : (grid){length, strings * folds};
    for (uint32_t node = 0; node < m->nodes; node++) {
        const uint32_t strand = node / length;
        uint32_t step = alternates ? xlights_alternate(node % length, length) : node % length;
        step = zigzags && strand % folds % 2 ? length - 1 - step : step;
        const uint32_t column = vertical ? strand : step, row = vertical ? step : strand;
        xlights_add(m, node, from_right ? size.columns - 1 - column : column, from_top ? size.rows - 1 - row : row, 0);
    }
    return size;
}

void xlights_matrix(xlights_model *m) {
    const grid size = fold_strings(m, xlights_is(m, "DisplayAs", "Vert Matrix") || xlights_is(m, "Vertical", "true"));
    VEC_EACH (bulb, m->bulbs) {
        bulb->at[0] -= floor(size.columns / 2.0);
        bulb->at[1] -= floor(size.rows / 2.0);
    }
    xlights_place_box(m);
}

// The share of a tree's height at which each row is. A spiral has more of its lights low down, where the tree is wide:
// each tenth of the height gets lights in proportion to its length of wire.
static double *climb(xlights_model *m, uint32_t rows, double bottom, double top, double spirals) {
    enum { BANDS = 10 };
    double *shares = ARENA_NEW(m->r->memory, double, rows), lengths[BANDS], total = 0;
    for (int band = 0; band < BANDS; band++)
        total += lengths[band] = hypot(IR_TAU * (bottom + (top - bottom) * band / BANDS) * spirals, rows);
    uint32_t row = 1;
    for (int band = 0; band < BANDS; band++) {
        const uint32_t count = band == BANDS - 1 ? rows - row : (uint32_t)lround(lengths[band] / total * rows);
        for (uint32_t i = 0; i < count && row < rows; i++, row++)
            shares[row] = spirals ? shares[row - 1] + (double)rows / (rows - 1) / BANDS / count : row / (rows - 1.0);
    }
    shares[0] = rows > 1 ? 0 : 0.5;
    return shares;
}

static void wrap_cone(xlights_model *m, grid size, double degrees) {
    const double height = 3.0 * size.rows, radius = height / 3.6, ratio = xlights_number(m, "TreeBottomTopRatio", 6);
    const double narrow = fabs(ratio) > 1e-6 ? radius / fabs(ratio) : radius;
    const double bottom = ratio < 0 ? narrow : radius, top = ratio < 0 ? radius : narrow;
    const double spirals = xlights_number(m, "TreeSpiralRotations", 0);
    const double start = xlights_number(m, "TreeRotation", 3) - degrees / 2;
    const double step = degrees / (degrees < 350 && size.columns > 1 ? size.columns - 1 : size.columns);
    const double *shares = climb(m, size.rows, bottom, top, spirals);
    VEC_EACH (bulb, m->bulbs) {
        const double share = shares[(uint32_t)bulb->at[1]], reach = bottom + (top - bottom) * share;
        const double turns = spirals * share * (size.rows - 1) / size.rows;
        const double angle = (start + bulb->at[0] * step) * DEGREE + turns * IR_TAU;
        *bulb = (xlights_bulb){bulb->node, {reach * sin(angle), (share - 0.5) * height, reach * cos(angle)}};
    }
}

// The strands of a ribbon tree are all equally long, so the outer ones end lower.
static void spread_fan(xlights_model *m, grid size, bool is_ribbon) {
    const double height = 2.0 * size.rows;
    VEC_EACH (bulb, m->bulbs) {
        const double side = bulb->at[0] + 0.5 - size.columns / 2.0, foot = side * (is_ribbon ? 5 : 4), tip = side * 0.9;
        const double share = size.rows > 1 ? bulb->at[1] / (size.rows - 1) : 0.5;
        bulb->at[0] = foot + (tip - foot) * share;
        bulb->at[1] = height * (share * (is_ribbon ? height / hypot(height, tip - foot) : 1) - 0.5);
    }
}

// Older files have the type of tree in its DisplayAs, as in "Tree 180" or "Tree Flat".
void xlights_tree(xlights_model *m) {
    const bool vertical = !xlights_is(m, "StrandDir", "Horizontal");
    const grid size = fold_strings(m, vertical);
    const double first = xlights_number(m, "exportFirstStrand", 0) - 1;
    if (vertical && first > 0 && first < size.columns)
        VEC_EACH (bulb, m->bulbs)
            bulb->node = (bulb->node + m->nodes - (uint32_t)first * size.rows) % m->nodes;
    const char *type = strchr(m->kind, ' ');
    const double degrees = type ? (double)strtol(type, NULL, 10) : xlights_number(m, "TreeDegrees", 360);
    if (degrees > 0 && (type || !xlights_number(m, "TreeType", 0)))
        wrap_cone(m, size, degrees);
    else
        spread_fan(m, size, type ? !strcmp(type, " Ribbon") : xlights_is(m, "TreeType", "2"));
    xlights_place_box(m);
}

// Before version 8 of a model's position, a sphere was measured by its rows, and was taller than it was wide.
void xlights_sphere(xlights_model *m) {
    const grid size = fold_strings(m, true);
    const bool is_old = !m->is_alone && xlights_number(m, "versionNumber", 0) < 8;
    const double tall = (is_old ? size.rows : fmax(size.rows, size.columns)) / 3.6, wide = is_old ? tall / 1.8 : tall;
    const double open = 360 - xlights_number(m, "Degrees", 360),
                 step = (360 - open + open / size.columns) / size.columns;
    const double south = xlights_number(m, "StartLatitude", -86), north = xlights_number(m, "EndLatitude", 86);
    VEC_EACH (bulb, m->bulbs) {
        const double longitude = (90 - open / 2 - bulb->at[0] * step) * DEGREE;
        const double latitude = (south + (north - south) * bulb->at[1] / fmax(size.rows - 1, 1)) * DEGREE;
        const double reach = -wide * cos(latitude);
        *bulb = (xlights_bulb){bulb->node, {reach * cos(longitude), tall * sin(latitude), reach * sin(longitude)}};
    }
    xlights_place_box(m);
}

void xlights_spinner(xlights_model *m) {
    const uint32_t strings = xlights_count(m, "NumStrings", "parm1", 1),
                   length = xlights_count(m, "NodesPerArm", "parm2", 1);
    const uint32_t in_string = xlights_count(m, "ArmsPerString", "parm3", 1);
    if (!xlights_wire(m, strings, (double)length * in_string) || !length)
        return;
    const uint32_t arms = strings * in_string;
    const double arc = xlights_number(m, "Arc", 360), hollow = xlights_number(m, "Hollow", 20) / 50 * length;
    const double start = 270 + xlights_number(m, "StartAngle", 0);
    const double step = (xlights_is(m, "Dir", "R") ? -arc : arc) / (arc < 360 && arms > 1 ? arms - 1 : arms);
    const bool alternates = xlights_is(m, "Alternate", "true"), zigzags = xlights_is(m, "ZigZag", "true");
    const bool from_centre = xlights_is(m, "StartSide", "T");
    for (uint32_t node = 0; node < m->nodes; node++) {
        const uint32_t arm = node / length, nth = node % length;
        const bool outward = from_centre != (zigzags && arm % 2);
        const double reach = hollow + 0.5 +
                             (alternates ? xlights_alternate(nth, length)
                              : outward  ? nth
                                         : length - 1 - nth);
        const double angle = (start + arm * step) * DEGREE;
        xlights_add(m, node, reach * cos(angle), reach * sin(angle), 0);
    }
    xlights_place_box(m);
}
