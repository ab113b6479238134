// Gives media their sizes as they are linked.
#include "compiler/link/parts.h"

#include "ir/base/limits.h"

#include <assert.h>
#include <string.h>

static bool is_like(const ir_media *a, const ir_media *b) {
    if (a->kind != b->kind || a->kind == IR_MEDIA_BEAM || a->view.width != b->view.width ||
        a->view.height != b->view.height)
        return false;
    if (a->kind == IR_MEDIA_INPUT)
        return !strcmp(a->name, b->name);
    bool alike = a->asset->subject == b->asset->subject && a->asset->rate == b->asset->rate &&
                 a->playback.start == b->playback.start && a->playback.speed == b->playback.speed &&
                 a->playback.loops == b->playback.loops && ir_same(a->signals[0], b->signals[0]);
    for (int axis = 0; axis < 2; axis++)
        alike &= a->view.pitch[axis] == b->view.pitch[axis] && a->view.centre[axis] == b->view.centre[axis];
    return alike;
}

static uint32_t find_or_add(ir_graph *graph, ir_media media) {
    bool name_taken = false;
    for (uint32_t i = 0; i < graph->media.count; i++) {
        if (is_like(&graph->media.items[i], &media))
            return i;
        name_taken |= !strcmp(graph->media.items[i].name, media.name);
    }
    if (graph->media.count >= LIMIT_ASSETS)
        diag_limit(graph->ws, media.span, "a program may show pictures and texts at %d sizes in all", LIMIT_ASSETS);
    if (name_taken)
        media.name = text_format(&graph->ws->memory, "%s#%u", media.name, graph->media.count);
    return VEC_PUSH(&graph->ws->memory, graph->media, media);
}

ir_ref link_media(ir_graph *graph, ir_media media, ir_node node) {
    double view[3][2];
    for (int i = 0; i < 3; i++) {
        const ir_node *given = ir_get(graph, node.args[i]);
        assert(ir_domain_of(given) == IR_DOMAIN_CONST);
        memcpy(view[i], given->value, sizeof view[i]);
        // Plain constants, so that two reads of one view are one node.
        node.args[i] = ir_add(graph, (ir_node){.op = IR_CONST, .type = IR_VEC2, .value = {view[i][0], view[i][1]}});
    }
    if (!(view[0][0] >= 1 && view[0][1] >= 1 && view[0][0] <= LIMIT_SIDE && view[0][1] <= LIMIT_SIDE))
        diag_limit(graph->ws, node.span, "a plane may have 1 to %d pixels a side", LIMIT_SIDE);
    media.view =
        (ir_view){(uint32_t)view[0][0], (uint32_t)view[0][1], {view[1][0], view[1][1]}, {view[2][0], view[2][1]}};
    node.index = find_or_add(graph, media);
    return ir_add(graph, node);
}
