// What a tick costs on a Cortex-M4, in instructions. The figures are fitted to `./run bench mcu`.
#include "backends/bytecode/bytecode.h"
#include "vm/machine.h"

#include <math.h>

enum { FOR_A_SKIPPED_OP = 10, FOR_AN_OP = 95, FOR_A_ROW = 170, FOR_A_REDUCED_TEXEL = 10, FOR_A_TICK_WORD = 75 };
enum { FOR_A_SMALL_CAPSULE = 5000 }; // A rough figure for 5x5 pixels; its true size is known only on the device.

// For each pixel. A read's is for its address, and then for each channel.
static double cost_of(vvm_op op, unsigned p, const vvm_layer *layer) {
    static const uint16_t costs[VVM_SHOW + 1] = {
        [VVM_POSITION] = 45, [VVM_SHIFT_UP] = 14, [VVM_ADD] = 4,      [VVM_SUB] = 4,      [VVM_ADD_SAT] = 16,
        [VVM_SUB_SAT] = 17,  [VVM_MUL] = 19,      [VVM_MUL_SAT] = 35, [VVM_MUL_ADD] = 22, [VVM_HIGH] = 5,
        [VVM_HIGH_ADD] = 6,  [VVM_RAMP] = 9,      [VVM_MIX] = 35,     [VVM_DIV] = 70,     [VVM_MOD] = 80,
        [VVM_SMOOTH] = 16,   [VVM_DISC] = 6,      [VVM_SQRT] = 60,    [VVM_CBRT] = 70,    [VVM_HYPOT] = 85,
        [VVM_EXP] = 55,      [VVM_LOG] = 50,      [VVM_POW] = 120,    [VVM_SIN] = 25,     [VVM_COS] = 25,
        [VVM_ATAN2] = 100,   [VVM_RANDOM] = 40,   [VVM_NOISE] = 105,  [VVM_STORE] = 7};
    int channels = __builtin_popcount(p);
    if (op == VVM_SLOPES)
        return p == VVM_FLAT_SLOPES ? 100 : 550;
    if (op == VVM_LOOKUP || op == VVM_SAMPLE || op == VVM_LOAD || op == VVM_LOAD_ROW)
        return op == VVM_LOOKUP ? 12 + 8 * channels : op == VVM_LOAD_ROW ? 8 * channels : 30 + 16 * channels;
    if (op == VVM_SHOW)
        return layer->channels * (layer->srgb ? 24 : 8);
    return costs[op] ? costs[op] : 8;
}

static int32_t uniform_at(const vvm *machine, uint16_t index) {
    return index < machine->image.uniforms ? (int32_t)machine->uniforms[index] : 1;
}

// One run of some code over `pixels` of a row, with those caches filled. Every loop is taken to run to its count.
static double cost_of_code(const vvm *machine, const vvm_pass *pass, const uint16_t *at, uint32_t words, double pixels,
                           unsigned filled) {
    double total = 0, repeats[VVM_LOOP_DEPTH + 1] = {1};
    unsigned depth = 0;
    for (const uint16_t *end = at + words; at < end;) {
        const uint16_t *head = at, *operands = head + VVM_HEAD_WORDS;
        vvm_op op = head[0] & 0xFF;
        const vvm_shape *shape = vvm_shape_of(op);
        at = head + shape->words;
        bool wide = !shape->results || operands[shape->results == 1 ? 0 : __builtin_ctz(head[0] >> 8 | 16)] >=
                                           machine->image.uniforms + pass->narrow;
        if (head[1] && !(head[1] & ~filled)) {
            total += FOR_A_SKIPPED_OP;
            continue;
        }
        total += repeats[depth] * (FOR_AN_OP + (op > VVM_NEXT) * (wide ? pixels : 1) *
                                                   cost_of(op, head[0] >> 8, &machine->config.layer));
        if (op == VVM_SKIP && !uniform_at(machine, operands[0]))
            at += operands[1];
        if (op == VVM_LOOP)
            repeats[depth + 1] = repeats[depth] * fmin(fmax(uniform_at(machine, operands[1]), 0), operands[2]);
        depth += (unsigned)(op == VVM_LOOP) - (op == VVM_NEXT);
    }
    return total;
}

static double cost_of_pass(const vvm *machine, uint32_t index) {
    const vvm_pass *pass = &machine->image.passes[index];
    const vvm_pass_state *caches = &machine->passes[index];
    uint32_t plane = pass->kind <= VVM_PASS_REPEAT ? pass->plane : pass->source;
    const vvm_plane_state *target = &machine->planes[plane];
    double rows = (double)target->height * vvm_slices(machine, &machine->image.planes[plane]);
    if (!uniform_at(machine, pass->guard))
        return 0;
    if (pass->kind > VVM_PASS_REPEAT)
        return rows * target->width * (pass->kind == VVM_PASS_SPLAT ? FOR_A_SMALL_CAPSULE : FOR_A_REDUCED_TEXEL);

    const uint16_t *code = machine->image.code + pass->start, *span_code = code + pass->row_words;
    double spans = ceil((double)target->width / machine->span), pixels = target->width / spans;
    unsigned positions = ((1U << caches->cached_positions) - 1) << 1, columns = caches->columns ? VVM_COLUMN_CACHES : 0;
    return rows * (FOR_A_ROW + cost_of_code(machine, pass, code, pass->row_words, 1, columns)) +
           spans * cost_of_code(machine, pass, span_code, pass->span_words, pixels, positions) +
           spans * (rows - 1) * cost_of_code(machine, pass, span_code, pass->span_words, pixels, positions | columns);
}

double bytecode_estimate(vvm *machine) {
    // The second tick, since the first also starts the feedbacks.
    for (int tick = 0; tick < 2; tick++)
        vvm_run_tick_code(machine, tick, tick / 60.0, 1 / 60.0);
    double total = (double)VVM_COUNT(&machine->image, TICK) * FOR_A_TICK_WORD;
    for (uint32_t i = 0; i < VVM_COUNT(&machine->image, PASSES); i++) {
        const vvm_pass *pass = &machine->image.passes[i];
        total += cost_of_pass(machine, i);
        for (uint32_t again = pass->second; pass->kind == VVM_PASS_REPEAT && again <= i; again++)
            total += (uniform_at(machine, pass->source) - 1) * cost_of_pass(machine, again);
    }
    const vvm_layer *layer = &machine->config.layer;
    return total / layer->width / layer->height / layer->depth;
}
