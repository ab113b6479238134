// Checks what the sound engine will be asked to work out: audio signals and scans' beams. Needs a linked graph.
#include "compiler/link/parts.h"

static void check_budget(const ir_graph *graph) {
    uint32_t stride = ir_beam_stride(graph);
    VEC_EACH (media, graph->media) {
        if (media->kind == IR_MEDIA_BEAM && stride > 1) {
            diag_warning(graph->ws, media->span, "scan-budget",
                         "scan budget: the scans have more than %d samples a tick, so each draws one in %u",
                         IR_BEAM_BUDGET, stride);
            return;
        }
    }
}

void link_check_signals(const ir_graph *graph) {
    const bool *needed = ir_find_signal_needs(graph, &graph->ws->memory);
    for (uint32_t i = 1; i < graph->nodes.count; i++) {
        const ir_node *node = &graph->nodes.items[i];
        if (needed[i] && (node->op == IR_LOOP || node->op == IR_CALL)) {
            diag_error(graph->ws, node->span, "no-common-domain",
                       "no common domain: an audio signal cannot depend on a loop or an extern");
            return;
        }
    }
    check_budget(graph);
}
