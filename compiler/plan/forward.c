// Where a pass only copies a plane, makes the readers of the copy read that plane instead.
// Needs a plan without dead channels. Leaves the unread copy for refine.c to remove.
#include "compiler/plan/planner.h"

// On a side of one pixel, refining has put 0 in place of the column or the row.
static bool is_own_place(const ir_plan *plan, plan_ref place, ir_op axis, plan_ref side) {
    return plan_get(plan, place)->op == axis || (plan_is_number(plan, place, 0) && plan_is_number(plan, side, 1));
}

// The read of which `result` is the pixel's own texel in that channel, or NULL.
static const plan_read *own_texel_of(const ir_plan *plan, const plan_grid *grid, plan_ref result, uint32_t channel) {
    const plan_value *value = plan_get(plan, result);
    const bool is_own = value->op == IR_LOAD && value->part == channel && !value->args[2].index &&
                        is_own_place(plan, value->args[0], IR_COLUMN, grid->width) &&
                        is_own_place(plan, value->args[1], IR_ROW, grid->height);
    return is_own ? &plan->reads.items[value->index] : NULL;
}

// The plane whose newest frame a pass copies exactly, plus 1; or 0.
static uint32_t copied_plane(const ir_plan *plan, const plan_pass *pass) {
    const plan_plane *copy = &plan->planes.items[pass->plane];
    uint32_t source = 0;
    for (uint32_t i = 0; i < COUNT_OF(pass->results); i++) {
        if (!pass->results[i].index)
            continue;
        const plan_read *read = own_texel_of(plan, &plan->grids.items[copy->grid], pass->results[i], i);
        if (!read || read->age || read->edge == IR_EDGE_RUN_ON || (source && source != read->plane + 1))
            return 0;
        source = read->plane + 1;
    }
    const plan_plane *original = source ? &plan->planes.items[source - 1] : NULL;
    return original && copy->frames == 1 && original->grid == copy->grid && original->format == copy->format &&
                   original->colour == copy->colour
               ? source
               : 0;
}

void forward_copies(ir_plan *plan) {
    VEC_EACH (pass, plan->passes) {
        const uint32_t source = pass->kind == PLAN_PASS_MAP ? copied_plane(plan, pass) : 0;
        VEC_EACH (read, plan->reads)
            if (source && read->plane == pass->plane)
                read->plane = source - 1;
    }
}
