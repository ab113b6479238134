// Turns the nodes that the followers need into a list of steps over whole blocks, and runs it.
#include "runtime/audio/followers.h"

#include <assert.h>

static bool is_audio(const ir_node *node) { return ir_domain_of(node) == IR_DOMAIN_AUDIO; }

static void fill(audio_block *block, double value) {
    for (size_t i = 0; i < AUDIO_BLOCK; i++)
        block->samples[i] = value;
}

// Returns the block that will hold a node's samples, given those of the nodes before it.
static audio_block *place(followers *set, arena *memory, const ir_node *node) {
    audio_block *result = ARENA_NEW(memory, audio_block, 1);
    if (is_audio(node)) {
        assert(ir_op_is_maths(node->op));
        signal_step step = {.op = node->op, .index = node->index, .result = result};
        for (size_t arg = 0; arg < COUNT_OF(step.operands); arg++)
            step.operands[arg] = set->blocks[node->args[arg].index];
        VEC_PUSH(memory, set->steps, step);
    } else {
        fill(result, node->value[0]);
    }
    return result;
}

followers followers_open(arena *memory, const ir_graph *graph, track *tracks) {
    followers set = {.clock = ARENA_NEW(memory, audio_block, 1), .tracks = tracks};
    const bool *needed = ir_find_signal_needs(graph, memory);
    audio_block **blocks = set.blocks = ARENA_NEW(memory, audio_block *, graph->nodes.count);
    set.held = held_open(memory, graph, needed);
    for (uint32_t i = 0; i < graph->nodes.count; i++) { // Node 0, an unused operand, counts as the constant 0.
        const ir_node *node = &graph->nodes.items[i];
        if (!needed[i])
            continue;
        if (node->op != IR_TAP)
            blocks[i] = place(&set, memory, node);
        else if (node->part == IR_TAP_MASTER)
            blocks[i] = set.master = ARENA_NEW(memory, audio_block, 1);
        else
            blocks[i] = node->part == IR_TAP_CLOCK ? set.clock : &tracks[node->index].output;
    }
    VEC_EACH (input, graph->inputs)
        if (input->kind == IR_INPUT_FOLLOW)
            VEC_PUSH(memory, set.all,
                     (follower){.signal = blocks[input->signal.index],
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

static void mix_tracks(followers *set) {
    fill(set->master, 0);
    for (const track *each = set->tracks; each < set->tracks + set->held.graph.tracks.count; each++)
        for (size_t i = 0; i < AUDIO_BLOCK; i++)
            set->master->samples[i] += each->output.samples[i];
}

void followers_hold(followers *set, ir_moment now, const double *inputs) {
    held_tick(&set->held, now, inputs);
    VEC_EACH (ref, set->held.changing)
        fill(set->blocks[ref->index], ir_get(&set->held.graph, *ref)->value[0]);
}

void followers_listen(followers *set, int64_t first_sample) {
    for (int i = 0; i < AUDIO_BLOCK; i++)
        set->clock->samples[i] = (double)(first_sample + i) / AUDIO_RATE;
    if (set->master)
        mix_tracks(set);
    VEC_EACH (step, set->steps)
        for (size_t i = 0; i < AUDIO_BLOCK; i++)
            step->result->samples[i] = ir_evaluate(step->op, step->index, 0, step->operands[0]->samples[i],
                                                   step->operands[1]->samples[i], step->operands[2]->samples[i]);
    VEC_EACH (envelope, set->all)
        follow(envelope);
}

void followers_report(const followers *set, size_t heard, double *inputs) {
    VEC_EACH (envelope, set->all)
        inputs[envelope->slot] = fmin(fmax(envelope->levels[heard], envelope->min), envelope->max);
}
