// Decides which planes live with the lights under a map of points. A plane of the output's size does, unless something
// reads it through space: under a warp or a derivative, at another position, as a whole, or to draw on the grid.
#include "compiler/link/parts.h"

typedef struct {
    ir_ref node;
    link_home home;
} visit;

typedef struct {
    const link_program *program;
    const ir_graph *graph;
    link_homes homes;
    VEC(visit) waiting;
    ir_refs needs;
} walker;

bool link_is_shared(const ir_node *node) { return ir_is_plane(node) || node->op == IR_STATE || node->op == IR_INPUT; }

static bool is_clock(const ir_graph *graph, ir_ref ref, ir_clock clock) {
    return ir_get(graph, ref)->op == IR_CLOCK && ir_get(graph, ref)->index == clock;
}

static bool is_clock_pair(const ir_graph *graph, ir_ref ref, ir_clock first, ir_clock second) {
    const ir_node *pair = ir_get(graph, ref);
    return pair->op == IR_PACK && is_clock(graph, pair->args[0], first) && is_clock(graph, pair->args[1], second);
}

static ir_ref store_of(const ir_graph *graph, ir_ref plane) {
    const ir_node *node = ir_get(graph, plane);
    return node->op == IR_HISTORY ? graph->memories.items[node->index].store : plane;
}

static bool has_canvas_shape(const ir_graph *graph, const ir_node *store) {
    return store->op == IR_STORE && !store->slices &&
           is_clock_pair(graph, store->args[1], IR_CLOCK_WIDTH, IR_CLOCK_HEIGHT) &&
           is_clock_pair(graph, store->args[2], IR_CLOCK_PIXEL, IR_CLOCK_PIXEL);
}

static bool is_by_index(const ir_node *read) { return read->op == IR_LOAD && read->part == IR_EDGE_RUN_ON; }

static bool is_in_place(const ir_graph *graph, const ir_node *read) {
    if (!ir_op_reads_plane(read->op) || read->args[2].index)
        return false;
    const ir_node *place = ir_get(graph, read->args[1]);
    if (read->op == IR_SAMPLE)
        return place->op == IR_UV;
    return place->op == IR_PACK && ir_get(graph, place->args[0])->op == IR_COLUMN &&
           ir_get(graph, place->args[1])->op == IR_ROW;
}

static bool moves_subject(const ir_node *node) {
    return node->op == IR_WARP || node->op == IR_DDX || node->op == IR_DDY || node->op == IR_GRAD;
}

static void add_visit(walker *w, ir_ref node, link_home home) {
    if (link_is_shared(ir_get(w->graph, node)))
        home = w->homes.wired[store_of(w->graph, node).index] ? LINK_AT_LIGHTS : LINK_ON_GRID;
    if (node.index && !w->homes.needed[home][node.index]) {
        w->homes.needed[home][node.index] = true;
        VEC_PUSH(&w->graph->ws->memory, w->waiting, (visit){node, home});
    }
}

// Marks all that the image needs. While `deciding`, whatever is moved counts as being on the grid, and a plane that is
// read from there goes to the grid too.
static void walk(walker *w, ir_ref image, bool deciding) {
    for (int home = 0; home < LINK_HOME_COUNT; home++)
        w->homes.needed[home] = ARENA_NEW(&w->graph->ws->memory, bool, w->graph->nodes.count);
    for (add_visit(w, image, LINK_AT_LIGHTS); w->waiting.count;) {
        const visit at = w->waiting.items[--w->waiting.count];
        const ir_node *node = ir_get(w->graph, at.node);
        const bool keeps_plane = is_by_index(node) || (at.home == LINK_AT_LIGHTS && is_in_place(w->graph, node));
        w->needs.count = 0;
        link_list_needs(w->program, node, &w->needs);
        VEC_EACH (need, w->needs) {
            if (deciding && !keeps_plane && node->op != IR_HISTORY)
                w->homes.wired[store_of(w->graph, *need).index] = false;
            const bool moved = deciding && moves_subject(node) && ir_same(*need, node->args[0]);
            add_visit(w, *need, moved ? LINK_ON_GRID : at.home);
        }
        // A memory may have gone to the grid since its history was visited, and its `init` goes with it.
        if (deciding && node->op == IR_STORE && node->index)
            add_visit(w, w->graph->memories.items[node->index - 1].init, at.home);
    }
}

static bool follows_output(const link_program *program, const ir_node *node) {
    if (node->op == IR_CANVAS && node->part == LINK_CANVAS_PLANE)
        return !link_find_surface(program, program->canvas_names.items[node->index])->size.width;
    return (node->op == IR_STORE || node->op == IR_SPLAT || node->op == IR_SCATTER) &&
           ir_get(program->graph, ir_shape_of(program->graph, node).size)->depends & IR_ON_SIZE;
}

link_homes link_find_homes(const link_program *program, ir_ref image) {
    const ir_graph *graph = program->graph;
    walker w = {.program = program, .graph = graph};
    w.homes.wired = ARENA_NEW(&graph->ws->memory, bool, graph->nodes.count);
    for (uint32_t i = 1; i < graph->nodes.count; i++)
        w.homes.wired[i] = has_canvas_shape(graph, &graph->nodes.items[i]);
    walk(&w, image, true);
    walk(&w, image, false);
    for (ir_ref ref = {1}; ref.index < graph->nodes.count; ref.index++) {
        w.homes.wired[ref.index] = w.homes.wired[store_of(graph, ref).index];
        w.homes.uses_grid |= w.homes.needed[LINK_ON_GRID][ref.index] && follows_output(program, ir_get(graph, ref));
    }
    return w.homes;
}
