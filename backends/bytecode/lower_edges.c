// Finds smoothsteps, and among them the anti-aliased edges of discs and lines, which have instructions of their own.
// The steps that these replace have been emitted already, and go when nothing else uses them.
#include "backends/bytecode/lower.h"

enum { EDGE_POINT = 24 };

// If `ref` is `op` of a device value and the constant, that value; otherwise no value.
static plan_ref without(const ir_plan *plan, plan_ref ref, ir_op op, double constant) {
    const plan_value *value = plan_get(plan, ref);
    return value->op == op && plan_is_number(plan, value->args[1], constant) ? value->args[0] : (plan_ref){0};
}

// Likewise with any uniform, which goes to `uniform`.
static plan_ref without_uniform(const ir_plan *plan, plan_ref ref, ir_op op, plan_ref *uniform) {
    const plan_value *value = plan_get(plan, ref);
    *uniform = value->args[1];
    return value->op == op && !plan_on_device(plan_get(plan, *uniform)) ? value->args[0] : (plan_ref){0};
}

// The t of t t (3 - 2t), if it lies within 0 and 1.
static plan_ref smoothed(const lowering *l, const plan_value *product) {
    for (int i = 0; i < 2; i++) {
        plan_ref t = plan_smoothed(l->plan, product->args[i], product->args[!i]);
        if (t.index && l->points.ranges[t.index].low >= 0 && l->points.ranges[t.index].high <= 1)
            return t;
    }
    return (plan_ref){0};
}

// A distance that time does not move is better kept in a cache.
static uint32_t lower_disc(lowering *l, plan_ref edge) {
    plan_ref steepness, inset;
    plan_ref gap = without_uniform(l->plan, without(l->plan, edge, IR_ADD, 0.5), IR_MUL, &steepness);
    plan_ref length = without_uniform(l->plan, gap, IR_ADD, &inset);
    const plan_value *sides = plan_get(l->plan, length);
    if (sides->op != IR_HYPOT || !(sides->varies & PLAN_BY_TIME))
        return 0;
    int point = VVM_COLOUR_POINT;
    const plan_ref held[] = {length, gap, inset};
    for (size_t i = 0; i < COUNT_OF(held); i++)
        point = l->points.floats[held[i].index] ? 0 : points_fitting(l->points.ranges[held[i].index], point);
    int steep_point = points_room(&l->points, steepness, EDGE_POINT);
    if (point < 16 || steep_point < 16 || l->points.needs[steepness.index].cause)
        return 0;
    // The side that is the same along a row goes second, where one look at it can clear a whole span.
    bool swap = !(plan_get(l->plan, sides->args[0])->varies & PLAN_BY_COLUMN);
    uint32_t across = emit_at(l, sides->args[swap], point), up = emit_at(l, sides->args[!swap], point);
    uint32_t radius = uniform_of(l, inset, point);
    return emit_op(l, (code_instruction){.op = VVM_DISC,
                                         .p = (uint8_t)(point + steep_point - EDGE_POINT),
                                         .operands = {across, up, radius, uniform_of(l, steepness, steep_point)},
                                         .immediates = {(uint16_t)point, EDGE_POINT}});
}

fixed lower_edge(lowering *l, const plan_value *product) {
    plan_ref t = smoothed(l, product);
    if (!t.index || l->points.floats[t.index])
        return (fixed){0};
    plan_ref below = without(l->plan, t, IR_MIN, 1), above = without(l->plan, below.index ? below : t, IR_MAX, 0);
    t = above.index ? above : below.index ? below : t;
    uint32_t disc = lower_disc(l, t);
    if (disc)
        return (fixed){disc, VVM_SMOOTH_POINT};
    fixed in = emit_any(l, t);
    return (fixed){
        emit_op(l, (code_instruction){.op = VVM_SMOOTH, .operands = {in.reg}, .immediates = {(uint16_t)in.point}}),
        VVM_SMOOTH_POINT};
}
