// Field graph to plan: the stages in order, then what each value really varies with, and which planes share storage.
#include "compiler/plan/planner.h"

#include "ir/base/limits.h"

#include <assert.h>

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
static void place_loops(ir_plan *plan) {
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

static bool can_share(const ir_plan *plan, const plan_plane *a, const plan_plane *b) {
    const plan_grid *first = &plan->grids.items[a->grid], *second = &plan->grids.items[b->grid];
    return a->frames == 1 && b->frames == 1 && !b->media && a->format == b->format && a->channels == b->channels &&
           first->flat == second->flat && plan_same(first->most_width, second->most_width) &&
           plan_same(first->most_height, second->most_height);
}

static uint32_t *find_last_reads(const ir_plan *plan) {
    uint32_t *last = ARENA_NEW(&plan->ws->memory, uint32_t, plan->planes.count);
    for (uint32_t i = 0; i < plan->passes.count; i++) {
        const plan_pass *pass = &plan->passes.items[i];
        last[pass->plane] = i;
        uint32_t sources[2];
        for (uint32_t k = plan_pass_sources(pass, sources); k--;)
            last[sources[k]] = i;
        VEC_EACH (step, pass->steps) {
            const plan_value *value = plan_get(plan, plan_step_value(step));
            if (ir_op_reads_plane(value->op))
                last[plan->reads.items[value->index].plane] = i;
        }
        // What a repeated group reads of the passes before it must last for all its rounds.
        uint32_t start = pass->rounds.index ? plan_group_start(plan, i) : 0;
        for (uint32_t earlier = 0; earlier < start; earlier++)
            if (last[plan->passes.items[earlier].plane] >= start)
                last[plan->passes.items[earlier].plane] = i;
    }
    return last;
}

// A pass draws into storage that no later pass will read again, if there is some of the right shape.
static void pool_planes(ir_plan *plan) {
    uint32_t *busy_until = find_last_reads(plan);
    for (uint32_t i = 0; i < plan->planes.count; i++)
        plan->planes.items[i].storage = i;
    for (uint32_t i = 0; i + 1 < plan->passes.count; i++) {
        uint32_t target = plan->passes.items[i].plane;
        plan_plane *plane = &plan->planes.items[target];
        for (uint32_t other = 0; other < target && plane->storage == target; other++) {
            if (plan->planes.items[other].storage == other && busy_until[other] < i &&
                can_share(plan, plane, &plan->planes.items[other])) {
                plane->storage = other;
                busy_until[other] = busy_until[target];
            }
        }
    }
}

const ir_plan *compile_plan(const ir_graph *graph, compile_target target) {
    const ir_plan *fused = fuse_graph(graph, target);
    if (!fused)
        return NULL;
    builder improved = refine_plan(fused, improve_value, &(periods){0});
    builder b = refine_plan(improved.plan, NULL, NULL); // Drops what the improvements left unread.
    ir_plan *plan = b.plan;
    if (plan->passes.count > LIMIT_PASSES)
        diag_limit(plan->ws, plan->passes.items[LIMIT_PASSES].span, "a program may have %d passes, and this needs %u",
                   LIMIT_PASSES, plan->passes.count);
    if (target != COMPILE_FOR_LIVE_GPU) // It knows too little of its numbers to judge them.
        cautions_report(plan);
    place_loops(plan);
    gates_find(plan);
    schedule_plan(&b);
    pool_planes(plan);
    assert(!plan_verify(plan));
    return plan;
}
