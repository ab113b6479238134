// Chooses each value's binary point from its range: as fine as fits, and no finer than its users can take.
#include "backends/bytecode/lower.h"

#include <math.h>

enum {
    USUAL_POINT = VVM_COLOUR_POINT, // Most values stop here, so that they seldom need shifting to meet.
    COARSEST_POINT = 16,            // What does not fit this saturates at 32767.
    DIVISION_HEADROOM = 7,          // A quotient is good to 24 bits, so this rounds an exact one to exactly.
};

int points_fitting(plan_range range, int most) {
    double magnitude = range_magnitude(range) * (range.whole ? 1 : 1.001); // Room for rounding to stray.
    if (!(magnitude < 0x1p62))
        return -32;
    int exponent = -most;
    if (magnitude > 0)
        (void)frexp(magnitude, &exponent);
    return 31 - exponent < most ? 31 - exponent : most;
}

int points_room(const point_map *points, plan_ref ref, int most) {
    int fitting = points_fitting(points->ranges[ref.index], most);
    int least = points->tight[ref.index] || plan_get(points->plan, ref)->op == IR_CONST ? 0 : COARSEST_POINT;
    return fitting > least ? fitting : least < most ? least : most;
}

// Whether a plane is only drawn and then read texel by texel, on one tick. Such a plane of whole numbers needs no
// fraction bits. Only the library's agents have any, and theirs are flat.
static bool is_scratch_table(const ir_plan *plan, uint32_t plane) {
    if (plan->planes.items[plane].frames > 1 || plan->grids.items[plan->planes.items[plane].grid].slices != 1)
        return false;
    VEC_EACH (pass, plan->passes) {
        const bool mixes = pass->kind == PLAN_PASS_SCATTER ? pass->second == plane : pass->source == plane;
        if (pass->kind != PLAN_PASS_MAP && (pass->plane == plane || mixes))
            return false;
    }
    VEC_EACH (value, plan->values)
        if (value->op == IR_SAMPLE && plan->reads.items[value->index].plane == plane)
            return false;
    return true;
}

int points_of_channel(const point_map *points, uint32_t plane, uint32_t channel) {
    if (points->plan->planes.items[plane].format != IR_FORMAT_FLOAT)
        return VVM_COLOUR_POINT;
    if (points->float_planes[plane])
        return VVM_FLOAT;
    const plan_range range = range_of_channel(points->plan, points->ranges, plane, channel);
    VEC_EACH (pass, points->plan->passes) {
        if (pass->kind == PLAN_PASS_SPLAT && (pass->source == plane || pass->second == plane))
            return CAPSULE_POINT;
    }
    if (range.whole && is_scratch_table(points->plan, plane))
        return 0;
    int fitting = points_fitting(range, USUAL_POINT);
    return fitting > COARSEST_POINT ? fitting : COARSEST_POINT;
}

fixed_rules points_rules(ir_op op) {
    switch (op) {
    case IR_ADD:
        return (fixed_rules){VVM_FADD, "a sum that nearly cancels", .aligned = 3, .must_hold = true, .carries = true};
    case IR_SUB: return (fixed_rules){VVM_FSUB, "a difference that nearly cancels", .aligned = 3, .must_hold = true};
    case IR_MUL: return (fixed_rules){VVM_FMUL, "a large factor", .carries = true};
    case IR_DIV: return (fixed_rules){VVM_FDIV, .magnifier = "a divisor near 0"};
    case IR_MOD:
        return (fixed_rules){VVM_FMOD, "a remainder", .aligned = 3, .must_hold = true, .splits = true, .carries = true};
    case IR_NEG: return (fixed_rules){VVM_FNEG, .aligned = 1};
    case IR_ABS: return (fixed_rules){VVM_FABS, .aligned = 1};
    case IR_MIN: return (fixed_rules){VVM_FMIN, .aligned = 3, .carries = true};
    case IR_MAX: return (fixed_rules){VVM_FMAX, .aligned = 3, .carries = true};
    case IR_MIX: return (fixed_rules){.aligned = 3, .carries = true};
    case IR_FLOOR: return (fixed_rules){VVM_FFLOOR, "a step", .splits = true};
    case IR_FRACT: return (fixed_rules){VVM_FFRACT, "a step", .splits = true, .carries = true};
    case IR_RANDOM: return (fixed_rules){VVM_FRANDOM, .magnifier = "a step"};
    case IR_SQRT: return (fixed_rules){VVM_FSQRT, .magnifier = "a root near 0"};
    case IR_CBRT: return (fixed_rules){VVM_FCBRT, .magnifier = "a root near 0"};
    case IR_EXP: return (fixed_rules){VVM_FEXP, .magnifier = "an exponential"};
    case IR_LOG: return (fixed_rules){VVM_FLOG, "a logarithm near 0", .approximate = true};
    case IR_POW: return (fixed_rules){VVM_FPOW, .magnifier = "a power"};
    case IR_SIN: return (fixed_rules){VVM_FSIN, .approximate = true};
    case IR_COS: return (fixed_rules){VVM_FCOS, .approximate = true};
    case IR_ATAN2: return (fixed_rules){VVM_FATAN2, "an angle near the origin", .aligned = 3, .approximate = true};
    case IR_HYPOT: return (fixed_rules){.aligned = 3};
    case IR_LESS: return (fixed_rules){VVM_FLESS, "a comparison", .aligned = 3};
    case IR_LESS_EQUAL: return (fixed_rules){VVM_FLESS_EQUAL, "a comparison", .aligned = 3};
    case IR_EQUAL: return (fixed_rules){VVM_FEQUAL, "a comparison", .aligned = 3};
    case IR_SELECT: return (fixed_rules){VVM_SELECT, .aligned = 6};
    case IR_NOISE: return (fixed_rules){.as_float = VVM_FNOISE};
    case IR_AND:
    case IR_OR:
    case IR_NOT:
    case IR_ANY_SHARED_OP:
    case IR_ANY_GRAPH_OP:
    case IR_ANY_PLAN_OP: break;
    }
    return (fixed_rules){0};
}

// Whether a range is about what the value really covers. It is when it comes of scaling and adding small or tight
// values; after a division, a product or a loop it is more often a wild overestimate.
static bool is_tight(const point_map *points, const plan_value *value, plan_range range) {
    const bool *tight = points->tight;
    if (points_fitting(range, COARSEST_POINT) == COARSEST_POINT)
        return true;
    if (points_fitting(range, 0) < 0)
        return false;
    if (range.whole && value->op == IR_MUL)
        return tight[value->args[0].index] && tight[value->args[1].index];
    bool by_constant = plan_get(points->plan, value->args[1])->op == IR_CONST;
    if (value->op == IR_NEG || value->op == IR_ABS || ((value->op == IR_MUL || value->op == IR_DIV) && by_constant))
        return tight[value->args[0].index];
    return (value->op == IR_ADD || value->op == IR_SUB) && tight[value->args[0].index] &&
           (by_constant || tight[value->args[1].index]);
}

static int finest_point(const point_map *points, const plan_value *value, plan_range range, bool tight) {
    if (range.whole)
        return 0;
    int fitting = points_fitting(range, range_magnitude(range) < 0.125 ? VVM_MOST_POINT : USUAL_POINT);
    if (value->op == IR_DIV && points->ranges[value->args[0].index].whole && points->ranges[value->args[1].index].whole)
        fitting -= fitting >= COARSEST_POINT ? DIVISION_HEADROOM : 0;
    return fitting >= COARSEST_POINT || (tight && points_fitting(range, COARSEST_POINT) < COARSEST_POINT)
               ? fitting
               : COARSEST_POINT;
}

static void wish(point_map *points, plan_ref ref, int point) {
    point = point < points->finest[ref.index] ? point : points->finest[ref.index];
    if (point > points->wished[ref.index])
        points->wished[ref.index] = (uint8_t)point;
}

static void wish_for_operands(point_map *points, plan_ref ref) {
    const plan_value *value = plan_get(points->plan, ref);
    // Only a sum hands its own coarseness on: its terms are then made at that point, with no shift between.
    const bool is_fixed = !points->floats[ref.index], sample = is_fixed && value->op == IR_SAMPLE;
    const bool sum = is_fixed && (value->op == IR_ADD || value->op == IR_SUB);
    for (size_t i = 0; i < COUNT_OF(value->args); i++) {
        wish(points, value->args[i], sample ? SAMPLE_POINT : sum ? points->wished[ref.index] : VVM_MOST_POINT);
        points->for_sampling[value->args[i].index] |= sample || (sum && points->for_sampling[ref.index]);
    }
}

point_map points_choose(const ir_plan *plan, range_envelope envelope) {
    arena *memory = &plan->ws->memory;
    uint32_t count = plan->values.count;
    point_map points = {.plan = plan,
                        .envelope = envelope,
                        .ranges = range_analyse(plan, envelope),
                        .finest = ARENA_NEW(memory, uint8_t, count),
                        .wished = ARENA_NEW(memory, uint8_t, count),
                        .for_sampling = ARENA_NEW(memory, bool, count),
                        .tight = ARENA_NEW(memory, bool, count),
                        .needs = ARENA_NEW(memory, float_need, count),
                        .meet_badly = ARENA_NEW(memory, bool, count),
                        .floats = ARENA_NEW(memory, bool, count),
                        .fine = ARENA_NEW(memory, bool, count),
                        .leeway = ARENA_NEW(memory, double, count),
                        .relative_leeway = ARENA_NEW(memory, double, count),
                        .float_planes = ARENA_NEW(memory, bool, plan->planes.count),
                        .float_tables = ARENA_NEW(memory, bool, plan->tables.count)};
    for (uint32_t i = 1; i < count; i++) {
        points.tight[i] = is_tight(&points, &plan->values.items[i], points.ranges[i]);
        points.finest[i] = (uint8_t)finest_point(&points, &plan->values.items[i], points.ranges[i], points.tight[i]);
    }
    // The terms of a sum that cancels are made at its point, since a shift would round one of them down.
    for (uint32_t i = 1; i < count; i++)
        for (int k = 0; k < 2 && plan->values.items[i].cancels; k++)
            points.finest[plan->values.items[i].args[k].index] = points.finest[i];
    return points;
}

void points_wish(point_map *points) {
    const ir_plan *plan = points->plan;
    VEC_EACH (pass, plan->passes)
        for (size_t i = 0; i < COUNT_OF(pass->results); i++)
            wish(points, pass->results[i], VVM_MOST_POINT);
    VEC_EACH (loop, plan->loops) {
        VEC_EACH (carry, loop->carries) {
            const int point = points->floats[carry->var.index] ? VVM_MOST_POINT : points->finest[carry->var.index];
            wish(points, carry->init, point);
            wish(points, carry->next, point);
        }
    }
    for (uint32_t i = plan->values.count; --i;) {
        if (plan->values.items[i].cancels)
            wish(points, (plan_ref){i}, VVM_MOST_POINT);
        wish_for_operands(points, (plan_ref){i});
    }
}
