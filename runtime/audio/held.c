#include "runtime/audio/held.h"

#include <math.h>
#include <string.h>

held_values held_open(arena *memory, const ir_graph *graph, const bool *needed) {
    held_values held = {.graph = *graph};
    for (ir_ref ref = {1}; ref.index < graph->nodes.count; ref.index++)
        if (needed[ref.index] && ir_domain_of(ir_get(graph, ref)) == IR_DOMAIN_TICK)
            VEC_PUSH(memory, held.changing, ref);
    if (!held.changing.count)
        return held;
    held.graph.nodes.items = ARENA_NEW(memory, ir_node, graph->nodes.count);
    memcpy(held.graph.nodes.items, graph->nodes.items, graph->nodes.count * sizeof(ir_node));
    held.states = arena_allocate(memory, graph->states.count, sizeof *held.states);
    held.inputs = ARENA_NEW(memory, double, graph->input_slots);
    return held;
}

// A Float spreads over the rest.
static void copy_value(const ir_node *from, double to[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        double value = from->value[ir_type_width(from->type) > 1 ? i : 0];
        to[i] = isfinite(value) ? value : 0;
    }
}

static void read_item(const ir_graph *graph, ir_node *node) {
    const ir_table *table = &graph->tables.items[node->index];
    const uint32_t length = table->packed_length ? table->packed_length : table->entries.count;
    const uint32_t item = (uint32_t)fmin(fmax(ir_get(graph, node->args[0])->value[0], 0), length - 1);
    for (uint32_t i = 0; i < ir_type_width(node->type); i++)
        node->value[i] =
            table->packed_length ? table->packed[i][item] : ir_get(graph, table->entries.items[item])->value[i];
}

void held_tick(held_values *held, ir_moment now, const double *inputs) {
    ir_graph *graph = &held->graph;
    double clocks[IR_CLOCK_COUNT];
    ir_read_clocks(graph->output.size, now, clocks);
    ir_hold_inputs(graph, inputs, held->inputs);
    VEC_EACH (ref, held->changing) {
        ir_node *node = &graph->nodes.items[ref->index];
        if (node->op == IR_CLOCK)
            node->value[0] = clocks[node->index];
        else if (node->op == IR_INPUT)
            memcpy(node->value, held->inputs + graph->inputs.items[node->index].slot,
                   ir_type_width(node->type) * sizeof(double));
        else if (node->op == IR_LOOKUP)
            read_item(graph, node);
        else if (node->op == IR_STATE && held->started)
            memcpy(node->value, held->states[node->index], sizeof node->value);
        else if (node->op == IR_STATE)
            copy_value(ir_get(graph, node->args[0]), node->value);
        else
            ir_evaluate_node(graph, node);
    }
    VEC_EACH (ref, held->changing) {
        const ir_node *node = ir_get(graph, *ref);
        if (node->op == IR_STATE)
            copy_value(ir_get(graph, graph->states.items[node->index].next), held->states[node->index]);
    }
    held->started = true;
}

void held_carry_on(held_values *held, const held_values *previous) {
    for (uint32_t i = 0; held->states && previous->started && i < held->graph.states.count; i++) {
        for (uint32_t k = 0; k < previous->graph.states.count; k++) {
            if (!strcmp(previous->graph.states.items[k].identity, held->graph.states.items[i].identity)) {
                memcpy(held->states[i], previous->states[k], sizeof *held->states);
                held->started = true;
            }
        }
    }
}
