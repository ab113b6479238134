// Field graph to plan: the stages in order.
#include "compiler/plan/planner.h"

#include "ir/base/limits.h"

#include <assert.h>

const ir_plan *compile_plan(const ir_graph *graph, compile_target target) {
    const ir_plan *fused = fuse_graph(graph, target);
    if (!fused)
        return NULL;
    builder improved = refine_plan(fused, &(periods){0}, NULL);
    forward_copies(improved.plan);
    reuse_stored(&improved);
    unseen_drop_stills(improved.plan, target);
    builder b = refine_plan(improved.plan, NULL, NULL); // Drops what the improvements left unread.
    ir_plan *plan = b.plan;
    if (plan->passes.count > LIMIT_PASSES)
        diag_limit(plan->ws, plan->passes.items[LIMIT_PASSES].span, "a program may have %d passes, and this needs %u",
                   LIMIT_PASSES, plan->passes.count);
    if (target != COMPILE_FOR_LIVE_GPU) // It knows too little of its numbers to judge them.
        cautions_report(plan);
    edges *found = target == COMPILE_FOR_VM ? NULL : edges_find(plan);
    if (found) {
        b = refine_plan(plan, NULL, found);
        plan = b.plan;
    }
    loops_place(plan);
    loops_find_settling(plan, target);
    diagonals_mark(plan);
    gates_find(plan);
    schedule_plan(&b);
    pool_planes(plan);
    assert(!plan_verify(plan));
    return plan;
}
