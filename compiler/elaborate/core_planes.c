// The library's view of planes: storing a field, reading it back, reducing it, and remembering it.
#include "compiler/elaborate/annotations.h"
#include "compiler/elaborate/core.h"
#include "compiler/elaborate/elaborate.h"
#include "compiler/elaborate/eval.h"

#include "ir/base/limits.h"

#include <string.h>

static bool can_store(elab *e, elab_value field) {
    if (elab_is(e, field, IR_BOOL))
        return elab_as(e, field, "Number", "what is stored").kind != ELAB_ERROR;
    if (!elab_get(e, field)->binders)
        return true;
    diag_error(e->ws, e->place.site, "domain", "%s works on a whole picture, so it cannot read a loop's variable",
               e->place.callee ? e->place.callee : "a plane");
    return false;
}

// `grid` is the size, the pitch and the format.
static elab_value add_store(elab *e, elab_value field, const elab_value *grid, uint32_t memory) {
    static const char *const formats[] = {"profile", "fine", "float", NULL};
    int format = elab_pick(e, grid[2].string, "format", formats);
    if (format < 0 || !can_store(e, field) || !elab_is_uniform(e, grid[0].ref, "a size or a width") ||
        !elab_is_uniform(e, grid[1].ref, "a size or a width"))
        return ELAB_FAILED;
    const ir_node *asked = elab_get(e, grid[0]);
    if (elab_is_const(e, grid[0]) && (asked->value[0] > LIMIT_SIDE || asked->value[1] > LIMIT_SIDE))
        diag_limit(e->ws, e->place.site, "a plane may have %d pixels a side", LIMIT_SIDE);

    ir_ref most = elab_canvas_size(e), size = most;
    if (!ir_same(grid[0].ref, most)) {
        size = elab_clamp(e, elab_op1(e, IR_FLOOR, grid[0].ref), 1, LIMIT_SIDE);
        if (ir_get(e->graph, size)->depends & IR_ON_TIME)
            size = elab_op2(e, IR_MIN, size, most);
        else
            most = size;
    }
    ir_type type = elab_get(e, field)->type;
    bool by_profile = type == IR_COLOR && format < 2;
    return elab_plane(
        elab_node(e, (ir_node){.op = IR_STORE,
                               .type = type,
                               .name = memory || elab_get(e, field)->name ? NULL : e->place.callee,
                               .index = memory,
                               .part = by_profile ? LINK_FORMAT_PROFILE + (uint32_t)format : IR_FORMAT_FLOAT,
                               .args = {field.ref, size, grid[1].ref, most}}));
}

// The plane that a field reads just as it is, if that has this size and pitch; otherwise no node.
static ir_ref plane_behind(const elab *e, const ir_node *field, ir_ref size, ir_ref pitch) {
    if (field->op != IR_SAMPLE || field->args[2].index || ir_get(e->graph, field->args[1])->op != IR_UV)
        return (ir_ref){0};
    const ir_node *source = ir_get(e->graph, field->args[0]);
    link_memory grid = {0};
    if (source->op == IR_STORE)
        grid = (link_memory){.size = source->args[1], .pitch = source->args[2]};
    else if (source->op == IR_HISTORY)
        grid = e->program.memories.items[source->index];
    return ir_same(grid.size, size) && ir_same(grid.pitch, pitch) ? field->args[0] : (ir_ref){0};
}

// A "fine" copy of a plane would hold nothing new, so a filter reads a feedback where it lies.
static elab_value store(elab *e, const elab_value *args) {
    ir_ref same = plane_behind(e, elab_get(e, args[0]), args[1].ref, args[2].ref);
    return same.index && !strcmp(args[3].string, "fine") ? elab_plane(same) : add_store(e, args[0], &args[1], 0);
}

static elab_value read_plane(elab *e, const elab_primitive *self, const elab_value *args) {
    int edge = elab_pick(e, args[2].string, "edge", ir_edge_names);
    if (edge < 0)
        return ELAB_FAILED;
    return elab_new_field(e, (ir_node){.op = self->variant,
                                       .type = elab_get(e, args[0])->type,
                                       .part = (uint32_t)edge,
                                       .args = {args[0].ref, args[1].ref}});
}

static elab_value sample_slice(elab *e, const elab_primitive *self, const elab_value *args) {
    elab_value own = read_plane(e, self, args);
    if (own.kind == ELAB_ERROR)
        return own;
    ir_node other = *elab_get(e, own);
    other.args[2] = args[3].ref;
    return elab_new_field(e, other);
}

// For LINK_BY_WIRE, the linker knows how the plane's lights are wired, and turns this into a load of the right texel.
static elab_value load_by_number(elab *e, const elab_primitive *self, const elab_value *args) {
    const ir_ref place = elab_pack(e, IR_VEC2, (ir_ref[]){args[1].ref, ir_number(e->graph, 0)});
    return elab_new_field(e, (ir_node){.op = IR_LOAD,
                                       .type = elab_get(e, args[0])->type,
                                       .index = self->variant,
                                       .part = IR_EDGE_RUN_ON,
                                       .args = {args[0].ref, place}});
}

static elab_value reduce(elab *e, const elab_value *args) {
    int reduction = elab_pick(e, args[1].string, "reduction", ir_reduction_names);
    if (reduction < 0 || elab_as(e, elab_field(args[0].ref), "Float", "what is reduced").kind == ELAB_ERROR)
        return ELAB_FAILED;
    return elab_new_field(
        e, (ir_node){.op = IR_REDUCE, .type = IR_FLOAT, .part = (uint32_t)reduction, .args = {args[0].ref}});
}

// Starts a memory, and returns its history. A memory's frames must all have one size.
static elab_value open_memory(elab *e, elab_value label, ir_type type, ir_ref age, const elab_value *grid) {
    if (elab_get(e, grid[0])->depends & IR_ON_TIME)
        return ELAB_FAIL(e, "domain", "the size of a remembered plane cannot change from tick to tick");
    uint32_t index = VEC_PUSH(e->memory, e->graph->memories, (ir_memory){.identity = elab_identity(e, label)});
    VEC_PUSH(e->memory, e->program.memories, (link_memory){age, grid[0].ref, grid[1].ref});
    return elab_plane(elab_node(e, (ir_node){.op = IR_HISTORY, .type = type, .index = index}));
}

static bool close_memory(elab *e, elab_value history, elab_value field, const elab_value *grid) {
    if (history.kind == ELAB_ERROR || field.kind == ELAB_ERROR)
        return false;
    uint32_t index = elab_get(e, history)->index;
    elab_value stored = add_store(e, field, grid, index + 1);
    e->graph->memories.items[index].store = stored.ref;
    return stored.kind != ELAB_ERROR;
}

// Whether `node` reads `history`, in this tick or through another memory.
static bool reads_history(elab *e, ir_ref node, ir_ref history) {
    if (node.index < history.index)
        return false;
    bool *seen = ARENA_NEW(e->memory, bool, e->graph->nodes.count - history.index);
    ir_refs waiting = {0};
    for (VEC_PUSH(e->memory, waiting, node); waiting.count && !seen[0];) {
        ir_ref at = waiting.items[--waiting.count];
        if (at.index < history.index || seen[at.index - history.index])
            continue;
        seen[at.index - history.index] = true;
        elab_spend(e, 1);
        link_list_needs(&e->program, ir_get(e->graph, at), &waiting);
    }
    return seen[0];
}

// In one variant the body gives a pair, whose second item comes back beside the plane.
static elab_value feedback(elab *e, const elab_primitive *self, const elab_value *args) {
    elab_value init = args[1];
    ir_type type = elab_get(e, init)->type;
    elab_value history =
        can_store(e, init) ? open_memory(e, args[0], type, ir_number(e->graph, 1), &args[4]) : ELAB_FAILED;
    elab_value given = elab_apply(e, args[3], &history, 1);
    bool paired = self->variant && given.kind == ELAB_TUPLE;
    elab_value next =
        elab_as_type(e, paired ? given.list.items[0] : given, type, "a feedback's result, like its `init`,");
    if (!close_memory(e, history, next, &args[4]))
        return ELAB_FAILED;
    if (!reads_history(e, next.ref, history.ref))
        diag_warning(e->ws, e->place.site, "feedback-unused", "feedback unused: its body never reads the last frame");

    const ir_node *first = elab_get(e, init);
    bool clear = elab_is_const(e, init);
    for (size_t i = 0; i < COUNT_OF(first->value); i++)
        clear &= first->value[i] == 0;
    ir_memory *memory = &e->graph->memories.items[elab_get(e, history)->index];
    memory->init = clear ? (ir_ref){0} : init.ref;
    memory->persist = elab_constant(e, args[2]) != 0;
    if (paired)
        given.list.items[0] = elab_plane(memory->store);
    return paired ? given : elab_plane(memory->store);
}

// `args` are the first plane's field, the number of rounds, the rule from one plane to the next's field, and the grid.
static elab_value repeat(elab *e, const elab_value *args) {
    ir_type type = elab_get(e, args[0])->type;
    if (!can_store(e, args[0]) || !elab_is_uniform(e, args[1].ref, "the number of steps"))
        return ELAB_FAILED;
    ir_ref rounds = elab_clamp(e, elab_op1(e, IR_FLOOR, args[1].ref), 1, LIMIT_ROUNDS);
    elab_value history = open_memory(e, elab_string("rounds"), type, ir_number(e->graph, 1), &args[3]);
    elab_value next =
        elab_as_type(e, elab_apply(e, args[2], &history, 1), type, "a rule's result, like its first state,");
    if (!close_memory(e, history, next, &args[3]))
        return ELAB_FAILED;
    uint32_t index = elab_get(e, history)->index;
    for (const ir_memory *inner = &e->graph->memories.items[index + 1];
         inner < e->graph->memories.items + e->graph->memories.count; inner++)
        if (reads_history(e, inner->store, history.ref) || reads_history(e, inner->init, history.ref))
            return ELAB_FAIL(e, "domain",
                             "a rule may run many times a tick, so no feedback or delay in it may read its state");
    e->graph->memories.items[index].init = args[0].ref;
    e->graph->memories.items[index].rounds = rounds;
    return elab_plane(e->graph->memories.items[index].store);
}

// `args` are two planes of one size, and the grid of the result.
static elab_value splat(elab *e, const elab_value *args) {
    ir_node node = {.op = IR_SPLAT, .type = IR_FLOAT, .name = e->place.callee};
    for (size_t i = 0; i < COUNT_OF(node.args); i++)
        node.args[i] = args[i].ref;
    return elab_plane(elab_node(e, node));
}

static elab_value delay(elab *e, const elab_value *args) {
    elab_value history = open_memory(e, args[0], elab_get(e, args[1])->type, args[2].ref, &args[3]);
    return close_memory(e, history, args[1], &args[3]) ? history : ELAB_FAILED;
}

const elab_primitive elab_core_planes[] = {
    {"store", "Field, Vec2, Vec2, Str", .run = store},
    {"sample", "Plane, Vec2, Str", .shared = read_plane, IR_SAMPLE},
    {"sampleSlice", "Plane, Vec2, Str, Float", .shared = sample_slice, IR_SAMPLE},
    {"load", "Plane, Vec2, Str", .shared = read_plane, IR_LOAD},
    {"loadLight", "Plane, Float", .shared = load_by_number, LINK_BY_WIRE},
    {"loadRun", "Plane, Float", .shared = load_by_number, LINK_BY_ROWS},
    {"reduce", "Plane, Str", .run = reduce},
    {"feedback", "Str, Field, Const Bool, Function, Vec2, Vec2, Str", .shared = feedback, false},
    {"feedbackWith", "Str, Field, Const Bool, Function, Vec2, Vec2, Str", .shared = feedback, true},
    {"repeat", "Field, Float, Function, Vec2, Vec2, Str", .run = repeat},
    {"splat", "Plane, Plane, Vec2, Vec2", .run = splat},
    {"delay", "Str, Field, Float, Vec2, Vec2, Str", .run = delay},
    {0},
};
