// Decides which values fixed point would spoil: those that may overflow it, and those whose rounding would show. It
// asks this for each corner of the envelope, where all that depends on the canvas's size is one known number.
#include "backends/bytecode/precision.h"

#include "backends/bytecode/lower.h"

#include <math.h>

#define SATURATION 32767.0
#define PLANE_ALLOWANCE 3.0 // The gate allows a program that stores planes four times as much.
// A carried rounding that is just shown moves the whole picture one way for as long as a slow decay lasts.
#define TICKS_OF_BIAS 200.0
#define USUAL_STALL 4.0 // In ticks. A longer one is seen anyway.
#define SOFTNESS_ERROR 1e-3
// Intervals overrate a slope wildly, so it is taken to be at most this times its usual size.
#define SLOPE_HEADROOM 100.0
// What the fixed-point ops are good to, beside the rounding of their results.
#define FUNCTION_ERROR 0x1p-23
#define NOISE_ERROR 6e-5
#define FINE_NOISE_ERROR 1e-7
#define SLOPE_ERROR 1.5e-4
#define CODE_ERROR 0x1p-17
#define SPLAT_ERROR 1e-3
#define LEEWAY_CODES 0.25
#define MOST_LEEWAY 2e-4     // Ranges leave room for a value to stray by a thousandth.
#define THINNED_GAIN 13000.0 // A palette may lose entries if it is shown at no more than four times its strength.

typedef struct {
    point_map *points;
    const ir_plan *plan;
    const value_size *sizes;
    const value_gain *gains;
    double unseen;
} survey;

static double gain_of(const survey *s, plan_ref ref) {
    const value_size *size = &s->sizes[ref.index];
    const double gain = gains_total(&s->gains[ref.index], size);
    if (!size->carried && !size->piles_up)
        return gain;
    const double shown =
        s->gains[ref.index].in_shadow ? fmin(gain, PRECISION_SHOWN_CODES * PRECISION_SHADOW_FACTOR) : 0;
    return fmax(gain * PRECISION_TICKS_OF_DRIFT, shown * TICKS_OF_BIAS);
}

// An error that a float would make too is no reason to use one, unless there is no telling what it does.
static bool shows(const survey *s, plan_ref ref, double error) {
    const value_size *size = &s->sizes[ref.index];
    const bool blurs = s->gains[ref.index].softens && error > SOFTNESS_ERROR * size->bulk;
    return !size->range.whole && range_magnitude(size->range) > 0 && (blurs || gain_of(s, ref) * error > s->unseen) &&
           (error > PRECISION_FLOAT_ERROR * sizes_usual(size) || gain_of(s, ref) >= PRECISION_NEARLY_ENDLESS);
}

static double reach_of(const survey *s, plan_ref ref) {
    const value_size *size = &s->sizes[ref.index];
    const double as_slope = s->gains[ref.index].softens ? fmin(size->bulk, SLOPE_HEADROOM * size->scale) : 0;
    // C libraries differ on which of -0 and 0 is the larger, and the reach is divided by.
    return fabs(fmax(gains_reach(&s->gains[ref.index], size), as_slope));
}

static double rounding_of(const plan_value *value, int point) {
    const double steps = ldexp(value->constant, point);
    return ldexp(value->op == IR_CONST ? fabs(steps - floor(steps + 0.5)) : 1, -point);
}

static double error_of_read(const survey *s, plan_ref ref, const plan_value *value) {
    const uint32_t plane = s->plan->reads.items[value->index].plane;
    VEC_EACH (pass, s->plan->passes)
        if (pass->plane == plane && pass->kind == PLAN_PASS_SPLAT)
            return SPLAT_ERROR / 8; // It errs most where it is brightest.
    VEC_EACH (pass, s->plan->passes)
        if (pass->plane == plane && plan_pass_blends(pass) && !s->sizes[ref.index].range.whole)
            return ldexp(SIZES_USUAL_CROWD, -points_of_channel(s->points, plane, value->part));
    const bool unclipped = s->plan->planes.items[plane].format == IR_FORMAT_FLOAT;
    const double stored = unclipped ? ldexp(1, -points_of_channel(s->points, plane, value->part)) : 0x1p-28;
    return value->op == IR_LOAD || s->sizes[ref.index].carried ? stored : fmax(stored, CODE_ERROR / 8);
}

static double error_of(const survey *s, plan_ref ref) {
    const plan_value *value = plan_get(s->plan, ref);
    const double rounding = rounding_of(value, s->points->finest[ref.index]), reach = reach_of(s, ref);
    if (!plan_on_device(value))
        return rounding;
    if (ir_op_reads_plane(value->op))
        return error_of_read(s, ref, value);
    if (value->op == IR_LOOKUP)
        return fmax(rounding, s->plan->tables.items[value->index].channels == 4 ? CODE_ERROR : 0);
    if (value->op == IR_NOISE)
        return value->part ? SLOPE_ERROR : FINE_NOISE_ERROR;
    if (value->op == IR_RANDOM)
        return 0;
    if (value->op == IR_MUL) // The high half of a product drops a few more bits.
        return fmax(rounding, value->loop ? 0 : fmin(8 * rounding, 0x1p-23));
    if (points_rules(value->op).approximate)
        return fmax(rounding, FUNCTION_ERROR);
    // It may fall just short of the 1 that it levels off at, over a whole area of pixels.
    if (value->op == IR_DIV && s->sizes[ref.index].levels_off && !s->sizes[ref.index].of_agents)
        return fmax(rounding, 8 * FUNCTION_ERROR);
    if (value->op == IR_POW)
        return fmax(rounding, reach * FUNCTION_ERROR * range_magnitude(s->sizes[value->args[1].index].range));
    return rounding;
}

static void need_float(const survey *s, plan_ref ref, float_cause cause) {
    float_need *need = &s->points->needs[ref.index];
    if (!need->cause || cause < need->cause)
        *need = (float_need){cause, s->gains[ref.index].culprit};
}

static bool overflows(const survey *s, plan_ref ref) {
    const plan_range envelope = s->points->ranges[ref.index];
    if (envelope.whole)
        return reach_of(s, ref) >= INT32_MAX;
    const bool has_room = plan_get(s->plan, ref)->op == IR_CONST || s->points->tight[ref.index];
    return reach_of(s, ref) > SATURATION && !(has_room && points_fitting(envelope, 0) == 0);
}

// Operands that meet take the point of the coarsest, and a large constant is saturated unless the result must hold it.
static bool meet_badly(const survey *s, const plan_value *value) {
    const unsigned aligned = value->op == IR_SAMPLE ? 3 : points_rules(value->op).aligned;
    const bool must_hold = points_rules(value->op).must_hold;
    int ceiling = value->op == IR_SAMPLE ? SAMPLE_POINT : VVM_MOST_POINT, finest = value->op == IR_SAMPLE ? ceiling : 0;
    for (unsigned i = 0; aligned >> i; i++) {
        const plan_ref arg = aligned >> i & 1 ? value->args[i] : (plan_ref){0};
        const int room = points_room(s->points, arg, ceiling);
        ceiling = must_hold || plan_get(s->plan, arg)->op != IR_CONST ? room : (int)fmin(fmax(room, 16), ceiling);
        finest = (int)fmax(finest, s->points->finest[arg.index]);
    }
    const int point = value->op == IR_SAMPLE ? SAMPLE_POINT : finest < ceiling ? finest : ceiling;
    bool badly = false;
    for (unsigned i = 0; aligned >> i; i++) {
        const plan_ref arg = value->args[i];
        badly |= aligned >> i & 1 &&
                 (ldexp(reach_of(s, arg), point) >= INT32_MAX ||
                  (point < s->points->finest[arg.index] && shows(s, arg, rounding_of(plan_get(s->plan, arg), point))));
    }
    return badly;
}

// A uniform factor is given as many fraction bits as its product can use.
static bool is_factor(const plan_value *user, size_t arg) { return user->op == IR_MUL && arg == 1; }

static void narrow_leeway(const survey *s, plan_ref ref) {
    const value_gain *gain = &s->gains[ref.index];
    // A tick value that no gain has reached is read in some other way, such as through a table.
    const bool is_exact = gain->softens || s->sizes[ref.index].range.whole ||
                          (!plan_on_device(plan_get(s->plan, ref)) && gain->matters.low > gain->matters.high);
    const double leeway = is_exact ? 0 : LEEWAY_CODES / gain_of(s, ref);
    s->points->leeway[ref.index] = fmin(s->points->leeway[ref.index], leeway);
    s->points->relative_leeway[ref.index] =
        fmin(s->points->relative_leeway[ref.index], is_exact ? 0 : leeway / reach_of(s, ref));
}

static void judge_value(const survey *s, plan_ref ref) {
    const plan_value *value = plan_get(s->plan, ref);
    if (overflows(s, ref))
        need_float(s, ref, isinf(reach_of(s, ref)) ? FLOAT_UNBOUNDED : FLOAT_LARGE);
    narrow_leeway(s, ref);
    if (!plan_on_device(value))
        return;
    if (shows(s, ref, error_of(s, ref)))
        need_float(s, ref, FLOAT_MAGNIFIED);
    s->points->fine[ref.index] |= value->op == IR_NOISE && shows(s, ref, NOISE_ERROR);
    s->points->fine[ref.index] |= value->op == IR_LOOKUP && gain_of(s, ref) > THINNED_GAIN;
    s->points->meet_badly[ref.index] |= meet_badly(s, value);
    for (size_t i = 0; i < COUNT_OF(value->args); i++) {
        const plan_ref arg = value->args[i];
        if (!arg.index || plan_on_device(plan_get(s->plan, arg)))
            continue;
        // A large constant is given room only where operands meet, or as a factor.
        const bool has_room = points_rules(value->op).aligned >> i & 1 || is_factor(value, i);
        if (!has_room && ldexp(reach_of(s, arg), s->points->finest[arg.index]) > INT32_MAX)
            need_float(s, arg, FLOAT_LARGE);
        const double coarsest = ldexp(1, -points_room(s->points, arg, 60));
        if (shows(s, arg, is_factor(value, i) ? fmin(coarsest, error_of(s, arg)) : error_of(s, arg)))
            need_float(s, arg, FLOAT_MAGNIFIED);
    }
}

static void survey_canvas(point_map *points, ir_size canvas) {
    const ir_plan *plan = points->plan;
    range_envelope envelope = points->envelope;
    envelope.canvas = canvas;
    envelope.dt = fmin(envelope.dt, USUAL_STALL / plan->graph->output.sim_rate);
    const value_size *sizes = sizes_find(plan, envelope);
    const survey s = {points, plan, sizes, gains_find(plan, sizes),
                      PRECISION_UNSEEN_CODES * (plan->passes.count > 1 ? PLANE_ALLOWANCE : 1)};
    for (plan_ref ref = {1}; ref.index < plan->values.count; ref.index++)
        judge_value(&s, ref);
}

// The planes of a reduction or a splat are all of one kind, as are a scatter's values and its target. Returns whether
// that changed any.
static bool join_planes(const plan_pass *pass, bool *floats) {
    uint32_t planes[3] = {[2] = pass->plane};
    const uint32_t count = plan_pass_sources(pass, planes);
    planes[0] = pass->kind == PLAN_PASS_SCATTER ? pass->second : planes[0];
    bool any = floats[pass->plane], changed = false;
    for (uint32_t i = 0; i < count; i++)
        any |= floats[planes[i]];
    for (uint32_t i = 0; i < COUNT_OF(planes); i++) {
        changed |= (i < count || i == 2) && floats[planes[i]] != any;
        floats[planes[i]] |= (i < count || i == 2) && any;
    }
    return changed;
}

static void choose_planes(point_map *points, bool all) {
    const ir_plan *plan = points->plan;
    bool *floats = points->float_planes;
    for (uint32_t i = 1; i < plan->values.count; i++)
        if (ir_op_reads_plane(plan->values.items[i].op) && points->needs[i].cause)
            floats[plan->reads.items[plan->values.items[i].index].plane] = true;
    VEC_EACH (pass, plan->passes)
        for (size_t i = 0; i < COUNT_OF(pass->results); i++)
            floats[pass->plane] |= all || (pass->results[i].index && points->needs[pass->results[i].index].cause);
    for (uint32_t i = 0; i < plan->planes.count; i++)
        floats[i] &= plan->planes.items[i].format == IR_FORMAT_FLOAT && !plan->planes.items[i].media;
    for (bool changed = true; changed;) {
        changed = false;
        VEC_EACH (pass, plan->passes)
            changed |= join_planes(pass, floats);
    }
}

static bool splits(const plan_value *value) { return points_rules(value->op).splits; }

// On a border, a value's whole part and its fraction fit together only if both see it rounded the same way.
static void join_splits(point_map *points) {
    const ir_plan *plan = points->plan;
    bool *split_in_floats = ARENA_NEW(&plan->ws->memory, bool, plan->values.count);
    for (uint32_t i = 1; i < plan->values.count; i++)
        split_in_floats[plan->values.items[i].args[0].index] |= splits(&plan->values.items[i]) && points->floats[i];
    for (uint32_t i = 1; i < plan->values.count; i++)
        points->floats[i] |= splits(&plan->values.items[i]) && split_in_floats[plan->values.items[i].args[0].index];
}

// Whether the value is a coordinate, or is scaled, shifted or mirrored from values that `is_place` has marked.
static bool is_made_of_places(const ir_plan *plan, const plan_value *value, const bool *is_place) {
    if (value->op != IR_ADD && value->op != IR_SUB && value->op != IR_MUL && value->op != IR_NEG && value->op != IR_ABS)
        return value->op == IR_X || value->op == IR_Y;
    bool all = plan_on_device(value);
    for (int i = 0; i < ir_op_describe(value->op)->arity; i++)
        all &= is_place[value->args[i].index] || !plan_on_device(plan_get(plan, value->args[i]));
    return all;
}

// Two places may tie or cancel all along a diagonal. They do so only if both are worked out in the same way.
static void join_tied_places(point_map *points) {
    const ir_plan *plan = points->plan;
    bool *is_place = ARENA_NEW(&plan->ws->memory, bool, plan->values.count);
    bool *meets_float = ARENA_NEW(&plan->ws->memory, bool, plan->values.count);
    bool *is_joined = ARENA_NEW(&plan->ws->memory, bool, plan->values.count);
    for (uint32_t i = 1; i < plan->values.count; i++) {
        const plan_value *value = &plan->values.items[i];
        const uint32_t left = value->args[0].index, right = value->args[1].index;
        const bool has_float = points->floats[i] || meets_float[left] || meets_float[right];
        is_place[i] = is_made_of_places(plan, value, is_place);
        meets_float[i] = is_place[i] && has_float;
        is_joined[i] = (value->cancels || ir_op_describe(value->op)->rule == IR_RULE_COMPARE) && is_place[left] &&
                       is_place[right] && has_float;
    }
    for (uint32_t i = plan->values.count; --i;) {
        points->floats[i] |= is_joined[i];
        for (int k = 0; k < 2 && is_joined[i]; k++)
            is_joined[plan->values.items[i].args[k].index] |= is_place[plan->values.items[i].args[k].index];
    }
}

// An op works in floats if its result or an operand needs them. So do all that share a table or a loop's carry with
// one.
static void spread_floats(point_map *points, bool all) {
    const ir_plan *plan = points->plan;
    choose_planes(points, all);
    for (uint32_t i = 1; i < plan->values.count; i++) {
        const plan_value *value = &plan->values.items[i];
        bool *floats = &points->floats[i];
        *floats = all || points->needs[i].cause || points->meet_badly[i];
        for (size_t arg = 0; arg < COUNT_OF(value->args); arg++)
            *floats |= points->needs[value->args[arg].index].cause != FLOAT_NEEDLESS;
        *floats &= !value->is_bool || ir_op_describe(value->op)->rule == IR_RULE_COMPARE;
        if (value->op == IR_LOOKUP)
            points->float_tables[value->index] |= *floats;
    }
    join_tied_places(points);
    join_splits(points);
    VEC_EACH (loop, plan->loops)
        VEC_EACH (carry, loop->carries)
            points->floats[carry->var.index] |= points->needs[carry->result.index].cause ||
                                                points->needs[carry->next.index].cause ||
                                                points->needs[carry->init.index].cause;
}

void precision_all_floats(point_map *points) { spread_floats(points, true); }

// The longest strip, the largest square, the widest canvas both ways, and the smallest, whose pixels are the largest.
void precision_choose(point_map *points, uint32_t most_pixels) {
    const ir_size own = points->plan->graph->output.size;
    const uint32_t side = (uint32_t)points->envelope.side, extent = (uint32_t)fmin(points->canvas_extent, side / 2.0);
    const uint32_t square = (uint32_t)fmin(sqrt(most_pixels), side);
    const uint32_t narrow = (uint32_t)fmax(fmin(sqrt((double)most_pixels / extent), (double)side / extent), 2);
    const uint32_t depth = (uint32_t)points->envelope.depth;
    const ir_size corners[] = {own,
                               {side, 1, 1},
                               {square, square, depth},
                               {narrow * extent, narrow, 1},
                               {narrow, narrow * extent, 1},
                               {4, 4, own.depth > 1 ? 4 : 1}};
    for (uint32_t i = 0; i < points->plan->values.count; i++)
        points->leeway[i] = points->relative_leeway[i] = MOST_LEEWAY;
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        survey_canvas(points, corners[i]);
    leeway_correct(points);
    spread_floats(points, false);
}
