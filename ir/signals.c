// What a graph asks its host to work out: audio signals, and the positions of films.
#include "ir/graph.h"

#include <math.h>

static const bool *find_needs(const ir_graph *graph, arena *memory, ir_refs waiting, ir_media_kind kind) {
    bool *needed = ARENA_NEW(memory, bool, graph->nodes.count);
    VEC_EACH (media, graph->media)
        for (size_t i = 0; i < COUNT_OF(media->signals) && media->kind == kind; i++)
            VEC_PUSH(memory, waiting, media->signals[i]);
    while (waiting.count) {
        ir_ref at = waiting.items[--waiting.count];
        const ir_node *node = ir_get(graph, at);
        if (needed[at.index])
            continue;
        needed[at.index] = true;
        for (size_t i = 0; i < COUNT_OF(node->args) && ir_domain_of(node) != IR_DOMAIN_CONST; i++)
            VEC_PUSH(memory, waiting, node->args[i]);
        if (node->op == IR_STATE)
            VEC_PUSH(memory, waiting, graph->states.items[node->index].next);
    }
    return needed;
}

const bool *ir_find_signal_needs(const ir_graph *graph, arena *memory) {
    ir_refs heard = {0};
    VEC_EACH (input, graph->inputs)
        VEC_PUSH(memory, heard, input->signal);
    return find_needs(graph, memory, heard, IR_MEDIA_BEAM);
}

const bool *ir_find_playback_needs(const ir_graph *graph, arena *memory) {
    return find_needs(graph, memory, (ir_refs){0}, IR_MEDIA_FILM);
}

uint32_t ir_beam_stride(const ir_graph *graph) {
    double samples = 0;
    VEC_EACH (media, graph->media)
        samples += media->kind == IR_MEDIA_BEAM ? ceil(IR_SAMPLE_RATE / graph->output.sim_rate) : 0;
    return (uint32_t)fmax(ceil(samples / IR_BEAM_BUDGET), 1);
}

bool ir_follows_sound(const ir_graph *graph) {
    bool follows = false;
    VEC_EACH (media, graph->media)
        follows |= media->kind == IR_MEDIA_BEAM;
    VEC_EACH (input, graph->inputs)
        follows |= ir_input_is_heard(input);
    return follows;
}
