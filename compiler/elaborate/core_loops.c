// The library's view of loops, of tick state, and of tables, which are read at an index that varies.
#include "compiler/elaborate/annotations.h"
#include "compiler/elaborate/core.h"
#include "compiler/elaborate/elaborate.h"
#include "compiler/elaborate/eval.h"
#include "compiler/elaborate/shapes.h"

#include "ir/base/limits.h"
#include "ir/base/path.h"

#include <string.h>

static const char step_result[] = "a step's result, like the first value,";

// The shape `first`, with each leaf replaced by a node of `op`: a loop's variable, a loop's result, or a state.
static elab_value with_new_leaves(elab *e, elab_value first, shape_leaves inits, ir_op op, uint32_t index) {
    ir_ref *made = ARENA_NEW(e->memory, ir_ref, inits.count);
    for (uint32_t i = 0; i < inits.count; i++) {
        ir_node node = {.op = op, .type = ir_get(e->graph, inits.items[i].ref)->type, .index = index, .part = i};
        if (op == IR_STATE)
            node = (ir_node){.op = op, .type = node.type, .index = index + i, .args = {inits.items[i].ref}};
        made[i] = elab_node(e, node);
    }
    return shape_refill(e, first, made);
}

// Starts a loop, and returns its index as a field.
static elab_value open_loop(elab *e, ir_loop loop) {
    if (e->place.loop_depth >= LIMIT_LOOP_DEPTH)
        diag_limit(e->ws, e->place.site, "loops are nested more than %d deep", LIMIT_LOOP_DEPTH);
    loop.depth = e->place.loop_depth++;
    uint32_t index = VEC_PUSH(e->memory, e->graph->loops, loop);
    return elab_new_field(e, (ir_node){.op = IR_LOOP_INDEX, .type = IR_FLOAT, .index = index});
}

static const char *why_not_uniform(const ir_node *node) {
    return node->depends & IR_ON_AUDIO     ? "an audio signal; `follow` it first"
           : node->depends & IR_ON_PIXEL   ? "a value that differs from pixel to pixel"
           : node->depends & IR_ON_REDUCED ? "a reduction, whose value stays on the device"
           : node->binders                 ? "a variable of a loop around it"
                                           : NULL;
}

bool elab_is_uniform(elab *e, ir_ref ref, const char *what) {
    const char *fault = why_not_uniform(ir_get(e->graph, ref));
    if (fault)
        diag_error(e->ws, e->place.site, "domain", "%s in %s must be a tick value, and cannot depend on %s", what,
                   e->place.callee ? e->place.callee : "this call", fault);
    return !fault;
}

// The variant core.loopUnless first tests the result of the step. If the test holds, it makes no loop and returns that
// result, so that the caller can see its shape.
static elab_value loop(elab *e, const elab_primitive *self, const elab_value *args) {
    elab_value first = shape_from(e, args[0], true, "what a loop starts from"), until = args[4];
    double limit = elab_constant(e, args[2]);
    if (limit > LIMIT_ITERATIONS)
        diag_limit(e->ws, e->place.site, "a loop may take %d steps, and this asks for %g", LIMIT_ITERATIONS, limit);
    if (first.kind == ELAB_ERROR || limit <= 0)
        return first;
    const shape_leaves inits = shape_list_leaves(e, first);

    // A count that tick code cannot know ends the loop as an `until` does.
    uint32_t index = e->graph->loops.count;
    ir_ref count = elab_clamp(e, elab_op1(e, IR_FLOOR, args[1].ref), 0, limit);
    bool counted = !why_not_uniform(ir_get(e->graph, count));
    elab_value step = open_loop(e, (ir_loop){.limit = (uint32_t)limit, .count = counted ? count : args[2].ref});
    elab_value vars = with_new_leaves(e, first, inits, IR_LOOP_VAR, index);
    bool stops = until.kind == ELAB_FUNCTION;
    until = stops ? elab_as(e, elab_apply(e, until, &vars, 1), "Bool", "the result of `until`") : until;
    if (!counted) {
        elab_value spent = elab_binary(e, AST_GE, step, elab_field(count));
        until = stops ? elab_binary(e, AST_OR, until, spent) : spent;
        stops = true;
    }
    elab_value next = elab_apply(e, args[3], (elab_value[]){vars, step}, 2);
    e->place.loop_depth--;
    if (self->variant) {
        elab_value declined = elab_as(e, elab_apply(e, args[5], &next, 1), "Const Bool", "the test of a step");
        if (declined.kind == ELAB_ERROR || elab_constant(e, declined) != 0)
            return declined.kind == ELAB_ERROR ? declined : next;
    }

    const ir_ref *nexts = shape_match(e, next, first, step_result);
    if (!nexts || until.kind == ELAB_ERROR)
        return ELAB_FAILED;
    const shape_leaves carried = shape_list_leaves(e, vars);
    ir_loop *made = &e->graph->loops.items[index];
    made->until = stops ? until.ref : (ir_ref){0};
    for (uint32_t i = 0; i < inits.count; i++)
        VEC_PUSH(e->memory, made->carries, (ir_carry){carried.items[i].ref, inits.items[i].ref, nexts[i]});
    return with_new_leaves(e, first, inits, IR_LOOP, index);
}

// A function may use a file's path as its label. Identities are exported, so only the file's name is kept, and two
// files of one name are told apart by their order.
const char *elab_identity(elab *e, elab_value label) {
    const char *own = path_published(e->memory, label.string);
    const char *base = text_format(e->memory, "%s/%s", e->place.path, own);
    uint32_t *slot = map_slot(e->memory, &e->identities, base, strlen(base));
    if (!*slot)
        *slot = VEC_PUSH(e->memory, e->identity_uses, (elab_identity_use){e->place.site, 0}) + 1;
    elab_identity_use *use = &e->identity_uses.items[*slot - 1];
    // Files that were written apart may use one `@identity`, and are told apart by their order.
    if (label.authored && own == label.string && use->site.file == e->place.site.file &&
        memcmp(&use->site, &e->place.site, sizeof(volta_span)) != 0) {
        diag_error(e->ws, e->place.site, "duplicate-identity", "duplicate identity \"%s\", first used on line %u", base,
                   source_locate(e->ws, use->site).line);
        diag_hint(e->ws, "give each its own label, so that an edit can tell which to keep");
    }
    return use->count++ ? text_format(e->memory, "%s#%u", base, use->count) : base;
}

static elab_value state(elab *e, const elab_value *args) {
    elab_value first = shape_from(e, args[1], true, "a state's first value");
    if (first.kind == ELAB_ERROR)
        return first;
    const shape_leaves inits = shape_list_leaves(e, first);
    const char *identity = elab_identity(e, args[0]);
    uint32_t index = e->graph->states.count;
    for (uint32_t i = 0; i < inits.count; i++) {
        if (!elab_is_uniform(e, inits.items[i].ref, "tick state"))
            return ELAB_FAILED;
        const char *own = text_format(e->memory, "%s%s", identity, inits.items[i].path);
        VEC_PUSH(e->memory, e->graph->states, (ir_state){.identity = own});
    }
    const elab_value last = with_new_leaves(e, first, inits, IR_STATE, index);
    const ir_ref *nexts = shape_match(e, elab_apply(e, args[2], &last, 1), first, step_result);
    if (!nexts)
        return ELAB_FAILED;
    for (uint32_t i = 0; i < inits.count; i++) {
        if (!elab_is_uniform(e, nexts[i], "tick state"))
            return ELAB_FAILED;
        e->graph->states.items[index + i].next = nexts[i];
    }
    return shape_refill(e, first, nexts);
}

static elab_value add_table(elab *e, ir_refs entries) {
    uint32_t *slot = map_slot(e->memory, &e->tables, entries.items, entries.count * sizeof(ir_ref));
    if (!*slot)
        *slot = VEC_PUSH(e->memory, e->graph->tables, (ir_table){.entries = entries}) + 1;
    return (elab_value){.kind = ELAB_TABLE, .index = *slot - 1};
}

static void check_table_length(elab *e, double length) {
    if (length < 1 || length > LIMIT_TABLE_ENTRIES)
        diag_limit(e->ws, e->place.site, "a table holds 1 to %d entries, and this has %g", LIMIT_TABLE_ENTRIES, length);
}

static elab_value table(elab *e, const elab_value *args) {
    static const char what[] = "each item of the list";
    check_table_length(e, args[0].list.count);
    elab_value first = elab_as(e, args[0].list.items[0], "Field", what);
    ir_refs entries = {0};
    elab_value common = first;
    for (uint32_t i = 0; i < args[0].list.count && first.kind != ELAB_ERROR; i++) {
        elab_value entry = elab_as_type(e, args[0].list.items[i], elab_get(e, first)->type, what);
        if (entry.kind == ELAB_ERROR || !elab_is_uniform(e, entry.ref, what))
            return ELAB_FAILED;
        VEC_PUSH(e->memory, entries, entry.ref);
        entry.quantity = (uint8_t)elab_common_quantity(e, common, entry);
        common = entry;
    }
    elab_value made = entries.count ? add_table(e, entries) : ELAB_FAILED;
    made.quantity = common.quantity;
    return made;
}

elab_sweep elab_open_sweep(elab *e, elab_value function, const char *annotation, const char *what) {
    elab_sweep sweep = {.index = open_loop(e, (ir_loop){0})};
    sweep.result = elab_as(e, elab_apply(e, function, &sweep.index, 1), annotation, what);
    const uint32_t own_binder = 1U << --e->place.loop_depth;
    if (sweep.result.kind != ELAB_ERROR &&
        (elab_get(e, sweep.result)->depends || elab_get(e, sweep.result)->binders & ~own_binder))
        sweep.result = ELAB_FAIL(e, "domain", "%s is worked out while compiling, so it must be constant", what);
    return sweep;
}

const double *elab_sweep_at(elab *e, elab_sweep sweep, uint32_t index) {
    e->graph->nodes.items[sweep.index.ref.index].value[0] = index;
    for (ir_ref ref = {sweep.index.ref.index + 1}; ref.index <= sweep.result.ref.index; ref.index++)
        if (ir_get(e->graph, ref)->binders)
            ir_evaluate_node(e->graph, &e->graph->nodes.items[ref.index]);
    return elab_get(e, sweep.result)->value;
}

static elab_value tabulate(elab *e, const elab_value *args) {
    double length = elab_constant(e, args[0]);
    check_table_length(e, length);
    const elab_sweep sweep = elab_open_sweep(e, args[1], "Field", "an entry of a table");
    if (sweep.result.kind == ELAB_ERROR)
        return sweep.result;
    elab_spend(e, length * elab_sweep_nodes(sweep) / 8);
    ir_refs entries = {0};
    for (uint32_t i = 0; i < (uint32_t)length; i++) {
        ir_node entry = {.op = IR_CONST, .type = elab_get(e, sweep.result)->type};
        memcpy(entry.value, elab_sweep_at(e, sweep, i), sizeof entry.value);
        VEC_PUSH(e->memory, entries, ir_add(e->graph, entry));
    }
    return add_table(e, entries);
}

static elab_value list_entries(elab *e, const elab_value *args) {
    const ir_refs entries = e->graph->tables.items[args[0].index].entries;
    elab_value list = elab_new_list(e, ELAB_LIST, entries.count);
    for (uint32_t i = 0; i < entries.count; i++)
        list.list.items[i] = elab_field(entries.items[i]);
    return list;
}

static elab_value lookup(elab *e, const elab_primitive *self, const elab_value *args) {
    ir_type type = ir_get(e->graph, e->graph->tables.items[args[0].index].entries.items[0])->type;
    if (type == IR_BOOL)
        return ELAB_FAIL(e, "type", "a table cannot hold Bools");
    elab_value found = elab_new_field(
        e,
        (ir_node){.op = IR_LOOKUP, .type = type, .index = args[0].index, .part = self->variant, .args = {args[1].ref}});
    found.quantity = args[0].quantity;
    return found;
}

static elab_value is_uniform(elab *e, const elab_value *args) {
    return elab_bool(e, !why_not_uniform(elab_get(e, args[0])));
}

const elab_primitive elab_core_loops[] = {
    {"loop", "Any, Float, Const Int, Function, Any", .shared = loop, false},
    {"loopUnless", "Any, Float, Const Int, Function, Any, Function", .shared = loop, true},
    {"state", "Str, Any, Function", .run = state},
    {"table", "List", .run = table},
    {"tabulate", "Const Int, Function", .run = tabulate},
    {"entries", "Table", .run = list_entries},
    {"lookup", "Table, Float", .shared = lookup, IR_LOOKUP_BETWEEN},
    {"item", "Table, Float", .shared = lookup, IR_LOOKUP_ITEM},
    {"isUniform", "Field", .run = is_uniform},
    {0},
};
