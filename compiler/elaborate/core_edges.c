// The `alias` warning. The library says which fields are band-limited and which have a hard edge; whether an edge is
// smoothed later, by `aa` or `supersample`, is known only when the whole picture is.
#include "compiler/elaborate/core.h"
#include "compiler/elaborate/elaborate.h"

static bool is_band_limited(const elab *e, ir_ref ref) { return map_get(&e->band_limited, &ref, sizeof ref); }

// The one per-pixel field that a node only moves, scales or offsets; or no node.
static ir_ref underlying(const elab *e, const ir_node *node) {
    if (node->op == IR_WARP || node->op == IR_NEG)
        return node->args[0];
    if (node->op != IR_ADD && node->op != IR_SUB && node->op != IR_MUL && node->op != IR_DIV)
        return (ir_ref){0};
    for (int i = 0; i < 2; i++)
        if (ir_domain_of(ir_get(e->graph, node->args[!i])) != IR_DOMAIN_FRAGMENT)
            return node->args[i];
    return (ir_ref){0};
}

static elab_value band_limited(elab *e, const elab_value *args) {
    *map_slot(e->memory, &e->band_limited, &args[0].ref, sizeof args[0].ref) = true;
    return args[0];
}

// `args` are what is shaped, and the result.
static elab_value hard_edged(elab *e, const elab_value *args) {
    if (ir_domain_of(elab_get(e, args[0])) != IR_DOMAIN_FRAGMENT)
        return args[1];
    for (ir_ref at = args[0].ref; at.index; at = underlying(e, ir_get(e->graph, at))) {
        elab_spend(e, 1);
        if (is_band_limited(e, at))
            return args[1];
    }
    VEC_PUSH(e->memory, e->hard_edges, (elab_hard_edge){args[1].ref, e->place.site, e->place.callee});
    return args[1];
}

void elab_warn_of_aliasing(elab *e) {
    if (!e->hard_edges.count)
        return;
    bool *shown = ARENA_NEW(e->memory, bool, e->graph->nodes.count);
    ir_refs waiting = {0};
    VEC_EACH (surface, e->program.surfaces)
        VEC_PUSH(e->memory, waiting, surface->image);
    while (waiting.count) {
        ir_ref at = waiting.items[--waiting.count];
        if (!at.index || shown[at.index] || is_band_limited(e, at))
            continue;
        shown[at.index] = true;
        link_list_needs(&e->program, ir_get(e->graph, at), &waiting);
    }
    VEC_EACH (edge, e->hard_edges) {
        if (!shown[edge->field.index])
            continue;
        diag_warning(e->ws, edge->site, "alias", "%s makes edges sharper than a pixel, which alias", edge->callee);
        diag_hint(e->ws, "pipe the picture into `vis.supersample 4`, or draw the edge with `vis.aa`");
    }
}

const elab_primitive elab_core_edges[] = {
    {"bandLimited", "Field", .run = band_limited},
    {"hardEdged", "Field, Field", .run = hard_edged},
    {0},
};
