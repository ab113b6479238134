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

// Every plane's size goes through this, so that two which were asked for alike have one grid.
static ir_ref allowed_size(elab *e, ir_ref asked) {
    return ir_same(asked, elab_canvas_size(e)) ? asked : elab_clamp(e, elab_op1(e, IR_FLOOR, asked), 1, LIMIT_SIDE);
}

// `grid` is the size, the pitch and the format.
static elab_value add_store(elab *e, elab_value field, const elab_value *grid, uint32_t memory) {
    static const char *const formats[] = {"profile", "fine", "float", "flat", NULL};
    int format = elab_pick(e, grid[2].string, "format", formats);
    if (format < 0 || !can_store(e, field) || !elab_is_uniform(e, grid[0].ref, "a size or a width") ||
        !elab_is_uniform(e, grid[1].ref, "a size or a width"))
        return ELAB_FAILED;
    const ir_node *asked = elab_get(e, grid[0]);
    if (elab_is_const(e, grid[0]) && (asked->value[0] > LIMIT_SIDE || asked->value[1] > LIMIT_SIDE))
        diag_limit(e->ws, e->place.site, "a plane may have %d pixels a side", LIMIT_SIDE);

    ir_ref size = allowed_size(e, grid[0].ref), most = size;
    if (ir_get(e->graph, size)->depends & IR_ON_TIME)
        size = elab_op2(e, IR_MIN, size, most = elab_canvas_size(e));
    ir_type type = elab_get(e, field)->type;
    bool by_profile = type == IR_COLOR && format < 2;
    return elab_plane(
        elab_node(e, (ir_node){.op = IR_STORE,
                               .type = type,
                               .name = memory || elab_get(e, field)->name ? NULL : e->place.callee,
                               .index = memory,
                               .part = by_profile ? LINK_FORMAT_PROFILE + (uint32_t)format : IR_FORMAT_FLOAT,
                               .slices = format == 3,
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

static bool is_clear(const elab *e, elab_value field) {
    bool clear = elab_is_const(e, field);
    for (size_t i = 0; i < COUNT_OF(elab_get(e, field)->value); i++)
        clear &= elab_get(e, field)->value[i] == 0;
    return clear;
}

// Several memories that step together. `args` are lists of their labels and their first fields, whether they persist,
// a function from the list of last tick's planes to the list of this tick's fields, and the grid.
static elab_value feedbacks(elab *e, const elab_value *args) {
    const elab_list labels = args[0].list, inits = args[1].list;
    const elab_value histories = elab_new_list(e, ELAB_LIST, inits.count), planes = elab_copy_list(e, histories);
    for (uint32_t i = 0; i < inits.count; i++) {
        const ir_type type = elab_get(e, inits.items[i])->type;
        if (!can_store(e, inits.items[i]))
            return ELAB_FAILED;
        histories.list.items[i] = open_memory(e, labels.items[i], type, ir_number(e->graph, 1), &args[4]);
        if (histories.list.items[i].kind == ELAB_ERROR)
            return ELAB_FAILED;
    }
    const elab_value nexts = elab_apply(e, args[3], &histories, 1);
    bool is_read = !inits.count;
    for (uint32_t i = 0; i < inits.count; i++) {
        const elab_value history = histories.list.items[i];
        const elab_value next = nexts.kind == ELAB_ERROR
                                    ? nexts
                                    : elab_as_type(e, nexts.list.items[i], elab_get(e, history)->type,
                                                   "a feedback's result, like its `init`,");
        if (!close_memory(e, history, next, &args[4]))
            return ELAB_FAILED;
        for (uint32_t k = 0; k < inits.count && !is_read; k++)
            is_read = reads_history(e, next.ref, histories.list.items[k].ref);
        ir_memory *memory = &e->graph->memories.items[elab_get(e, history)->index];
        memory->init = is_clear(e, inits.items[i]) ? (ir_ref){0} : inits.items[i].ref;
        memory->persist = elab_constant(e, args[2]) != 0;
        planes.list.items[i] = elab_plane(memory->store);
    }
    if (!is_read && !e->late_delays.count) // A delay that is not closed yet may read it.
        diag_warning(e->ws, e->place.site, "feedback-unused", "feedback unused: its body never reads the last frame");
    return planes;
}

static elab_value refuse_memory_in_rule(elab *e) {
    return ELAB_FAIL(e, "domain", "a rule may run many times a tick, so no feedback or delay in it may read its state");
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
            return refuse_memory_in_rule(e);
    e->graph->memories.items[index].init = args[0].ref;
    e->graph->memories.items[index].rounds = rounds;
    return elab_plane(e->graph->memories.items[index].store);
}

// `args` are two planes of one size, and the size and pitch of the result. A scatter's go on with its way of combining
// values, and whether its result is flat.
static elab_value strew(elab *e, const elab_primitive *self, const elab_value *args) {
    ir_node node = {.op = self->variant, .type = IR_FLOAT, .name = e->place.callee};
    for (size_t i = 0; i < COUNT_OF(node.args); i++)
        node.args[i] = i == 2 ? allowed_size(e, args[i].ref) : args[i].ref;
    if (node.op == IR_SCATTER) {
        const int how = elab_pick(e, args[4].string, "blend", ir_scattering_names);
        if (how < 0)
            return ELAB_FAILED;
        node.type = elab_get(e, args[1])->type;
        node.part = (uint32_t)how;
        node.slices = elab_constant(e, args[5]) != 0;
    }
    return elab_plane(elab_node(e, node));
}

static elab_value delay(elab *e, const elab_value *args) {
    elab_value history = open_memory(e, args[0], elab_get(e, args[1])->type, args[2].ref, &args[3]);
    return close_memory(e, history, args[1], &args[3]) ? history : ELAB_FAILED;
}

// As `delay`, but its field only gives the type. A last argument is the function that will give the real one.
static elab_value delay_late(elab *e, const elab_value *args) {
    const elab_value history = open_memory(e, args[0], elab_get(e, args[1])->type, args[2].ref, &args[3]);
    VEC_PUSH(e->memory, e->late_delays, (elab_late_delay){history, args[6], {args[3], args[4], args[5]}, e->place});
    return history;
}

void elab_close_delays(elab *e) {
    for (uint32_t i = 0; i < e->late_delays.count; i++) {
        const elab_late_delay late = e->late_delays.items[i];
        e->place = late.place;
        const elab_value field = elab_apply(e, late.subject, &late.history, 1);
        if (!close_memory(e, late.history, field, late.grid))
            continue;
        VEC_EACH (node, e->graph->nodes)
            if (node->op == IR_HISTORY && e->graph->memories.items[node->index].rounds.index &&
                e->graph->memories.items[node->index].store.index > late.history.ref.index &&
                reads_history(e, field.ref, (ir_ref){(uint32_t)(node - e->graph->nodes.items)}))
                (void)refuse_memory_in_rule(e);
        elab_spend(e, e->graph->nodes.count / 16.0);
    }
}

// `args` are a canvas's plane, the place and edge of a sample, the z of that place, and the edge along z.
static elab_value sample_volume(elab *e, const elab_primitive *self, const elab_value *args) {
    const elab_value flat = sample_slice(e, self, args);
    const int edge = flat.kind == ELAB_ERROR ? -1 : elab_pick(e, args[4].string, "edge", ir_edge_names);
    if (edge < 0)
        return ELAB_FAILED;
    ir_node read = *elab_get(e, flat);
    read.index = LINK_IN_VOLUME + (uint32_t)edge;
    return elab_new_field(e, read);
}

const elab_primitive elab_core_planes[] = {
    {"store", "Field, Vec2, Vec2, Str", .run = store},
    {"sample", "Plane, Vec2, Str", .shared = read_plane, IR_SAMPLE},
    {"sampleSlice", "Plane, Vec2, Str, Float", .shared = sample_slice, IR_SAMPLE},
    {"sampleVolume", "Plane, Vec2, Str, Float, Str", .shared = sample_volume, IR_SAMPLE},
    {"load", "Plane, Vec2, Str", .shared = read_plane, IR_LOAD},
    {"loadLight", "Plane, Float", .shared = load_by_number, LINK_BY_WIRE},
    {"loadRun", "Plane, Float", .shared = load_by_number, LINK_BY_ROWS},
    {"reduce", "Plane, Str", .run = reduce},
    {"feedbacks", "List, List, Const Bool, Function, Vec2, Vec2, Str", .run = feedbacks},
    {"repeat", "Field, Float, Function, Vec2, Vec2, Str", .run = repeat},
    {"splat", "Plane, Plane, Vec2, Vec2", .shared = strew, IR_SPLAT},
    {"scatter", "Plane, Plane, Vec2, Vec2, Str, Const Bool", .shared = strew, IR_SCATTER},
    {"delay", "Str, Field, Float, Vec2, Vec2, Str", .run = delay},
    {"delayLate", "Str, Field, Float, Vec2, Vec2, Str, Function", .run = delay_late},
    {0},
};
