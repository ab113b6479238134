// Builds the field graph: interns nodes, infers what each depends on, and evaluates the constant ones.
#include "ir/graph.h"

#include "ir/base/limits.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

uint32_t ir_type_width(ir_type type) {
    static const uint8_t widths[] = {1, 1, 2, 3, 4, 4, 4, 4};
    return widths[type];
}

const char *ir_type_name(ir_type type) {
    static const char *const names[] = {"Float", "Bool", "Vec2", "Vec3", "Vec4", "Color", "OKLab", "YUV"};
    return names[type];
}

const char *ir_domain_name(ir_domain domain) {
    static const char *const names[] = {"const", "tick", "fragment", "audio"};
    return names[domain];
}

ir_domain ir_domain_of(const ir_node *node) {
    if (node->depends & IR_ON_AUDIO)
        return IR_DOMAIN_AUDIO;
    if (node->depends & IR_ON_PIXEL || node->reads_carry)
        return IR_DOMAIN_FRAGMENT;
    return node->depends || node->binders ? IR_DOMAIN_TICK : IR_DOMAIN_CONST;
}

bool ir_is_plane(const ir_node *node) {
    return node->op == IR_STORE || node->op == IR_HISTORY || node->op == IR_SPLAT || node->op == IR_SCATTER ||
           node->op == IR_MEDIA || (node->op == IR_CANVAS && !node->part);
}

ir_shape ir_shape_of(const ir_graph *graph, const ir_node *plane) {
    const ir_ref *args = plane->args;
    if (plane->op == IR_STORE)
        return (ir_shape){args[1], args[2], args[3], (ir_format)plane->part, plane->slices};
    if (plane->op == IR_SPLAT || plane->op == IR_SCATTER)
        return (ir_shape){args[2], args[3], args[2], IR_FORMAT_FLOAT, plane->slices};
    bool beam = graph->media.items[plane->index].kind == IR_MEDIA_BEAM;
    return (ir_shape){args[0], args[1], args[0], beam ? IR_FORMAT_FLOAT : IR_FORMAT_WIDE, 1};
}

const uint16_t *ir_paint(const ir_graph *graph, const ir_media *still) {
    arena *memory = &graph->ws->memory;
    uint16_t *texels = ARENA_NEW(memory, uint16_t, (size_t)IR_MEDIA_CHANNELS * still->view.width * still->view.height);
    still->asset->paint(still->asset->subject, memory, &still->view, texels);
    return texels;
}

ir_graph *ir_graph_new(workspace *ws) {
    ir_graph *graph = ARENA_NEW(&ws->memory, ir_graph, 1);
    graph->ws = ws;
    VEC_PUSH(&ws->memory, graph->nodes, (ir_node){.op = IR_CONST});
    return graph;
}

static void need(const ir_graph *graph, ir_refs *needs, ir_ref ref) {
    if (ref.index)
        VEC_PUSH(&graph->ws->memory, *needs, ref);
}

void ir_list_needs(const ir_graph *graph, const ir_node *node, ir_refs *needs) {
    for (size_t i = 0; i < COUNT_OF(node->args); i++)
        need(graph, needs, node->args[i]);
    if (node->op == IR_LOOKUP) {
        VEC_EACH (entry, graph->tables.items[node->index].entries)
            need(graph, needs, *entry);
    } else if (node->op == IR_LOOP) {
        const ir_loop *loop = &graph->loops.items[node->index];
        need(graph, needs, loop->count);
        need(graph, needs, loop->until);
        VEC_EACH (carry, loop->carries) {
            need(graph, needs, carry->init);
            need(graph, needs, carry->next);
        }
    }
}

void ir_list_sources(const ir_graph *graph, const ir_node *node, ir_refs *needs) {
    if (node->op == IR_STATE) {
        need(graph, needs, graph->states.items[node->index].next);
    } else if (node->op == IR_INPUT) {
        need(graph, needs, graph->inputs.items[node->index].signal);
    } else if (node->op == IR_MEDIA) {
        for (size_t i = 0; i < COUNT_OF(graph->media.items->signals); i++)
            need(graph, needs, graph->media.items[node->index].signals[i]);
    } else if (node->op == IR_HISTORY) {
        const ir_memory *memory = &graph->memories.items[node->index];
        const ir_ref parts[] = {memory->store, memory->init, memory->restart, memory->awake, memory->rounds};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            need(graph, needs, parts[i]);
    }
}

static void inherit(const ir_graph *graph, ir_node *node, ir_ref operand) {
    const ir_node *from = ir_get(graph, operand);
    node->depends |= from->depends;
    node->binders |= from->binders;
    node->reads_carry |= from->reads_carry;
}

static void inherit_loop(const ir_graph *graph, ir_node *node) {
    const ir_loop *loop = &graph->loops.items[node->index];
    inherit(graph, node, loop->count);
    inherit(graph, node, loop->until);
    VEC_EACH (carry, loop->carries) {
        inherit(graph, node, carry->init);
        inherit(graph, node, carry->next);
    }
    node->binders &= (uint16_t) ~(1U << loop->depth);
    node->reads_carry &= node->binders != 0;
    node->depends |= IR_ON_TIME;
}

static void infer_dependence(const ir_graph *graph, ir_node *node) {
    node->depends = node->binders = 0;
    node->reads_carry = false;
    for (size_t i = 0; i < COUNT_OF(node->args); i++)
        inherit(graph, node, node->args[i]);

    switch (node->op) {
    case IR_CLOCK: node->depends = node->index <= IR_CLOCK_DT ? IR_ON_TIME : IR_ON_SIZE; break;
    case IR_INPUT:
    case IR_ARGUMENT:
    case IR_CALL:
    case IR_STATE: node->depends |= IR_ON_TIME; break;
    case IR_UV: node->depends = IR_ON_PIXEL | IR_ON_UV; break;
    case IR_COLUMN:
    case IR_ROW:
    case IR_SLICE:
    case IR_PITCH:
    case IR_SAMPLE:
    case IR_LOAD: node->depends |= IR_ON_PIXEL; break;
    case IR_Z: node->depends |= IR_ON_PIXEL | IR_ON_Z; break;
    case IR_LOOKUP: node->depends |= node->part == IR_LOOKUP_ITEM ? IR_ON_TIME : IR_ON_PIXEL; break;
    case IR_WARP: // Its subject sees the new coordinate, and no other.
        node->depends &= (uint16_t) ~(IR_ON_UV | (node->args[2].index ? IR_ON_Z : 0));
        node->depends |= ir_get(graph, node->args[1])->depends | ir_get(graph, node->args[2])->depends;
        break;
    case IR_STORE:
    case IR_HISTORY:
    case IR_SPLAT:
    case IR_SCATTER:
    case IR_MEDIA: node->depends = IR_ON_PIXEL | IR_ON_TIME; break;
    case IR_CANVAS: node->depends = node->part ? node->depends | IR_ON_SIZE : IR_ON_PIXEL | IR_ON_TIME; break;
    case IR_REDUCE: node->depends = IR_ON_REDUCED | IR_ON_TIME; break;
    case IR_TAP:
    case IR_UNIT: node->depends |= IR_ON_AUDIO; break;
    case IR_LOOP_VAR:
    case IR_LOOP_INDEX:
        node->binders = (uint16_t)(1U << graph->loops.items[node->index].depth);
        node->reads_carry = node->op == IR_LOOP_VAR;
        break;
    case IR_LOOP: inherit_loop(graph, node); break;
    case IR_CONST:
    case IR_PACK:
    case IR_PART:
    case IR_DDX:
    case IR_DDY:
    case IR_GRAD:
    case IR_ANY_MATHS_OP:
    case IR_ANY_PLAN_OP: break;
    }
}

static double component(const ir_graph *graph, ir_ref ref, uint32_t part) {
    const ir_node *node = ir_get(graph, ref);
    return node->value[ir_type_width(node->type) > 1 ? part : 0];
}

void ir_evaluate_node(const ir_graph *graph, ir_node *node) {
    const ir_ref *args = node->args;
    memset(node->value, 0, sizeof node->value);
    for (uint32_t i = 0; i < ir_type_width(node->type); i++) {
        if (ir_op_is_maths(node->op))
            node->value[i] = ir_evaluate(node->op, node->index, 0, component(graph, args[0], i),
                                         component(graph, args[1], i), component(graph, args[2], i));
        else if (node->op == IR_PACK)
            node->value[i] = component(graph, args[i], 0);
        else if (node->op == IR_PART || node->op == IR_WARP)
            node->value[i] = component(graph, args[0], node->op == IR_PART ? node->part : i);
    }
}

static bool reads_a_literal(const ir_graph *graph, const ir_node *node) {
    for (size_t i = 0; i < COUNT_OF(node->args); i++) {
        const ir_node *operand = ir_get(graph, node->args[i]);
        if (operand->op != IR_CONST || operand->span.file)
            return true;
    }
    return false;
}

static uint32_t *find_slot(ir_graph *graph, const ir_node *node) {
    if (node->op != IR_CONST)
        return map_slot(&graph->ws->memory, &graph->interned, node, offsetof(ir_node, depends));
    struct {
        double value[4];
        ir_type type;
        volta_span site;
    } key = {{node->value[0], node->value[1], node->value[2], node->value[3]}, node->type, node->span};
    return map_slot(&graph->ws->memory, &graph->interned, &key, sizeof key);
}

ir_ref ir_add(ir_graph *graph, ir_node node) {
    if (node.op == IR_PART && ir_get(graph, node.args[0])->op == IR_PACK)
        return ir_get(graph, node.args[0])->args[node.part];
    volta_span span = node.span;
    infer_dependence(graph, &node);
    if (node.op != IR_CONST && ir_domain_of(&node) == IR_DOMAIN_CONST) {
        ir_evaluate_node(graph, &node);
        if (!reads_a_literal(graph, &node))
            node = (ir_node){.op = IR_CONST,
                             .type = node.type,
                             .value = {node.value[0], node.value[1], node.value[2], node.value[3]}};
    }
    uint32_t *slot = find_slot(graph, &node);
    if (!*slot) {
        if (graph->nodes.count > LIMIT_NODES)
            diag_limit(graph->ws, span, "the field graph has more than %d nodes", LIMIT_NODES);
        *slot = VEC_PUSH(&graph->ws->memory, graph->nodes, node);
    }
    return (ir_ref){*slot};
}

ir_ref ir_number(ir_graph *graph, double value) {
    return ir_add(graph, (ir_node){.op = IR_CONST, .type = IR_FLOAT, .value = {value}});
}

void ir_hold_inputs(const ir_graph *graph, const double *given, double *held) {
    VEC_EACH (input, graph->inputs)
        for (uint32_t slot = input->slot; slot < input->slot + ir_type_width(input->type); slot++)
            held[slot] = isfinite(given[slot]) ? fmin(fmax(given[slot], input->min), input->max) : input->min;
}
