// The part of the field graph that the output depends on, as a listing and as JSON.
#include "ir/dump.h"

#include "ir/controls.h"
#include "ir/dump_common.h"

static bool is_constant(const ir_node *node) { return ir_domain_of(node) == IR_DOMAIN_CONST; }

static const bool *find_live(const ir_graph *graph) {
    bool *live = ARENA_NEW(&graph->ws->memory, bool, graph->nodes.count);
    ir_refs pending = {0};
    VEC_PUSH(&graph->ws->memory, pending, graph->output.store);
    while (pending.count) {
        ir_ref ref = pending.items[--pending.count];
        if (ref.index && !live[ref.index]) {
            live[ref.index] = true;
            ir_list_needs(graph, ir_get(graph, ref), &pending);
            ir_list_sources(graph, ir_get(graph, ref), &pending);
        }
    }
    return live;
}

// The word that completes an op's name, or NULL.
static const char *variant(const ir_graph *graph, const ir_node *node) {
    static const char *const axes[] = {"x", "y", "z", "w"}, *const channels[] = {"red", "green", "blue", "alpha"};
    if (node->op == IR_CLOCK)
        return ir_clock_name((ir_clock)node->index);
    if (node->op == IR_INPUT)
        return graph->inputs.items[node->index].name;
    if (node->op == IR_CALL)
        return graph->externs.items[node->index].name;
    if (node->op == IR_MEDIA)
        return graph->media.items[node->index].name;
    if (node->op == IR_UNIT)
        return (const char *const[]){IR_UNITS(IR_AS_UNIT_NAME)}[node->part];
    if (node->op == IR_TAP && !ir_tap_names_track(node->part))
        return node->part == IR_TAP_CLOCK ? "time" : "master";
    if (node->op == IR_TAP)
        return graph->tracks.items[node->index].name;
    if (node->op == IR_PART)
        return (ir_get(graph, node->args[0])->type == IR_COLOR ? channels : axes)[node->part];
    if (node->op == IR_STORE)
        return ir_format_name((ir_format)node->part);
    if (node->op == IR_SCATTER)
        return ir_scattering_names[node->part];
    if (ir_op_reads_plane(node->op))
        return ir_edge_name((ir_edge)node->part);
    return node->op == IR_REDUCE ? ir_reduction_name((ir_reduction)node->part) : NULL;
}

// Constants are written where they are used, and get no line of their own.
static void put_operand(const ir_graph *graph, const char *before, ir_ref ref, text *out) {
    if (!ref.index)
        return;
    const ir_node *node = ir_get(graph, ref);
    const uint32_t width = ir_type_width(node->type);
    text_put(out, before);
    if (!is_constant(node)) {
        text_printf(out, "%%%u", ref.index);
    } else if (node->type == IR_BOOL) {
        text_put(out, node->value[0] != 0 ? "true" : "false");
    } else {
        for (uint32_t i = 0; i < width; i++)
            text_printf(out, "%s%g", i ? ", " : width > 1 ? "(" : "", node->value[i]);
        text_put(out, width > 1 ? ")" : "");
    }
}

static void put_table(const ir_graph *graph, const ir_table *table, text *out) {
    enum { MOST_SHOWN = 6 };
    uint32_t changing = 0;
    text_printf(out, " in %u entries", table->packed_length ? table->packed_length : table->entries.count);
    VEC_EACH (entry, table->entries)
        if (!is_constant(ir_get(graph, *entry)) && changing++ < MOST_SHOWN)
            put_operand(graph, changing > 1 ? " " : ", among them ", *entry, out);
    text_put(out, changing > MOST_SHOWN ? " ..." : "");
}

static void put_loop(const ir_graph *graph, const ir_node *node, text *out) {
    const ir_loop *loop = &graph->loops.items[node->index];
    text_printf(out, " L%u", node->index);
    if (node->op != IR_LOOP_INDEX)
        text_printf(out, ".%u", node->part);
    if (node->op != IR_LOOP)
        return;
    VEC_EACH (carry, loop->carries) {
        put_operand(graph, carry == loop->carries.items ? " from " : "; from ", carry->init, out);
        put_operand(graph, " to ", carry->next, out);
    }
    put_operand(graph, ", count ", loop->count, out);
    put_operand(graph, ", until ", loop->until, out);
}

// What a node's `index` stands for.
static void put_details(const ir_graph *graph, const ir_node *node, text *out) {
    if (node->op == IR_LOOKUP) {
        put_table(graph, &graph->tables.items[node->index], out);
    } else if (ir_op_names_loop(node->op)) {
        put_loop(graph, node, out);
    } else if (node->op == IR_STATE) {
        put_operand(graph, ", then ", graph->states.items[node->index].next, out);
    } else if (node->op == IR_HISTORY) {
        const ir_memory *memory = &graph->memories.items[node->index];
        put_operand(graph, " of ", memory->store, out);
        text_printf(out, ", age %u", memory->age);
        put_operand(graph, ", first ", memory->init, out);
        put_operand(graph, ", again if ", memory->restart, out);
        put_operand(graph, ", rounds ", memory->rounds, out);
    } else if (node->op == IR_INPUT) {
        put_operand(graph, ", following ", graph->inputs.items[node->index].signal, out);
    } else if (node->op == IR_NOISE || node->op == IR_RANDOM) {
        text_printf(out, ", salt %08x", node->index);
    }
}

static void put_node(const ir_graph *graph, uint32_t id, text *out) {
    static const char *const store_labels[] = {" ", ", size ", ", pitch ", ", most "};
    const ir_node *node = &graph->nodes.items[id];
    const char *word = variant(graph, node);
    dump_row_start(out, id, node->name);
    text_printf(out, "%s%s%s", ir_op_describe(node->op)->name, word ? " " : "", word ? word : "");
    for (size_t i = 0; i < COUNT_OF(node->args); i++)
        put_operand(graph, node->op == IR_STORE ? store_labels[i] : " ", node->args[i], out);
    put_details(graph, node, out);
    text_pad(out, DUMP_TYPE_COLUMN);
    text_put(out, ir_type_name(node->type));
    text_pad(out, DUMP_PLACE_COLUMN);
    text_put(out, ir_domain_name(ir_domain_of(node)));
    dump_row_end(out, graph->ws, node->span);
}

static void put_identity(const char *kind, const char *identity, uint32_t id, text *out) {
    text_printf(out, "%s ", kind);
    text_quoted(out, identity ? identity : "");
    text_printf(out, " is %%%u\n", id);
}

static void put_heading(const ir_graph *graph, const bool *live, text *out) {
    const ir_output *output = &graph->output;
    text_printf(out, "output %s is %%%u: ", output->name, output->store.index);
    dump_output(out, output);
    VEC_EACH (input, graph->inputs)
        if (input->kind == IR_INPUT_CONTROL)
            text_printf(out, "control %s: %s within %g to %g\n", input->name, ir_type_name(input->type), input->min,
                        input->max);
    for (uint32_t id = 1; id < graph->nodes.count; id++) {
        const ir_node *node = &graph->nodes.items[id];
        if (live[id] && node->op == IR_STATE)
            put_identity("state", graph->states.items[node->index].identity, id, out);
        if (live[id] && node->op == IR_STORE && node->index)
            put_identity("memory", graph->memories.items[node->index - 1].identity, id, out);
    }
    text_put(out, "\n");
}

void dump_graph(const ir_graph *graph, text *out) {
    const bool *live = find_live(graph);
    put_heading(graph, live, out);
    for (uint32_t id = 1; id < graph->nodes.count; id++)
        if (live[id] && !is_constant(&graph->nodes.items[id]))
            put_node(graph, id, out);
}

static void json_components(const char *key, ir_type type, const double *values, text *out) {
    dump_json_open(out, key, "[");
    for (uint32_t i = 0; i < ir_type_width(type); i++)
        dump_json_number(out, NULL, values[i]);
    text_put(out, "]");
}

static void json_refs(const char *key, const ir_refs *refs, text *out) {
    dump_json_open(out, key, "[");
    VEC_EACH (ref, *refs)
        dump_json_id(out, NULL, ref->index);
    text_put(out, "]");
}

static void json_node(const ir_graph *graph, uint32_t id, ir_refs *scratch, text *out) {
    const ir_node *node = &graph->nodes.items[id];
    dump_json_open(out, NULL, "\n{");
    dump_json_id(out, "id", id);
    dump_json_string(out, "op", ir_op_describe(node->op)->name);
    if (variant(graph, node))
        dump_json_string(out, "variant", variant(graph, node));
    dump_json_string(out, "type", ir_type_name(node->type));
    dump_json_string(out, "domain", ir_domain_name(ir_domain_of(node)));
    scratch->count = 0;
    ir_list_needs(graph, node, scratch);
    json_refs("args", scratch, out);
    scratch->count = 0;
    ir_list_sources(graph, node, scratch);
    if (scratch->count)
        json_refs("sources", scratch, out);
    if (is_constant(node))
        json_components("value", node->type, node->value, out);
    dump_json_string(out, "name", node->name);
    dump_json_place(out, graph->ws, node->span);
    text_put(out, "}");
}

static void json_output(const ir_output *output, text *out) {
    dump_json_open(out, NULL, "{");
    dump_json_string(out, "name", output->name);
    dump_json_id(out, "node", output->store.index);
    dump_json_size(out, output->size);
    dump_json_number(out, "simRate", output->sim_rate);
    dump_json_string(out, "profile", output->profile);
    text_put(out, "}");
}

static void json_control(const ir_graph *graph, const ir_input *input, text *out) {
    dump_json_open(out, NULL, "\n{");
    dump_json_string(out, "name", input->name);
    dump_json_string(out, "type", ir_type_name(input->type));
    json_components("default", input->type, input->initial, out);
    dump_json_number(out, "min", input->min);
    dump_json_number(out, "max", input->max);
    if (input->cc >= 0)
        dump_json_number(out, "cc", input->cc);
    ir_control_dump_json(input, out);
    dump_json_place(out, graph->ws, input->span);
    text_put(out, "}");
}

void dump_graph_json(const ir_graph *graph, text *out) {
    const bool *live = find_live(graph);
    ir_refs scratch = {0};
    text_put(out, "{\"nodes\": [");
    for (uint32_t id = 1; id < graph->nodes.count; id++)
        if (live[id])
            json_node(graph, id, &scratch, out);
    text_put(out, "],\n\"outputs\": [");
    json_output(&graph->output, out);
    text_put(out, "],\n\"controls\": [");
    VEC_EACH (input, graph->inputs)
        if (input->kind == IR_INPUT_CONTROL)
            json_control(graph, input, out);
    text_put(out, "]}");
}
