#include "runtime/audio/followers.h"

static void open_signals(followers *set, mixer *desk) {
    const ir_graph *graph = &desk->board.held.graph;
    arena *memory = desk->board.memory;
    const ir_refs roots = ir_list_listened(graph, memory);
    set->code = patch_open(&desk->board, roots.items, roots.count, desk->done);
    set->blocks = ARENA_NEW(memory, audio_block *, graph->nodes.count);
    VEC_EACH (root, roots)
        if (!set->blocks[root->index] && root->index)
            set->blocks[root->index] = patch_block(&desk->board, &set->code, *root);
    set->blocks[0] = ARENA_NEW(memory, audio_block, 1);
    set->memory = patch_new_memory(memory, set->code.steps.count, set->code.line_length);
}

followers followers_open(mixer *desk) {
    const ir_graph *graph = &desk->board.held.graph;
    arena *memory = desk->board.memory;
    followers set = {0};
    open_signals(&set, desk);
    VEC_EACH (input, graph->inputs)
        if (input->kind == IR_INPUT_FOLLOW)
            VEC_PUSH(memory, set.all,
                     (follower){.signal = set.blocks[input->signal.index],
                                .name = input->name,
                                .slot = input->slot,
                                .min = input->min,
                                .max = input->max,
                                .attack = audio_decay(input->attack),
                                .release = audio_decay(input->release)});
    return set;
}

static void follow(follower *envelope) {
    double level = envelope->levels[0] = audio_settle(envelope->levels[AUDIO_BLOCK]);
    for (size_t i = 0; i < AUDIO_BLOCK; i++) {
        double sample = envelope->signal->samples[i], size = isfinite(sample) ? fabs(sample) : 0;
        level = size + (level - size) * (size > level ? envelope->attack : envelope->release);
        envelope->levels[i + 1] = level;
    }
}

void followers_listen(followers *set, const unit_context *context) {
    patch_run(&set->code, set->memory, context);
    VEC_EACH (envelope, set->all)
        follow(envelope);
}

void followers_report(const followers *set, size_t heard, double *inputs) {
    VEC_EACH (envelope, set->all)
        inputs[envelope->slot] = fmin(fmax(envelope->levels[heard], envelope->min), envelope->max);
}
