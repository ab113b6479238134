// Chooses which planes share storage. Needs the passes' steps.
#include "compiler/plan/planner.h"

static bool can_share(const ir_plan *plan, const plan_plane *a, const plan_plane *b) {
    const plan_grid *first = &plan->grids.items[a->grid], *second = &plan->grids.items[b->grid];
    return a->frames == 1 && b->frames == 1 && !b->media && a->format == b->format && a->channels == b->channels &&
           first->slices == second->slices && plan_same(first->most_width, second->most_width) &&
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
void pool_planes(ir_plan *plan) {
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
