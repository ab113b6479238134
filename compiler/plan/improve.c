// The improvements that need a fused value with its marks gone: periods, exact loads, lengths that a turn does
// not change, and positions that split into a column's share and a row's.
#include "compiler/plan/planner.h"

#include <math.h>

// Spreading a larger factor over a sum could make each term overflow the VM's numbers where the sum does not.
#define LARGEST_SPREAD_FACTOR 64.0

enum { DEEPEST_SHIFT = 16 }; // The most sums that a column is looked for under.

static bool is_coordinate(const builder *b, plan_ref ref) {
    return build_get(b, ref)->op == IR_X || build_get(b, ref)->op == IR_Y;
}

static bool split_position(builder *b, plan_ref value, affine_form *form) {
    if (!affine_split(b, value, form) || !form->count)
        return false;
    return is_coordinate(b, form->terms[0]) && is_coordinate(b, form->terms[form->count - 1]);
}

// A coordinate, and one more term that moves it.
static bool split_displaced(builder *b, plan_ref value, affine_form *form) {
    return affine_split(b, value, form) && form->count == 2 &&
           is_coordinate(b, form->terms[0]) != is_coordinate(b, form->terms[1]);
}

// As a * x + (b * y + c), which costs the VM one addition a pixel. A diagonal is kept exact instead, unless the value
// is an angle, whose rounding cannot show.
static plan_ref regroup_position(builder *b, plan_ref value, bool is_angle) {
    const plan_value *sum = build_get(b, value);
    bool linear = sum->op == IR_ADD || sum->op == IR_SUB || sum->op == IR_MUL;
    affine_form form;
    if (!linear || (~sum->varies & (PLAN_BY_COLUMN | PLAN_BY_ROW)) || !split_position(b, value, &form))
        return value;
    const plan_ref diagonal = is_angle ? (plan_ref){0} : diagonals_join(b, &form);
    if (diagonal.index)
        return diagonal;
    for (uint32_t i = 0; i < form.count; i++)
        if (range_magnitude(build_get(b, form.coefficients[i])->range) > LARGEST_SPREAD_FACTOR)
            return value;
    return affine_join(b, &form);
}

// If a position is a constant plus the pixel's own column or row, counted from either end, that count; otherwise no
// value.
static plan_ref own_texel(builder *b, plan_ref position, ir_op axis, double *shift) {
    affine_form form;
    if (!split_position(b, position, &form) || form.count != 1 || build_get(b, form.terms[0])->op != axis)
        return (plan_ref){0};
    uint32_t index = build_get(b, form.terms[0])->index;
    plan_grid grid = b->plan->grids.items[index];
    plan_ref pitch = axis == IR_X ? grid.pitch_x : build_op1(b, IR_NEG, grid.pitch_y);
    plan_ref middle = build_with(b, IR_MUL, build_with(b, IR_SUB, axis == IR_X ? grid.width : grid.height, 1), 0.5);
    double stride;
    if (!affine_is_invariant(b, build_op2(b, IR_MUL, form.coefficients[0], pitch), &stride) ||
        !affine_is_invariant(b, build_op2(b, IR_SUB, form.offset, middle), shift) || fabs(fabs(stride) - 1) > 1e-12)
        return (plan_ref){0};
    const plan_ref own = build_value(b, (plan_value){.op = axis == IR_X ? IR_COLUMN : IR_ROW, .index = index});
    return stride > 0 ? own
                      : build_op2(b, IR_SUB, build_with(b, IR_SUB, axis == IR_X ? grid.width : grid.height, 1), own);
}

// The whole number that a texel position is at every pixel; or no value.
static plan_ref whole_texel(builder *b, plan_ref position, ir_op axis) {
    double shift;
    if (build_get(b, position)->range.whole)
        return position;
    const plan_ref own = own_texel(b, position, axis, &shift);
    return own.index && fabs(shift - round(shift)) <= 1e-9 ? build_with(b, IR_ADD, own, round(shift)) : (plan_ref){0};
}

// The floor of a position that lies between whole texels, as a neighbour's does, with nothing left to round.
static plan_ref floor_of_texel(builder *b, plan_ref position) {
    for (int axis = 0; axis < 2; axis++) {
        double shift;
        const plan_ref own = own_texel(b, position, axis ? IR_Y : IR_X, &shift);
        if (own.index && fabs(shift - round(shift)) > 1e-6)
            return build_with(b, IR_ADD, own, floor(shift));
    }
    return (plan_ref){0};
}

// If a value is the pixel's column plus a shift that is the same along a row, returns the shift, and puts the column in
// `column`. Otherwise returns no value.
static plan_ref beyond_column(builder *b, plan_ref ref, plan_ref *column, int depth) {
    const plan_value value = *build_get(b, ref);
    if (value.op == IR_COLUMN) {
        *column = ref;
        return build_number(b, 0);
    }
    if (depth == DEEPEST_SHIFT || (value.op != IR_ADD && value.op != IR_SUB && value.op != IR_FLOOR))
        return (plan_ref){0};
    const bool swap = value.op == IR_ADD && build_get(b, value.args[1])->varies & PLAN_BY_COLUMN;
    const plan_ref other = value.args[!swap];
    if (build_get(b, other)->varies & PLAN_BY_COLUMN)
        return (plan_ref){0};
    const plan_ref rest = beyond_column(b, value.args[swap], column, depth + 1);
    return rest.index ? build_op2(b, value.op, rest, other) : rest;
}

// A load that runs on through the rows stays one if the back end can copy its texels as a run. Otherwise it becomes an
// ordinary load of a column and a row.
static void improve_run(periods *p, builder *b, plan_value *value) {
    plan_read read = b->plan->reads.items[value->index];
    plan_ref column = {0};
    const plan_ref number = value->args[0], width = b->plan->grids.items[b->plan->planes.items[read.plane].grid].width;
    const plan_ref shift = b->plan->loads_runs ? beyond_column(b, number, &column, 0) : (plan_ref){0};
    if (shift.index) {
        value->args[0] = build_op2(b, IR_ADD, column, shift);
        return;
    }
    read.edge = IR_EDGE_TRANSPARENT;
    value->index = build_read(b, read);
    value->args[0] = improve_value(p, b, (plan_value){.op = IR_MOD, .args = {number, width}});
    value->args[1] = improve_value(p, b, (plan_value){.op = IR_FLOOR, .args = {build_op2(b, IR_DIV, number, width)}});
}

static void improve_read(periods *p, builder *b, plan_value *value) {
    plan_read read = b->plan->reads.items[value->index];
    plan_grid grid = b->plan->grids.items[b->plan->planes.items[read.plane].grid];
    plan_ref column = whole_texel(b, value->args[0], IR_X), row = whole_texel(b, value->args[1], IR_Y);
    if (column.index && row.index) {
        value->op = IR_LOAD;
        value->args[0] = column;
        value->args[1] = row;
    }
    for (int axis = 0; axis < 2; axis++) {
        affine_form form;
        if (read.edge == IR_EDGE_REPEAT || read.edge == IR_EDGE_MIRROR) {
            plan_ref period = build_with(b, IR_MUL, axis ? grid.height : grid.width, 2);
            value->args[axis] = periods_reduce(p, b, value->args[axis], period);
        }
        if (value->op == IR_LOAD)
            value->args[axis] = build_op1(b, IR_FLOOR, value->args[axis]);
        else if (split_position(b, value->args[axis], &form) || split_displaced(b, value->args[axis], &form))
            value->args[axis] = affine_join(b, &form);
    }
}

static void reduce_periods(periods *p, builder *b, plan_value *value) {
    const ir_op_info *op = ir_op_describe(value->op);
    const int periodic = op->period ? op->arity : value->op == IR_MOD; // A remainder's period is its second operand.
    for (int i = 0; i < periodic; i++) {
        plan_ref each = op->period ? build_number(b, op->period) : value->args[1];
        value->args[i] =
            regroup_position(b, periods_reduce(p, b, value->args[i], each), value->op == IR_SIN || value->op == IR_COS);
    }
}

static void improve_random(periods *p, builder *b, plan_value *value) {
    periods_count_laps(p, b, value);
    for (int axis = 0; axis < 3; axis++)
        value->args[axis] = regroup_position(b, value->args[axis], false);
}

static plan_ref dot(builder *b, const plan_ref *u, const plan_ref *v) {
    plan_ref first = build_op2(b, IR_MUL, u[0], v[0]);
    return build_op2(b, IR_ADD, first, build_op2(b, IR_MUL, u[1], v[1]));
}

// The length of a rotated and zoomed gradient is the zoom times its length before. This is not done for a position,
// because build_cosine recognises such a gradient by the position's length as it was written.
static plan_ref unturn_length(builder *b, plan_ref length) {
    const plan_ref sides[] = {build_get(b, length)->args[0], build_get(b, length)->args[1]};
    affine_form x, y;
    if (!affine_split(b, sides[0], &x) || !affine_split(b, sides[1], &y) || !build_is(b, x.offset, 0) ||
        !build_is(b, y.offset, 0) || !x.count || x.count != y.count || !(x.ops + y.ops))
        return length;
    if (x.count == 1) { // Zoomed alone.
        x.terms[1] = y.terms[0];
        y = (affine_form){.terms = {x.terms[0], x.terms[1]}, .coefficients = {y.offset, y.coefficients[0]}};
        x.coefficients[1] = x.offset;
    }
    int swap = !plan_same(x.terms[0], y.terms[0]);
    if (!build_cosine(b, x.terms[0]) || !plan_same(x.terms[0], y.terms[swap]) || !plan_same(x.terms[1], y.terms[!swap]))
        return length;
    const plan_ref other[] = {y.coefficients[swap], y.coefficients[!swap]};
    plan_ref square = dot(b, x.coefficients, x.coefficients);
    double stretch, shear;
    if (!affine_is_invariant(b, build_op2(b, IR_DIV, dot(b, other, other), square), &stretch) ||
        !affine_is_invariant(b, build_op2(b, IR_DIV, dot(b, x.coefficients, other), square), &shear) ||
        fabs(stretch - 1) > 1e-12 || fabs(shear) > 1e-12)
        return length;
    plan_ref zoom = build_op2(b, IR_HYPOT, x.coefficients[0], x.coefficients[1]);
    return build_op2(b, IR_MUL, build_op2(b, IR_HYPOT, x.terms[0], x.terms[1]), zoom);
}

// floor ((2a + 1) / 2b) is floor (a / b) for whole numbers, and no back end's division can be wrong by enough to
// change it.
static void steady_quotient(builder *b, plan_ref *quotient) {
    plan_value value = *build_get(b, *quotient);
    const plan_value *divisor = build_get(b, value.args[1]);
    if (value.op != IR_DIV || !build_get(b, value.args[0])->range.whole || !divisor->range.whole ||
        (plan_is_given(divisor) ? divisor->constant : divisor->range.low) <= 0)
        return;
    plan_ref odd = build_with(b, IR_ADD, build_with(b, IR_MUL, value.args[0], 2), 1);
    *quotient = build_op2(b, IR_DIV, odd, build_with(b, IR_MUL, value.args[1], 2));
}

plan_ref improve_value(periods *p, builder *b, plan_value value) {
    if (!(build_varies(b->plan, &value) & PLAN_BY_DEVICE))
        return refine_keep(b, value);
    const plan_ref texel = value.op == IR_FLOOR ? floor_of_texel(b, value.args[0]) : (plan_ref){0};
    if (texel.index)
        return texel;
    if (value.op == IR_FLOOR)
        steady_quotient(b, &value.args[0]);
    else if (value.op == IR_LOAD && b->plan->reads.items[value.index].edge == IR_EDGE_RUN_ON)
        improve_run(p, b, &value);
    else if (ir_op_reads_plane(value.op))
        improve_read(p, b, &value);
    else if (value.op == IR_RANDOM)
        improve_random(p, b, &value);
    else
        reduce_periods(p, b, &value);
    plan_ref made = refine_keep(b, value);
    return build_get(b, made)->op == IR_HYPOT ? unturn_length(b, made) : regroup_position(b, made, false);
}
