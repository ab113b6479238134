// Checks what the host will be asked to work out: audio signals, scans' beams and videos' positions.
// Needs a linked graph.
#include "compiler/link/parts.h"

#include "ir/base/limits.h"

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

// A voice runs ahead of the tracks, and a track's effects before the mix, so neither can hear what comes later.
static void check_patches(const ir_graph *graph) {
    double delayed = 0;
    VEC_EACH (patch, graph->patches) {
        const ir_refs nodes = ir_list_audio_nodes(graph, &graph->ws->memory, patch->signals, COUNT_OF(patch->signals));
        VEC_EACH (ref, nodes) {
            const ir_node *node = ir_get(graph, *ref);
            if (node->op == IR_UNIT && node->part == IR_UNIT_DELAY)
                delayed += (double)node->index * (patch->kind == IR_PATCH_VOICE ? IR_TRACK_VOICES : 1);
            const bool is_early = patch->kind == IR_PATCH_VOICE   ? node->part != IR_TAP_CLOCK
                                  : patch->kind == IR_PATCH_TRACK ? node->part == IR_TAP_MASTER
                                                                  : false;
            if (node->op != IR_TAP || !is_early)
                continue;
            diag_error(graph->ws, patch->span, "no-common-domain", "no common domain: %s",
                       patch->kind == IR_PATCH_VOICE ? "an instrument cannot read a track's sound"
                                                     : "a track's effects cannot read the master that it is part of");
            diag_hint(graph->ws, "turn that sound into a tick value with `follow`");
            return;
        }
        if (delayed > LIMIT_DELAY_SAMPLES)
            diag_limit(graph->ws, patch->span,
                       "audio delays may hold %d samples in all, with an instrument's counted %d times",
                       LIMIT_DELAY_SAMPLES, IR_TRACK_VOICES);
    }
}

void link_check_signals(const ir_graph *graph) {
    arena *memory = &graph->ws->memory;
    check_patches(graph);
    if (check_is_plain(graph, ir_find_sound_needs(graph, memory, true), "an audio signal") &&
        check_is_plain(graph, ir_find_playback_needs(graph, memory), "a video's position"))
        check_budget(graph);
}
