// Forward differentiation of fused values, by the rules in docs/ops.md.
#include "compiler/plan/planner.h"

#define NOISE_STEP (1.0 / 32)

typedef struct {
    plan_ref value;
    direction along;
} slope_key;

uint32_t derive_add_carry(builder *b, uint32_t loop, bool is_bool) {
    uint32_t part = b->plan->loops.items[loop].carries.count;
    plan_ref var = build_value(b, (plan_value){.op = IR_LOOP_VAR, .index = loop, .part = part, .is_bool = is_bool});
    return VEC_PUSH(b->memory, b->plan->loops.items[loop].carries, (plan_carry){.var = var});
}

static bool is_flat(const deriver *d, plan_ref ref, direction along) {
    const plan_value *value = build_get(d->b, ref);
    return ref.index < along.origin || !plan_on_device(value) || value->is_bool || ir_op_is(value->op, IR_STEPPED) ||
           (value->op == IR_MARK && value->part == MARK_STOP);
}

// The slope if it is known already, and otherwise no value.
static plan_ref known_slope(deriver *d, plan_ref ref, direction along) {
    const plan_value *value = build_get(d->b, ref);
    if (is_flat(d, ref, along))
        return build_number(d->b, 0);
    if (value->op == IR_MARK && value->index == along.origin)
        return build_number(d->b, value->part == along.axis);
    return (plan_ref){map_get(&d->slopes, &(slope_key){ref, along}, sizeof(slope_key))};
}

static plan_ref of_carry(deriver *d, plan_value value, direction along) {
    if (value.index < along.first_loop)
        return build_number(d->b, 0);
    open_carry key = {.loop = value.index, .carry = value.part, .along = along};
    uint32_t tangent = map_get(&d->carries, &key, sizeof key);
    if (!tangent) {
        tangent = derive_add_carry(d->b, value.index, false) + 1;
        *map_slot(d->b->memory, &d->carries, &key, sizeof key) = tangent;
        key.tangent = tangent - 1;
        VEC_PUSH(d->b->memory, d->open, key);
    }
    return build_value(d->b, (plan_value){.op = value.op, .index = value.index, .part = tangent - 1});
}

// The change of a value with operand `axis`, as the difference between two evaluations `step` to each side.
static plan_ref centred(builder *b, plan_value value, int axis, double step) {
    plan_ref centre = value.args[axis];
    value.args[axis] = build_with(b, IR_ADD, centre, step);
    plan_ref after = build_value(b, value);
    value.args[axis] = build_with(b, IR_ADD, centre, -step);
    return build_with(b, IR_MUL, build_op2(b, IR_SUB, after, build_value(b, value)), 0.5 / step);
}

// The chain rule through noise, a sample or a table.
static plan_ref of_field(builder *b, plan_value value, const plan_ref *slopes) {
    plan_ref sum = build_number(b, 0);
    for (int axis = 0; axis < ir_op_describe(value.op)->arity; axis++) {
        if (build_is(b, slopes[axis], 0))
            continue;
        plan_value exact = value;
        exact.part = (uint32_t)axis + 1;
        plan_ref partial = value.op != IR_NOISE ? centred(b, value, axis, 0.5)
                           : value.part         ? centred(b, value, axis, NOISE_STEP)
                                                : build_value(b, exact);
        sum = build_op2(b, IR_ADD, sum, build_op2(b, IR_MUL, partial, slopes[axis]));
    }
    return sum;
}

// a * da + b * db, or the same with a minus.
static plan_ref weighted(builder *b, ir_op op, plan_ref x, plan_ref dx, plan_ref y, plan_ref dy) {
    plan_ref first = build_op2(b, IR_MUL, x, dx);
    return build_op2(b, op, first, build_op2(b, IR_MUL, y, dy));
}

static plan_ref where_positive(builder *b, plan_ref x, plan_ref slope) {
    plan_ref zero = build_number(b, 0);
    return build_select(b, build_op2(b, IR_LESS, zero, x), slope, zero);
}

static plan_ref of_triangle(builder *b, ir_op op, const plan_ref *args, const plan_ref *slopes) {
    plan_ref radius = build_op2(b, IR_HYPOT, args[0], args[1]);
    plan_ref first = build_op2(b, IR_DIV, args[0], radius), second = build_op2(b, IR_DIV, args[1], radius);
    if (op == IR_ATAN2)
        return build_op2(b, IR_DIV, weighted(b, IR_SUB, second, slopes[0], first, slopes[1]), radius);
    plan_ref away = build_op2(b, IR_LESS, build_number(b, 0), radius), diagonal = build_number(b, IR_DIAGONAL);
    first = build_select(b, away, first, diagonal);
    return weighted(b, IR_ADD, first, slopes[0], build_select(b, away, second, diagonal), slopes[1]);
}

static plan_ref of_power(builder *b, plan_ref self, const plan_ref *args, const plan_ref *slopes) {
    plan_ref lower = build_op2(b, IR_POW, args[0], build_with(b, IR_SUB, args[1], 1));
    plan_ref by_base = build_op2(b, IR_MUL, lower, args[1]);
    plan_ref by_exponent = build_op2(b, IR_MUL, self, build_op1(b, IR_LOG, args[0]));
    return where_positive(b, args[0], weighted(b, IR_ADD, by_base, slopes[0], by_exponent, slopes[1]));
}

static plan_ref of_index(builder *b, plan_value value, direction along) {
    plan_grid grid = b->plan->grids.items[value.index];
    bool column = value.op == IR_COLUMN;
    if (along.axis != (column ? MARK_X : MARK_Y) || along.origin)
        return build_number(b, 0);
    return build_op2(b, IR_DIV, build_number(b, column ? 1 : -1), column ? grid.pitch_x : grid.pitch_y);
}

static plan_ref apply_rule(deriver *d, plan_ref self, const plan_ref *slopes, direction along) {
    builder *b = d->b;
    plan_value value = *build_get(b, self);
    plan_ref x = value.args[0], y = value.args[1], dx = slopes[0], dy = slopes[1], zero = build_number(b, 0);
    switch (value.op) {
    case IR_ADD:
    case IR_SUB: return build_op2(b, value.op, dx, dy);
    case IR_MUL: return weighted(b, IR_ADD, y, dx, x, dy);
    case IR_DIV: return build_op2(b, IR_DIV, build_op2(b, IR_SUB, dx, build_op2(b, IR_MUL, dy, self)), y);
    case IR_MOD:
        return build_op2(b, IR_SUB, dx, build_op2(b, IR_MUL, dy, build_op1(b, IR_FLOOR, build_op2(b, IR_DIV, x, y))));
    case IR_NEG: return build_op1(b, IR_NEG, dx);
    case IR_ABS: {
        plan_ref negative = build_op2(b, IR_LESS, x, zero);
        return build_select(b, negative, build_op1(b, IR_NEG, dx), dx);
    }
    case IR_MIN: return build_select(b, build_op2(b, IR_LESS, y, x), dy, dx);
    case IR_MAX: return build_select(b, build_op2(b, IR_LESS, x, y), dy, dx);
    case IR_MARK:
    case IR_FRACT: return dx;
    case IR_MIX: {
        plan_ref along_ends = build_value(b, (plan_value){.op = IR_MIX, .args = {dx, dy, value.args[2]}});
        return build_op2(b, IR_ADD, along_ends, build_op2(b, IR_MUL, build_op2(b, IR_SUB, y, x), slopes[2]));
    }
    case IR_SQRT: return where_positive(b, x, build_op2(b, IR_DIV, build_with(b, IR_MUL, dx, 0.5), self));
    case IR_CBRT: return build_op2(b, IR_DIV, dx, build_with(b, IR_MUL, build_op2(b, IR_MUL, self, self), 3));
    case IR_EXP: return build_op2(b, IR_MUL, self, dx);
    case IR_LOG: return where_positive(b, x, build_op2(b, IR_DIV, dx, x));
    case IR_POW: return of_power(b, self, value.args, slopes);
    case IR_SIN: return build_op2(b, IR_MUL, build_op1(b, IR_COS, x), dx);
    case IR_COS: return build_op1(b, IR_NEG, build_op2(b, IR_MUL, build_op1(b, IR_SIN, x), dx));
    case IR_ATAN2:
    case IR_HYPOT: return of_triangle(b, value.op, value.args, slopes);
    case IR_SELECT: return build_select(b, x, dy, slopes[2]);
    case IR_NOISE:
    case IR_LOOKUP:
    case IR_SAMPLE: return of_field(b, value, slopes);
    case IR_COLUMN:
    case IR_ROW: return of_index(b, value, along);
    case IR_LOOP_VAR:
    case IR_LOOP: return of_carry(d, value, along);
    case IR_FLOOR:
    case IR_LESS:
    case IR_LESS_EQUAL:
    case IR_EQUAL:
    case IR_AND:
    case IR_OR:
    case IR_NOT:
    case IR_RANDOM:
    case IR_CONST:
    case IR_LITERAL:
    case IR_CLOCK:
    case IR_INPUT:
    case IR_STATE:
    case IR_ARGUMENT:
    case IR_CALL:
    case IR_SLICE:
    case IR_LOAD:
    case IR_LOOP_INDEX:
    case IR_X: // The screen's marks stand in front of these two.
    case IR_Y:
    case IR_ANY_GRAPH_OP: break;
    }
    return zero;
}

// Works from a stack of its own, since a chain of values can be longer than C's would allow.
static plan_ref derive_value(deriver *d, plan_ref root, direction along) {
    plan_refs waiting = {0};
    for (VEC_PUSH(d->b->memory, waiting, root); waiting.count;) {
        uint32_t depth = waiting.count;
        plan_ref top = waiting.items[depth - 1], slopes[3];
        if (known_slope(d, top, along).index) {
            waiting.count--;
            continue;
        }
        bool all_flat = build_get(d->b, top)->args[0].index;
        for (size_t i = 0; i < COUNT_OF(slopes); i++) {
            plan_ref operand = build_get(d->b, top)->args[i];
            slopes[i] = known_slope(d, operand, along);
            all_flat &= build_is(d->b, slopes[i], 0);
            if (!slopes[i].index)
                VEC_PUSH(d->b->memory, waiting, operand);
        }
        if (waiting.count == depth) {
            plan_ref slope = all_flat ? slopes[0] : apply_rule(d, top, slopes, along);
            *map_slot(d->b->memory, &d->slopes, &(slope_key){top, along}, sizeof(slope_key)) = slope.index;
        }
    }
    return known_slope(d, root, along);
}

void derive_close_loops(deriver *d) {
    // Closing one carry can open others, and can complete the carry that an earlier one waits for.
    for (uint32_t i = 0; i < d->open.count;) {
        open_carry open = d->open.items[i];
        plan_carry carry = d->b->plan->loops.items[open.loop].carries.items[open.carry];
        if (!carry.next.index) {
            i++;
            continue;
        }
        d->open.items[i] = d->open.items[--d->open.count];
        plan_ref init = derive_value(d, carry.init, open.along), next = derive_value(d, carry.next, open.along);
        plan_carry *tangent = &d->b->plan->loops.items[open.loop].carries.items[open.tangent];
        tangent->init = init;
        tangent->next = next;
        i = 0;
    }
}

plan_ref derive(deriver *d, plan_ref value, direction along) {
    plan_ref slope = derive_value(d, value, along);
    derive_close_loops(d);
    return slope;
}
