// Checks the rules of ir/plan.h, so that no back end has to.
#include "ir/plan.h"

#include "ir/base/limits.h"
#include "ir/verify.h"

static bool exists(const ir_plan *plan, plan_ref ref) { return ref.index && ref.index < plan->values.count; }

// Tick code works it out, outside every loop.
static bool is_tick(const ir_plan *plan, plan_ref ref) {
    return exists(plan, ref) && !plan_on_device(plan_get(plan, ref)) && !plan_get(plan, ref)->loop;
}

static bool is_guard(const ir_plan *plan, plan_ref ref) {
    return !ref.index || (is_tick(plan, ref) && plan_get(plan, ref)->is_bool);
}

// Both are a loop's number plus 1, or 0 for none. A loop encloses itself.
static bool encloses(const ir_plan *plan, uint32_t outer, uint32_t inner) {
    for (uint32_t depth = 0; inner && inner != outer && depth < plan->loops.count; depth++)
        inner = plan->loops.items[inner - 1].parent;
    return inner == outer;
}

static const char *check_loop(const ir_plan *plan, const plan_loop *loop) {
    REQUIRE(loop->parent <= plan->loops.count, "has no such parent");
    REQUIRE(loop->limit <= LIMIT_ITERATIONS, "has too many steps");
    REQUIRE(is_tick(plan, loop->count), "has a count that tick code does not work out");
    REQUIRE(!loop->until.index || (exists(plan, loop->until) && plan_get(plan, loop->until)->is_bool),
            "has an end that is no Bool");
    VEC_EACH (carry, loop->carries) {
        REQUIRE(exists(plan, carry->var) && exists(plan, carry->init) && exists(plan, carry->next) &&
                    carry->result.index < plan->values.count,
                "has a carry that is not whole");
        REQUIRE(plan_get(plan, carry->var)->op == IR_LOOP_VAR, "has a carry whose variable is none");
    }
    return NULL;
}

static const char *check_read(const ir_plan *plan, const plan_value *value) {
    REQUIRE(value->index < plan->reads.count, "names no read");
    const plan_read *read = &plan->reads.items[value->index];
    REQUIRE(read->plane < plan->planes.count && read->edge <= IR_EDGE_RUN_ON, "reads no such plane or edge");
    REQUIRE(read->edge != IR_EDGE_RUN_ON || (value->op == IR_LOAD && plan->loads_runs), "cannot run on from its row");
    const plan_plane *plane = &plan->planes.items[read->plane];
    REQUIRE(read->age < plane->frames, "reads a frame that its plane does not keep");
    REQUIRE(value->part < 4 && plane->channels >> value->part & 1, "reads a channel that is not stored");
    return plan_on_device(value) ? NULL : "reads a plane in tick code";
}

static const char *check_index(const ir_plan *plan, const plan_value *value) {
    switch (value->op) {
    case IR_ANY_MATHS_OP: return value->part < (value->op == IR_NOISE ? 4U : 1U) ? NULL : "has no such part";
    case IR_CONST: return value->varies ? "is a constant that varies" : NULL;
    case IR_LITERAL: return value->varies == PLAN_BY_SIZE ? NULL : "is a literal that does not vary as a size does";
    case IR_CLOCK: return value->index < IR_CLOCK_COUNT ? NULL : "names no clock";
    case IR_INPUT: return value->index < plan->graph->input_slots ? NULL : "names no input slot";
    case IR_STATE:
        REQUIRE(value->index < plan->states.count, "names no state");
        REQUIRE(!plan_on_device(value) && is_tick(plan, plan->states.items[value->index].next),
                "has a state that tick code does not work out");
        return NULL;
    case IR_ARGUMENT: return value->index < LIMIT_EXTERN_ARGUMENTS ? NULL : "is past the last that a call may have";
    case IR_CALL:
        REQUIRE(value->index < plan->graph->externs.count, "names no extern");
        return plan_on_device(value) ? "calls the host from a pass" : NULL;
    case IR_X:
    case IR_Y:
    case IR_COLUMN:
    case IR_ROW: return value->index < plan->grids.count ? NULL : "names no grid";
    case IR_SLICE: return NULL;
    case IR_LOOKUP:
        REQUIRE(value->index < plan->tables.count, "names no table");
        return value->part < plan->tables.items[value->index].channels ? NULL : "has no such part";
    case IR_SAMPLE:
    case IR_LOAD: return check_read(plan, value);
    case IR_LOOP_INDEX:
    case IR_LOOP_VAR:
    case IR_LOOP:
        REQUIRE(value->index < plan->loops.count, "names no loop");
        REQUIRE(value->op == IR_LOOP_INDEX || value->part < plan->loops.items[value->index].carries.count,
                "names no carry");
        return NULL;
    case IR_MARK:
    case IR_ANY_GRAPH_OP: break;
    }
    return "is an op that fusion removes";
}

static const char *check_value(const ir_plan *plan, uint32_t position) {
    const plan_value *value = &plan->values.items[position];
    REQUIRE((unsigned)value->op < IR_OP_COUNT, "has no such op");
    REQUIRE(value->loop <= plan->loops.count, "is in no such loop");
    const ir_op_info *info = ir_op_describe(value->op);
    uint32_t arity = info->arity;
    arity += (ir_op_reads_plane(value->op) || value->op == IR_RANDOM) && value->args[arity].index;
    for (uint32_t i = 0; i < COUNT_OF(value->args); i++) {
        REQUIRE((value->args[i].index != 0) == (i < arity), "has the wrong number of operands");
        REQUIRE(value->args[i].index < position, "comes before one of its operands");
        if (i >= arity)
            continue;
        const plan_value *operand = plan_get(plan, value->args[i]);
        REQUIRE(!(operand->varies & ~value->varies), "varies less than one of its operands");
        REQUIRE(encloses(plan, operand->loop, value->loop), "is outside a loop that one of its operands is in");
        bool wants_bool = info->rule == IR_RULE_LOGIC || (info->rule == IR_RULE_CHOOSE && (i == 0 || value->is_bool));
        REQUIRE(value->op == IR_STATE || operand->is_bool == wants_bool, "has an operand of the wrong type");
    }
    if (info->rule != IR_RULE_OWN && info->rule != IR_RULE_CHOOSE)
        REQUIRE(value->is_bool == (info->rule == IR_RULE_COMPARE || info->rule == IR_RULE_LOGIC), "has the wrong type");
    REQUIRE(value->range.low <= value->range.high, "has an empty range");
    return check_index(plan, value);
}

static const char *check_table(const ir_plan *plan, const plan_table *table) {
    REQUIRE(table->length && (table->is_packed || table->entries.count == table->length * table->channels),
            "has the wrong length");
    VEC_EACH (entry, table->entries) {
        REQUIRE(is_tick(plan, *entry), "has an entry that tick code does not work out");
        REQUIRE(!table->constant || plan_get(plan, *entry)->op == IR_CONST, "is not constant");
    }
    return NULL;
}

static const char *check_grid(const ir_plan *plan, const plan_grid *grid) {
    const plan_ref measures[] = {grid->width,   grid->height,     grid->pitch_x,
                                 grid->pitch_y, grid->most_width, grid->most_height};
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        REQUIRE(is_tick(plan, measures[i]), "has a measure that tick code does not work out");
    REQUIRE(!((plan_get(plan, grid->most_width)->varies | plan_get(plan, grid->most_height)->varies) & PLAN_BY_TIME),
            "has a most size that changes with time");
    return NULL;
}

static const char *check_plane(const ir_plan *plan, uint32_t position) {
    const plan_plane *plane = &plan->planes.items[position];
    REQUIRE(plane->grid < plan->grids.count, "names no grid");
    REQUIRE(plane->format <= IR_FORMAT_DISPLAY && plane->channels < 16 && plane->frames, "has no such layout");
    REQUIRE(plane->storage <= position, "borrows from a later plane");
    const plan_plane *owner = &plan->planes.items[plane->storage];
    REQUIRE(owner->storage == plane->storage && owner->format == plane->format && owner->channels == plane->channels,
            "shares storage with a plane that is not like it");
    REQUIRE(owner == plane || !(owner->media || plane->media), "shares the storage of media");
    REQUIRE(owner == plane || (owner->frames == 1 && plane->frames == 1), "shares a memory's storage");
    return NULL;
}

// What is known part of the way through the passes.
typedef struct {
    const ir_plan *plan;
    uint32_t pass;      // Plus 1.
    uint32_t *ready_in; // For each value, the last pass that worked it out or listed it as a uniform.
    uint32_t *holder;   // For each plane that owns storage, the plane last drawn there, plus 1.
    uint32_t loop;      // The innermost open one, plus 1.
} progress;

static bool is_ready(const progress *at, plan_ref ref) {
    if (!exists(at->plan, ref))
        return false;
    const plan_value *value = plan_get(at->plan, ref);
    if (value->op == IR_LOOP_INDEX || value->op == IR_LOOP_VAR)
        return encloses(at->plan, value->index + 1, at->loop);
    return value->op == IR_CONST || (at->ready_in[ref.index] == at->pass && encloses(at->plan, value->loop, at->loop));
}

static bool is_drawn(const progress *at, uint32_t plane) {
    return at->plan->planes.items[plane].media || at->holder[at->plan->planes.items[plane].storage] == plane + 1;
}

static const char *check_value_step(progress *at, const plan_step *step) {
    const plan_value *first = NULL;
    for (size_t part = 0; part < COUNT_OF(step->values); part++) {
        if (!step->values[part].index)
            continue;
        REQUIRE(exists(at->plan, step->values[part]), "has a step with no such value");
        const plan_value *value = plan_get(at->plan, step->values[part]);
        first = first ? first : value;
        REQUIRE(value->op == first->op && value->index == first->index, "has a step of unlike values");
        REQUIRE(encloses(at->plan, value->loop, at->loop), "works out a value outside its loop");
        for (uint32_t i = 0; i < ir_op_describe(value->op)->arity; i++)
            REQUIRE(is_ready(at, value->args[i]), "uses a value before it is worked out");
        at->ready_in[step->values[part].index] = at->pass;
    }
    REQUIRE(first, "has a step with no such value");
    if (ir_op_reads_plane(first->op)) {
        const plan_read *read = &at->plan->reads.items[first->index];
        REQUIRE(read->age || is_drawn(at, read->plane), "reads a plane that is not drawn yet, or is drawn over");
    }
    return NULL;
}

static const char *check_step(progress *at, const plan_step *step) {
    REQUIRE(is_guard(at->plan, step->guard), "has a guard that is no Bool of the tick code");
    if (step->kind == PLAN_STEP_VALUE)
        return check_value_step(at, step);
    REQUIRE(step->loop < at->plan->loops.count, "has a step of no such loop");
    const plan_loop *loop = &at->plan->loops.items[step->loop];
    REQUIRE(at->loop == (step->kind == PLAN_STEP_LOOP ? loop->parent : step->loop + 1), "has loops that do not nest");
    if (step->kind == PLAN_STEP_UNTIL || step->kind == PLAN_STEP_GATE)
        return is_ready(at, step->kind == PLAN_STEP_GATE ? loop->gate : loop->until)
                   ? NULL
                   : "uses a value before it is worked out";
    REQUIRE(is_ready(at, loop->count), "uses a value before it is worked out");
    VEC_EACH (carry, loop->carries) {
        REQUIRE(is_ready(at, step->kind == PLAN_STEP_LOOP ? carry->init : carry->next),
                "uses a value before it is worked out");
        if (step->kind == PLAN_STEP_NEXT)
            at->ready_in[carry->result.index] = at->pass;
    }
    at->loop = step->kind == PLAN_STEP_LOOP ? step->loop + 1 : loop->parent;
    return NULL;
}

static const char *check_map(progress *at, const plan_pass *pass, const plan_plane *target) {
    VEC_EACH (uniform, pass->uniforms) {
        REQUIRE(is_tick(at->plan, *uniform), "has a uniform that tick code does not work out");
        at->ready_in[uniform->index] = at->pass;
    }
    VEC_EACH (step, pass->steps) {
        const char *complaint = check_step(at, step);
        REQUIRE(!complaint, complaint);
    }
    REQUIRE(!at->loop, "has loops that do not nest");
    for (uint32_t channel = 0; channel < COUNT_OF(pass->results); channel++)
        REQUIRE(!(target->channels >> channel & 1) || is_ready(at, pass->results[channel]), "leaves a channel out");
    return NULL;
}

static const char *check_pass(progress *at, uint32_t position) {
    const ir_plan *plan = at->plan;
    const plan_pass *pass = &plan->passes.items[position];
    REQUIRE(pass->plane < plan->planes.count && pass->age < plan->planes.items[pass->plane].frames, "has no target");
    REQUIRE(is_guard(plan, pass->guard), "has a guard that is no Bool of the tick code");
    const plan_plane *target = &plan->planes.items[pass->plane];
    REQUIRE(target->format != IR_FORMAT_DISPLAY || position + 1 == plan->passes.count, "draws the output too soon");
    at->pass = position + 1;
    at->holder[target->storage] = 0; // So a pass cannot read what it draws over.
    if (pass->kind == PLAN_PASS_MAP) {
        const char *complaint = check_map(at, pass, target);
        REQUIRE(!complaint, complaint);
    }
    uint32_t sources[2];
    for (uint32_t i = plan_pass_sources(pass, sources); i--;)
        REQUIRE(sources[i] < plan->planes.count && is_drawn(at, sources[i]),
                "reads a plane that is not drawn yet, or is drawn over");
    REQUIRE(!pass->rounds.index || (is_tick(plan, pass->rounds) && plan_group_start(plan, position)),
            "repeats with no count or no start");
    if (!pass->age)
        at->holder[target->storage] = pass->plane + 1;
    return NULL;
}

// Checks every item of one of the plan's arrays, from `first` on, with `i` as its position.
#define CHECK_EACH(noun, first, array, check)                                     \
    for (uint32_t i = first; i < (array).count; i++) {                            \
        const char *complaint = check;                                            \
        REQUIRE(!complaint, text_format(memory, "%s %u %s", noun, i, complaint)); \
    }

const char *plan_verify(const ir_plan *plan) {
    arena *memory = &plan->ws->memory;
    CHECK_EACH("loop", 0, plan->loops, check_loop(plan, &plan->loops.items[i]))
    CHECK_EACH("value", 1, plan->values, check_value(plan, i))
    CHECK_EACH("table", 0, plan->tables, check_table(plan, &plan->tables.items[i]))
    CHECK_EACH("grid", 0, plan->grids, check_grid(plan, &plan->grids.items[i]))
    CHECK_EACH("plane", 0, plan->planes, check_plane(plan, i))
    progress at = {.plan = plan,
                   .ready_in = ARENA_NEW(memory, uint32_t, plan->values.count),
                   .holder = ARENA_NEW(memory, uint32_t, plan->planes.count)};
    CHECK_EACH("pass", 0, plan->passes, check_pass(&at, i))
    return plan->passes.count ? NULL : "the plan has no pass";
}
