// Warns of what a pixel's numbers are too coarse for: time that grows without bound, and hashes made of rounding error.
// Needs a plan whose periods have been reduced.
#include "compiler/plan/planner.h"

#include <math.h>

// A sine's last few bits decide the fraction of so large a multiple.
#define HASH_FACTOR 1000.0

// Follows each growing tick value through the pixel code, until a clamp or a comparison makes it harmless. Returns the
// first that does harm, or no value.
static plan_ref find_harmful_growth(const ir_plan *plan) {
    periods p = {.time_only = true};
    plan_ref *sources = ARENA_NEW(&plan->ws->memory, plan_ref, plan->values.count);
    for (plan_ref ref = {1}; ref.index < plan->values.count; ref.index++) {
        const plan_value *value = plan_get(plan, ref);
        if (!plan_on_device(value)) {
            sources[ref.index] = periods_grows(&p, plan, ref) ? ref : (plan_ref){0};
            continue;
        }
        for (size_t i = 0; i < COUNT_OF(value->args); i++) {
            plan_ref source = sources[value->args[i].index];
            if (source.index && !ir_op_is(value->op, IR_TAKES_LARGE))
                return source;
            bool held = !isinf(range_magnitude(value->range)) && value->op != IR_MUL && value->op != IR_DIV;
            sources[ref.index] = source.index && !held ? source : sources[ref.index];
        }
    }
    VEC_EACH (pass, plan->passes)
        for (size_t i = 0; i < COUNT_OF(pass->results); i++)
            if (sources[pass->results[i].index].index && plan_on_device(plan_get(plan, pass->results[i])))
                return sources[pass->results[i].index];
    return (plan_ref){0};
}

static void check_growth(const ir_plan *plan) {
    plan_ref source = find_harmful_growth(plan);
    if (!source.index)
        return;
    diag_warning(plan->ws, plan_get(plan, source)->span, "unbounded-time",
                 "this grows without bound and reaches the pixels, so the picture will break up as time passes");
    diag_hint(plan->ws, "time may be added to the argument of a sine, `fract` or noise; to multiply it by something "
                        "that differs by pixel or loop step, or to zoom by it, wrap it first, as in `vis.time %% 60`");
}

static void check_hashes(const ir_plan *plan) {
    VEC_EACH (value, plan->values) {
        const plan_value *product = plan_get(plan, value->args[0]);
        if (value->op != IR_FRACT || !plan_on_device(value) || product->op != IR_MUL)
            continue;
        ir_op wave = plan_get(plan, product->args[0])->op;
        if ((wave == IR_SIN || wave == IR_COS) && fabs(plan_get(plan, product->args[1])->constant) >= HASH_FACTOR) {
            diag_warning(plan->ws, value->span, "unstable-hash",
                         "this hash is made of a sine's rounding error, so every device draws it differently");
            diag_hint(plan->ws, "`vis.random p` gives each cell the same value everywhere");
        }
    }
}

void cautions_report(const ir_plan *plan) {
    check_growth(plan);
    check_hashes(plan);
}
