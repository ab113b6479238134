// Keeps a sum such as `3 * (uv.x + uv.y)` exactly 0 along its diagonal. If a step such as `fract` reads it, the least
// error there would move a whole line of pixels to the step's other side.
#include "compiler/plan/planner.h"

#include <math.h>

// Whether the op jumps, or is as steep as a jump, where that operand is 0.
static bool is_step(ir_op op, int operand) {
    if (op == IR_ATAN2 || ir_op_describe(op)->rule == IR_RULE_COMPARE)
        return true;
    return operand ? op == IR_DIV
                   : op == IR_FLOOR || op == IR_FRACT || op == IR_MOD || op == IR_POW || op == IR_CBRT || op == IR_LOG;
}

static bool are_both_axes(const ir_plan *plan, const plan_ref *terms) {
    const ir_op first = plan_get(plan, terms[0])->op, second = plan_get(plan, terms[1])->op;
    return (first == IR_X && second == IR_Y) || (first == IR_Y && second == IR_X);
}

plan_ref diagonals_join(builder *b, const affine_form *form) {
    double ratio;
    if (form->count != 2 || !are_both_axes(b->plan, form->terms) ||
        !affine_is_invariant(b, build_op2(b, IR_DIV, form->coefficients[1], form->coefficients[0]), &ratio) ||
        fabs(fabs(ratio) - 1) > 1e-12)
        return (plan_ref){0};
    const plan_ref sum = build_op2(b, ratio > 0 ? IR_ADD : IR_SUB, form->terms[0], form->terms[1]);
    return build_op2(b, IR_ADD, build_op2(b, IR_MUL, sum, form->coefficients[0]), form->offset);
}

void diagonals_mark(ir_plan *plan) {
    bool *reaches_step = ARENA_NEW(&plan->ws->memory, bool, plan->values.count);
    for (uint32_t i = plan->values.count; --i;) {
        plan_value *value = &plan->values.items[i];
        const bool is_sum = value->op == IR_ADD || value->op == IR_SUB;
        value->cancels = is_sum && reaches_step[i] && are_both_axes(plan, value->args);
        const bool keeps_zero =
            is_sum || value->op == IR_MUL || value->op == IR_DIV || value->op == IR_NEG || value->op == IR_ABS;
        for (int k = 0; k < 2; k++)
            reaches_step[value->args[k].index] |= is_step(value->op, k) || (keeps_zero && reaches_step[i]);
    }
}
