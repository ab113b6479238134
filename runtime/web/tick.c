// Prints a plan's tick code as JavaScript.
#include "runtime/web/parts.h"

#include <math.h>

typedef struct {
    const ir_plan *plan;
    text *out;
} printing;

static void put_value(const printing *p, plan_ref ref) {
    const plan_value *value = plan_get(p->plan, ref);
    if (plan_is_given(value) && isfinite(value->constant))
        text_double(p->out, value->constant);
    else if (plan_is_given(value))
        text_put(p->out, isnan(value->constant) ? "NaN" : value->constant < 0 ? "-Infinity" : "Infinity");
    else if (value->op == IR_LOOP_INDEX)
        text_printf(p->out, "i%u", value->index);
    else if (value->op == IR_LOOP)
        text_printf(p->out, "v%u", p->plan->loops.items[value->index].carries.items[value->part].var.index);
    else
        text_printf(p->out, "v%u", ref.index);
}

static void put_between(const printing *p, const char *before, plan_ref ref, const char *after) {
    text_put(p->out, before);
    put_value(p, ref);
    text_put(p->out, after);
}

static void print_value(const printing *p, plan_ref ref) {
    const plan_value *value = plan_get(p->plan, ref);
    text_printf(p->out, "  var v%u = ", ref.index);
    if (value->op == IR_CLOCK) {
        text_printf(p->out, "clocks.%s;\n", ir_clock_name((ir_clock)value->index));
    } else if (value->op == IR_INPUT) {
        text_printf(p->out, "inputs[%u];\n", value->index);
    } else if (value->op == IR_STATE) {
        text_printf(p->out, "state[%u]", value->index);
        put_between(p, " ?? ", value->args[0], ";\n");
    } else {
        const ir_op_info *info = ir_op_describe(value->op);
        text_printf(p->out, "ops.%s(", info->name);
        for (uint32_t i = 0; i < info->arity; i++)
            put_between(p, i ? ", " : "", value->args[i], "");
        text_printf(p->out, info->rule == IR_RULE_LATTICE ? ", %u, %u);\n" : ");\n", value->index, value->part);
    }
}

// All at once, since one carry's next may be another's variable.
static void print_carries(const printing *p, const plan_loop *loop, bool first) {
    text_put(p->out, "  var [");
    VEC_EACH (carry, loop->carries)
        put_between(p, "", carry->var, ", ");
    text_put(p->out, "] = [");
    VEC_EACH (carry, loop->carries)
        put_between(p, "", first ? carry->init : carry->next, ", ");
    text_put(p->out, first ? "];\n" : "];\n  }\n");
}

static void print_step(const printing *p, const plan_step *step) {
    const plan_loop *loop = step->kind == PLAN_STEP_VALUE ? NULL : &p->plan->loops.items[step->loop];
    switch (step->kind) {
    case PLAN_STEP_VALUE:
        for (size_t i = 0; i < COUNT_OF(step->values); i++)
            if (step->values[i].index)
                print_value(p, step->values[i]);
        break;
    case PLAN_STEP_LOOP:
        print_carries(p, loop, true);
        text_printf(p->out, "  for (var i%u = 0; i%u < ", step->loop, step->loop);
        put_value(p, loop->count);
        text_printf(p->out, "; i%u++) {\n", step->loop);
        break;
    case PLAN_STEP_UNTIL: put_between(p, "  if (", loop->until, ") break;\n"); break;
    case PLAN_STEP_GATE: break; // Only a loop on the device has one.
    case PLAN_STEP_NEXT: print_carries(p, loop, false); break;
    }
}

void web_print_tick(const shader_layout *layout, text *out) {
    const printing p = {layout->plan, out};
    const plan_refs roots = shader_tick_roots(layout);
    text_put(out, "function runTickCode(clocks, inputs, state, uniforms) {\n");
    const plan_steps steps = plan_tick_steps(p.plan, &roots);
    VEC_EACH (step, steps)
        print_step(&p, step);
    text_printf(out, "  uniforms[%d] = clocks.depth;\n", SHADER_DEPTH_PLACE);
    for (uint32_t i = 0; i < layout->exports.count; i++) {
        text_printf(out, "  uniforms[%u]", layout->places.items[i]);
        put_between(&p, " = narrow(", layout->exports.items[i], ");\n");
    }
    for (uint32_t i = 0; i < p.plan->states.count; i++) {
        text_printf(out, "  state[%u]", i);
        put_between(&p, " = finiteOrZero(", p.plan->states.items[i].next, ");\n");
    }
    text_put(out, "}\n");
}
