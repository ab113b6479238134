#include "tests/ir/small_plan.h"

#include "tests/graphs/graphs.h"

#define ADD(plan, array, ...) VEC_PUSH(the_arena(), (plan)->array, __VA_ARGS__)
#define VALUE(...) ((plan_ref){ADD(p->plan, values, (plan_value){__VA_ARGS__})})

enum {
    BY_TICK = PLAN_BY_TIME,
    BY_COLUMN = PLAN_BY_DEVICE | PLAN_BY_COLUMN | PLAN_BY_SIZE,
    BY_PIXEL = BY_COLUMN | PLAN_BY_ROW | PLAN_BY_TIME,
};

static void add_values(small_plan *p) {
    VALUE(.op = IR_CONST);
    p->one = VALUE(.op = IR_CONST, .constant = 1);
    p->width = VALUE(.op = IR_CLOCK, .index = IR_CLOCK_WIDTH, .varies = PLAN_BY_SIZE);
    p->height = VALUE(.op = IR_ADD, .args = {p->width, p->one}, .varies = PLAN_BY_SIZE);
    p->time = VALUE(.op = IR_CLOCK, .index = IR_CLOCK_TIME, .varies = BY_TICK);
    p->knob = VALUE(.op = IR_INPUT, .varies = BY_TICK);
    p->state = VALUE(.op = IR_STATE, .args = {p->one}, .varies = BY_TICK);
    plan_ref wave = VALUE(.op = IR_SIN, .args = {p->time}, .varies = BY_TICK);
    p->radius = VALUE(.op = IR_MUL, .args = {wave, p->knob}, .varies = BY_TICK, .name = "radius");
    p->flag = VALUE(.op = IR_LESS, .args = {p->state, p->one}, .is_bool = true, .varies = BY_TICK);
    p->x = VALUE(.op = IR_X, .varies = BY_COLUMN);
    p->var = VALUE(.op = IR_LOOP_VAR, .varies = BY_PIXEL, .loop = 1);
    p->done = VALUE(.op = IR_LESS, .args = {p->one, p->var}, .is_bool = true, .varies = BY_PIXEL, .loop = 1);
    p->sum = VALUE(.op = IR_ADD, .args = {p->var, p->radius}, .varies = BY_PIXEL, .loop = 1);
    p->result = VALUE(.op = IR_LOOP, .varies = BY_PIXEL);
    p->old = VALUE(.op = IR_SAMPLE, .args = {p->result, p->one}, .varies = BY_PIXEL);
    p->shade = VALUE(.op = IR_LOOKUP, .args = {p->old}, .varies = BY_PIXEL, .name = "shade");
    p->peak = VALUE(.op = IR_LOAD, .index = 1, .args = {p->one, p->one}, .varies = PLAN_BY_DEVICE | PLAN_BY_TIME);
}

static void add_planes(const small_plan *p) {
    ADD(p->plan, grids, (plan_grid){p->width, p->height, p->one, p->one, p->width, p->height, false});
    ADD(p->plan, grids, (plan_grid){p->one, p->one, p->one, p->one, p->one, p->one, true});
    plan_plane level = {.name = "level", .format = IR_FORMAT_WIDE, .channels = 1, .frames = 2, .identity = "level/0"};
    plan_plane peak = {.name = "peak", .grid = 1, .channels = 1, .frames = 1, .storage = PLANE_PEAK}, spare = peak;
    plan_plane screen = {.name = "screen", .format = IR_FORMAT_DISPLAY, .channels = 7, .frames = 1};
    spare.name = "spare";
    screen.storage = PLANE_SCREEN;
    ADD(p->plan, planes, level);
    ADD(p->plan, planes, peak);
    ADD(p->plan, planes, spare);
    ADD(p->plan, planes, screen);
    ADD(p->plan, reads, (plan_read){PLANE_LEVEL, 1, IR_EDGE_MIRROR});
    ADD(p->plan, reads, (plan_read){PLANE_PEAK, 0, IR_EDGE_CLAMP});
}

static void add_passes(const small_plan *p) {
    const plan_step steps[] = {
        [STEP_X] = {.values = {p->x}},       [STEP_LOOP] = {.kind = PLAN_STEP_LOOP},
        [STEP_DONE] = {.values = {p->done}}, [STEP_UNTIL] = {.kind = PLAN_STEP_UNTIL},
        [STEP_SUM] = {.values = {p->sum}},   [STEP_NEXT] = {.kind = PLAN_STEP_NEXT},
        [STEP_OLD] = {.values = {p->old}},   [STEP_SHADE] = {.values = {p->shade}},
    };
    plan_pass level = {.name = "level", .plane = PLANE_LEVEL, .guard = p->flag, .results = {p->shade}};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        ADD(&level, steps, steps[i]);
    ADD(&level, uniforms, p->radius);
    plan_pass screen = {.name = "screen", .plane = PLANE_SCREEN, .results = {p->peak, p->one, p->one}};
    ADD(&screen, steps, (plan_step){.values = {p->peak}});
    ADD(p->plan, passes, level);
    ADD(p->plan, passes,
        (plan_pass){.kind = PLAN_PASS_REDUCE, .name = "peak", .plane = PLANE_PEAK, .reduction = IR_REDUCE_MAX});
    ADD(p->plan, passes, screen);
}

small_plan small_plan_build(void) {
    graph_begin();
    control(0, 0, 1);
    small_plan p = {.plan = ARENA_NEW(the_arena(), ir_plan, 1)};
    *p.plan = (ir_plan){.ws = the_graph()->ws, .graph = the_graph()};
    add_values(&p);
    plan_loop loop = {.limit = 1, .varies = BY_PIXEL, .count = p.one, .until = p.done};
    ADD(&loop, carries, (plan_carry){p.var, p.x, p.sum, p.result});
    ADD(p.plan, loops, loop);
    plan_table table = {.length = 1, .channels = 1, .constant = true};
    ADD(&table, entries, p.one);
    ADD(p.plan, tables, table);
    ADD(p.plan, states, (plan_state){"last", p.time, NULL});
    add_planes(&p);
    add_passes(&p);
    return p;
}
