// Finds what each loop, and so each value, really varies with.
#include "compiler/plan/planner.h"

static bool widen(uint8_t *varies, uint8_t more) {
    bool wider = more & ~*varies;
    *varies |= more;
    return wider;
}

// A carry that nothing reads after its loop varies only with what it reads itself, so a running total of weights is
// kept once for a span and not for each pixel.
static bool widen_loop(ir_plan *plan, plan_loop *loop) {
    uint8_t steering = plan_get(plan, loop->count)->varies | plan_get(plan, loop->until)->varies;
    bool changed = widen(&loop->varies, steering);
    VEC_EACH (carry, loop->carries) {
        uint8_t own = steering | plan_get(plan, carry->init)->varies | plan_get(plan, carry->next)->varies;
        changed |= widen(&loop->varies, own);
        changed |= widen(&plan->values.items[carry->var.index].varies, carry->result.index ? loop->varies : own);
    }
    return changed;
}

// Until now a device loop has been taken to vary with everything. Starts it from nothing, and adds what it reads.
void loops_place(ir_plan *plan) {
    VEC_EACH (loop, plan->loops) {
        if (loop->varies & PLAN_BY_DEVICE)
            loop->varies = PLAN_BY_DEVICE;
        VEC_EACH (carry, loop->carries)
            plan->values.items[carry->var.index].varies = loop->varies;
    }
    for (bool changed = plan->loops.count; changed;) {
        changed = false;
        VEC_EACH (value, plan->values)
            if (value->op != IR_LOOP_VAR)
                value->varies = build_varies(plan, value);
        VEC_EACH (loop, plan->loops)
            changed |= widen_loop(plan, loop);
    }
}
