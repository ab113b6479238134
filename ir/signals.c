// What a graph asks its host to work out: audio signals, and the positions of films.
#include "ir/graph.h"

#include <math.h>
#include <stdlib.h>

static void add_media_signals(const ir_graph *graph, arena *memory, ir_media_kind kind, ir_refs *roots) {
    VEC_EACH (media, graph->media)
        for (size_t i = 0; i < COUNT_OF(media->signals) && media->kind == kind; i++)
            VEC_PUSH(memory, *roots, media->signals[i]);
}

ir_refs ir_list_listened(const ir_graph *graph, arena *memory) {
    ir_refs roots = {0};
    VEC_EACH (input, graph->inputs)
        VEC_PUSH(memory, roots, input->signal);
    add_media_signals(graph, memory, IR_MEDIA_BEAM, &roots);
    return roots;
}

static const bool *find_needs(const ir_graph *graph, arena *memory, ir_refs waiting) {
    bool *needed = ARENA_NEW(memory, bool, graph->nodes.count);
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
        for (uint32_t i = 0; node->op == IR_LOOKUP && i < graph->tables.items[node->index].entries.count; i++)
            VEC_PUSH(memory, waiting, graph->tables.items[node->index].entries.items[i]);
    }
    return needed;
}

const bool *ir_find_signal_needs(const ir_graph *graph, arena *memory) {
    return find_needs(graph, memory, ir_list_listened(graph, memory));
}

const bool *ir_find_sound_needs(const ir_graph *graph, arena *memory, bool listened) {
    ir_refs roots = listened ? ir_list_listened(graph, memory) : (ir_refs){0};
    VEC_EACH (patch, graph->patches)
        for (size_t i = 0; i < COUNT_OF(patch->signals); i++)
            VEC_PUSH(memory, roots, patch->signals[i]);
    return find_needs(graph, memory, roots);
}

const bool *ir_find_playback_needs(const ir_graph *graph, arena *memory) {
    ir_refs roots = {0};
    add_media_signals(graph, memory, IR_MEDIA_FILM, &roots);
    return find_needs(graph, memory, roots);
}

static int by_index(const void *a, const void *b) {
    const uint32_t first = ((const ir_ref *)a)->index, second = ((const ir_ref *)b)->index;
    return (first > second) - (first < second);
}

static void note_audio(const ir_graph *graph, arena *memory, ir_ref ref, map *seen, ir_refs *found) {
    if (ir_get(graph, ref)->depends & IR_ON_AUDIO && !(*map_slot(memory, seen, &ref, sizeof ref))++)
        VEC_PUSH(memory, *found, ref);
}

// A patch is a small part of its graph, so this keeps a set of nodes and not a mark for each.
ir_refs ir_list_audio_nodes(const ir_graph *graph, arena *memory, const ir_ref *roots, size_t count) {
    ir_refs found = {0};
    map seen = {0};
    for (size_t i = 0; i < count; i++)
        note_audio(graph, memory, roots[i], &seen, &found);
    for (uint32_t user = 0; user < found.count; user++) {
        const ir_node *node = ir_get(graph, found.items[user]);
        for (size_t i = 0; i < COUNT_OF(node->args); i++)
            note_audio(graph, memory, node->args[i], &seen, &found);
    }
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_index);
    return found;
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
