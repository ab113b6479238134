// Checks what the host will be asked to work out: audio signals, scans' beams and videos' positions.
// Needs a linked graph.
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

// A host runs neither loops nor externs. Returns false after reporting one.
static bool check_is_plain(const ir_graph *graph, const bool *needed, const char *what) {
    for (uint32_t i = 1; i < graph->nodes.count; i++) {
        const ir_node *node = &graph->nodes.items[i];
        if (needed[i] && (node->op == IR_LOOP || node->op == IR_CALL)) {
            diag_error(graph->ws, node->span, "no-common-domain",
                       "no common domain: %s cannot depend on a loop or an extern", what);
            return false;
        }
    }
    return true;
}

void link_check_signals(const ir_graph *graph) {
    arena *memory = &graph->ws->memory;
    if (check_is_plain(graph, ir_find_signal_needs(graph, memory), "an audio signal") &&
        check_is_plain(graph, ir_find_playback_needs(graph, memory), "a video's position"))
        check_budget(graph);
}
