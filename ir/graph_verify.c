// Checks the rules of ir/graph.h and docs/ops.md, so that nothing which reads a graph has to.
#include "ir/graph.h"

#include "ir/base/limits.h"
#include "ir/verify.h"

static bool exists(const ir_graph *graph, ir_ref ref) { return ref.index && ref.index < graph->nodes.count; }

static bool is_value(const ir_graph *graph, ir_ref ref) {
    return exists(graph, ref) && !ir_is_plane(ir_get(graph, ref));
}

static bool has_type(const ir_graph *graph, ir_ref ref, ir_type type) {
    return is_value(graph, ref) && ir_get(graph, ref)->type == type;
}

// A Float spreads over a vector or colour.
static bool fits(const ir_graph *graph, ir_ref ref, ir_type type) {
    return has_type(graph, ref, type) || (type != IR_BOOL && has_type(graph, ref, IR_FLOAT));
}

static bool holds_plane(const ir_graph *graph, ir_ref ref, ir_type type) {
    return ir_is_plane(ir_get(graph, ref)) && ir_get(graph, ref)->type == type;
}

// It is outside every loop, and depends on no more than `allowed`.
static bool only_on(const ir_graph *graph, ir_ref ref, unsigned allowed) {
    return !ir_get(graph, ref)->binders && !(ir_get(graph, ref)->depends & ~allowed);
}

static bool is_tick(const ir_graph *graph, ir_ref ref) { return only_on(graph, ref, IR_ON_SIZE | IR_ON_TIME); }

static bool is_picture(const ir_graph *graph, ir_ref ref) { return only_on(graph, ref, ~(unsigned)IR_ON_AUDIO); }

static const char *check_operands(const ir_graph *graph, const ir_node *node, uint32_t position) {
    uint32_t arity = node->op == IR_PACK ? ir_type_width(node->type) : ir_op_describe(node->op)->arity;
    arity += (ir_op_reads_plane(node->op) || node->op == IR_WARP) && node->args[arity].index;
    for (uint32_t i = 0; i < COUNT_OF(node->args); i++) {
        REQUIRE((node->args[i].index != 0) == (i < arity), "has the wrong number of operands");
        REQUIRE(node->args[i].index < position, "comes before one of its operands");
    }
    for (uint32_t i = 0; i < arity; i++) {
        const ir_node *operand = ir_get(graph, node->args[i]);
        REQUIRE(!(node->depends & IR_ON_AUDIO) || !(operand->depends & IR_ON_PIXEL), "mixes sound with pixels");
    }
    return NULL;
}

static const char *check_rule(const ir_graph *graph, const ir_node *node) {
    const ir_op_info *info = ir_op_describe(node->op);
    ir_type result = node->type, operands = node->type;
    switch (info->rule) {
    case IR_RULE_SAME: REQUIRE(node->type != IR_BOOL, "does arithmetic on Bools"); break;
    case IR_RULE_COMPARE: result = IR_BOOL, operands = IR_FLOAT; break;
    case IR_RULE_LOGIC: result = operands = IR_BOOL; break;
    case IR_RULE_LATTICE: result = operands = IR_FLOAT; break;
    case IR_RULE_CHOOSE:
    case IR_RULE_OWN: break;
    }
    REQUIRE(node->type == result, "has the wrong type");
    for (uint32_t i = 0; i < info->arity; i++)
        REQUIRE(fits(graph, node->args[i], info->rule == IR_RULE_CHOOSE && i == 0 ? IR_BOOL : operands),
                "has an operand of the wrong type");
    return NULL;
}

static const char *check_shape(const ir_graph *graph, const ir_node *node) {
    const ir_shape shape = ir_shape_of(graph, node);
    const ir_ref measures[] = {shape.size, shape.pitch, shape.most};
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        REQUIRE(has_type(graph, measures[i], IR_VEC2), "has an operand of the wrong type");
        REQUIRE(is_tick(graph, measures[i]), "has a shape that tick code cannot work out");
    }
    REQUIRE(only_on(graph, shape.most, IR_ON_SIZE), "has a most size that changes with time");
    return NULL;
}

static const char *check_store(const ir_graph *graph, const ir_node *node) {
    REQUIRE(node->part <= IR_FORMAT_DISPLAY, "has no such format");
    REQUIRE(node->index <= graph->memories.count, "names no memory");
    REQUIRE(fits(graph, node->args[0], node->type), "has an operand of the wrong type");
    REQUIRE(is_picture(graph, node->args[0]), "stores sound, or a variable of a loop around it");
    return check_shape(graph, node);
}

static const char *check_lookup(const ir_graph *graph, const ir_node *node, uint32_t position) {
    REQUIRE(node->index < graph->tables.count, "names no table");
    REQUIRE(has_type(graph, node->args[0], IR_FLOAT), "has an operand of the wrong type");
    const ir_refs *entries = &graph->tables.items[node->index].entries;
    REQUIRE(entries->count && entries->count <= LIMIT_TABLE_ENTRIES, "has a table that is empty or too long");
    REQUIRE(graph->tables.items[node->index].packed_length <= LIMIT_PACKED_ENTRIES, "has a table that is too long");
    VEC_EACH (entry, *entries) {
        REQUIRE(entry->index < position, "comes before an entry of its table");
        REQUIRE(has_type(graph, *entry, node->type), "has an entry of the wrong type");
        REQUIRE(only_on(graph, *entry, IR_ON_SIZE | IR_ON_TIME | IR_ON_REDUCED), "has an entry that is no tick value");
    }
    return NULL;
}

static const char *check_loop(const ir_graph *graph, const ir_loop *loop, uint32_t position) {
    REQUIRE(loop->limit <= LIMIT_ITERATIONS, "has too many steps");
    REQUIRE(loop->count.index < position && loop->until.index < position, "comes before its count or its end");
    REQUIRE(has_type(graph, loop->count, IR_FLOAT) && is_tick(graph, loop->count), "has a count that is no tick Float");
    REQUIRE(!loop->until.index || has_type(graph, loop->until, IR_BOOL), "has an end that is no Bool");
    VEC_EACH (carry, loop->carries) {
        REQUIRE(carry->init.index < position && carry->next.index < position, "comes before one of its carries");
        REQUIRE(exists(graph, carry->var), "has a carry with no variable");
        ir_type type = ir_get(graph, carry->var)->type;
        REQUIRE(fits(graph, carry->init, type) && fits(graph, carry->next, type), "has a carry that changes type");
        REQUIRE(ir_get(graph, carry->init)->binders >> loop->depth == 0, "starts from its own variable");
    }
    return NULL;
}

static const char *check_loop_node(const ir_graph *graph, const ir_node *node, uint32_t position) {
    REQUIRE(node->index < graph->loops.count, "names no loop");
    const ir_loop *loop = &graph->loops.items[node->index];
    REQUIRE(loop->depth < LIMIT_LOOP_DEPTH, "is nested too deeply");
    if (node->op == IR_LOOP_INDEX)
        return node->type == IR_FLOAT ? NULL : "has the wrong type";
    REQUIRE(node->part < loop->carries.count, "names no carry");
    REQUIRE(has_type(graph, loop->carries.items[node->part].var, node->type), "has the wrong type");
    if (node->op == IR_LOOP_VAR)
        return NULL;
    REQUIRE(node->binders >> loop->depth == 0, "reads a variable of a loop that is not around it");
    return check_loop(graph, loop, position);
}

static const char *check_state(const ir_graph *graph, const ir_node *node) {
    REQUIRE(node->index < graph->states.count, "names no state");
    ir_ref next = graph->states.items[node->index].next;
    REQUIRE(fits(graph, node->args[0], node->type) && fits(graph, next, node->type), "has a state that changes type");
    REQUIRE(is_tick(graph, node->args[0]) && is_tick(graph, next), "has a state that tick code cannot work out");
    return NULL;
}

static const char *check_history(const ir_graph *graph, const ir_node *node) {
    REQUIRE(node->index < graph->memories.count, "names no memory");
    const ir_memory *memory = &graph->memories.items[node->index];
    REQUIRE(exists(graph, memory->store) && ir_get(graph, memory->store)->op == IR_STORE &&
                ir_get(graph, memory->store)->index == node->index + 1,
            "has a memory with no store of its own");
    REQUIRE(ir_get(graph, memory->store)->type == node->type, "has the wrong type");
    REQUIRE(memory->age && memory->age <= LIMIT_DELAY_TICKS, "has an age out of range");
    REQUIRE(!memory->init.index || (fits(graph, memory->init, node->type) && is_picture(graph, memory->init)),
            "has a first history that cannot be stored");
    REQUIRE(is_tick(graph, memory->restart) && is_tick(graph, memory->awake) && is_tick(graph, memory->rounds),
            "is steered by what tick code cannot work out");
    REQUIRE((memory->init.index && memory->age == 1) || !(memory->restart.index || memory->rounds.index),
            "restarts with nothing to start from");
    return NULL;
}

static const char *typed(bool right) { return right ? NULL : "has the wrong type, or an operand that has"; }

static const char *check_sources(const ir_graph *graph, const ir_node *node, ir_type first, ir_type second) {
    const ir_node *a = ir_get(graph, node->args[0]), *b = ir_get(graph, node->args[1]);
    REQUIRE(a->op == IR_STORE && a->type == first && b->op == IR_STORE && b->type == second, typed(false));
    REQUIRE(ir_same(a->args[1], b->args[1]) && a->slices == b->slices, "has sources of two sizes");
    return check_shape(graph, node);
}

static const char *check_meaning(const ir_graph *graph, const ir_node *node, uint32_t position) {
    const ir_ref *args = node->args;
    switch (node->op) {
    case IR_ANY_MATHS_OP:
    case IR_DDX:
    case IR_DDY: return check_rule(graph, node);
    case IR_CLOCK: REQUIRE(node->index < IR_CLOCK_COUNT, "names no clock"); return typed(node->type == IR_FLOAT);
    case IR_INPUT: {
        REQUIRE(node->index < graph->inputs.count, "names no input");
        const ir_input *input = &graph->inputs.items[node->index];
        REQUIRE(input->kind != IR_INPUT_FOLLOW || exists(graph, input->signal), "follows no signal");
        REQUIRE(input->kind != IR_INPUT_BRIDGE || input->bridge < graph->bridges.count, "names no bridge");
        return typed(node->type == input->type);
    }
    case IR_TAP:
        REQUIRE(!ir_tap_names_track(node->part) || node->index < graph->tracks.count, "names no track");
        return typed(node->type == IR_FLOAT);
    case IR_UNIT:
        REQUIRE(node->part <= IR_UNIT_SAMPLE, "names no unit");
        REQUIRE(node->part != IR_UNIT_SAMPLE || node->index < graph->samples.count, "names no sample");
        return typed(node->type == IR_FLOAT);
    case IR_ARGUMENT:
        REQUIRE(node->index < LIMIT_EXTERN_ARGUMENTS, "is past the last that a call may have");
        return typed(node->type == IR_FLOAT && has_type(graph, args[0], IR_FLOAT));
    case IR_CALL:
        REQUIRE(node->index < graph->externs.count, "names no extern");
        REQUIRE(is_tick(graph, args[0]), "has an argument that tick code cannot work out");
        return typed(node->type == IR_FLOAT);
    case IR_STATE: return check_state(graph, node);
    case IR_COLUMN:
    case IR_ROW:
    case IR_SLICE: return typed(node->type == IR_FLOAT);
    case IR_UV:
    case IR_PITCH: return typed(node->type == IR_VEC2);
    case IR_PACK:
        for (uint32_t i = 0; i < ir_type_width(node->type); i++)
            REQUIRE(has_type(graph, args[i], IR_FLOAT), typed(false));
        return typed(ir_type_width(node->type) > 1);
    case IR_PART:
        REQUIRE(node->part < ir_type_width(ir_get(graph, args[0])->type), "names no component");
        return typed(node->type == IR_FLOAT && is_value(graph, args[0]));
    case IR_Z: return typed(node->type == IR_FLOAT && has_type(graph, args[0], IR_FLOAT));
    case IR_WARP:
        REQUIRE(!args[2].index || has_type(graph, args[2], IR_FLOAT), typed(false));
        return typed(has_type(graph, args[0], node->type) && has_type(graph, args[1], IR_VEC2));
    case IR_GRAD: return typed(node->type == IR_VEC2 && has_type(graph, args[0], IR_FLOAT));
    case IR_LOOKUP: return check_lookup(graph, node, position);
    case IR_SAMPLE:
    case IR_LOAD:
        REQUIRE(node->part <= (node->op == IR_LOAD ? IR_EDGE_RUN_ON : IR_EDGE_MIRROR), "has no such edge");
        REQUIRE(!args[2].index || has_type(graph, args[2], IR_FLOAT), typed(false));
        return typed(holds_plane(graph, args[0], node->type) && has_type(graph, args[1], IR_VEC2));
    case IR_REDUCE:
        REQUIRE(node->part <= IR_REDUCE_MIN, "has no such reduction");
        return typed(node->type == IR_FLOAT && holds_plane(graph, args[0], IR_FLOAT));
    case IR_STORE: return check_store(graph, node);
    case IR_HISTORY: return check_history(graph, node);
    case IR_LOOP_INDEX:
    case IR_LOOP_VAR:
    case IR_LOOP: return check_loop_node(graph, node, position);
    case IR_SPLAT: REQUIRE(node->type == IR_FLOAT, typed(false)); return check_sources(graph, node, IR_VEC3, IR_VEC3);
    case IR_SCATTER:
        REQUIRE(node->part <= IR_SCATTER_REPLACE, "has no such way to scatter");
        return check_sources(graph, node, IR_VEC2, node->type);
    case IR_MEDIA: REQUIRE(node->index < graph->media.count, "names no media"); return check_shape(graph, node);
    case IR_CONST:
    case IR_CANVAS: return NULL;
    case IR_ANY_PLAN_OP: break;
    }
    return "is an op of the plan";
}

static const char *check_program(const ir_graph *graph) {
    VEC_EACH (input, graph->inputs) {
        REQUIRE(input->slot + ir_type_width(input->type) <= graph->input_slots, "an input lies past the last slot");
        REQUIRE(input->min <= input->max, "an input has an empty range");
    }
    const ir_ref store = graph->output.store;
    REQUIRE(exists(graph, store) && ir_get(graph, store)->op == IR_STORE, "the output is no store");
    const ir_node *output = ir_get(graph, store);
    REQUIRE(output->part == IR_FORMAT_FLOAT || (output->part == IR_FORMAT_DISPLAY && output->type == IR_COLOR),
            "the output is neither a displayed Color nor a probe");
    return NULL;
}

const char *ir_graph_verify(const ir_graph *graph) {
    arena *memory = &graph->ws->memory;
    for (uint32_t i = 1; i < graph->nodes.count; i++) {
        const ir_node *node = &graph->nodes.items[i];
        if ((unsigned)node->op >= IR_OP_COUNT || (unsigned)node->type > IR_YUV)
            return text_format(memory, "node %u has no such op or type", i);
        const char *complaint = check_operands(graph, node, i);
        if (!complaint)
            complaint = check_meaning(graph, node, i);
        if (complaint)
            return text_format(memory, "node %u (%s) %s", i, ir_op_describe(node->op)->name, complaint);
    }
    return check_program(graph);
}
