// Runs verified span code. Each engine's source file includes this once, for its own instruction set.
#include "blocks.h"
#include "float_maths.h"
#include "float_texels.h"
#include "show.h"
#include "splat.h"

// Runs a jump, and returns the next instruction; `after` is the one that follows it.
static __attribute__((noinline)) const uint16_t *run_jump(const vvm_span *span, vvm_loops *loops, const uint16_t *head,
                                                          const uint16_t *after) {
    vvm_op op = head[0];
    const uint16_t *words = head + VVM_HEAD_WORDS;
    if (op == VVM_SKIP)
        return span->registers[words[0]][0] ? after : after + words[1];
    if ((op == VVM_UNTIL || op == VVM_GATE) && !all_are(span, words[0], op == VVM_UNTIL))
        return after;
    if (op == VVM_UNTIL)
        return vvm_loop_leave(loops);
    if (op == VVM_LOOP) {
        int32_t count = (int32_t)span->registers[words[1]][0];
        *(lane *)span->registers[words[0]] = LANE_ZERO;
        return vvm_loop_enter(loops, words + 2, words[0], count);
    }
    const vvm_loop *loop = &loops->open[loops->depth - 1];
    after = vvm_loop_next(loops);
    *(lane *)span->registers[loop->index_register] = lane_of(loop->index);
    return after;
}

#define IF_BUILT(family, function) (VVM_HAS(family) ? (function) : NULL)
#define AS_FLOAT_ENTRY(id, name, ...) [VVM_##id] = IF_BUILT(FLOAT, run_##name),

// All but the jumps.
static void (*const span_ops[])(const instruction *op) = {[VVM_COLUMN] = run_column,
                                                          [VVM_ROW] = run_row,
                                                          [VVM_SLICE] = run_slice,
                                                          [VVM_POSITION] = run_position,
                                                          [VVM_SHIFT_DOWN] = run_shift_down,
                                                          [VVM_SHIFT_UP] = run_shift_up,
                                                          [VVM_ADD] = run_add,
                                                          [VVM_SUB] = run_sub,
                                                          [VVM_ADD_SAT] = run_add_sat,
                                                          [VVM_SUB_SAT] = run_sub_sat,
                                                          [VVM_MUL] = run_mul,
                                                          [VVM_MUL_SAT] = run_mul_sat,
                                                          [VVM_MUL_ADD] = run_mul_add,
                                                          [VVM_HIGH] = run_high,
                                                          [VVM_HIGH_ADD] = run_high_add,
                                                          [VVM_RAMP] = run_ramp,
                                                          [VVM_MIX] = run_mix,
                                                          [VVM_DIV] = run_div,
                                                          [VVM_MOD] = run_mod,
                                                          [VVM_ABS] = run_abs,
                                                          [VVM_MIN] = run_min,
                                                          [VVM_MAX] = run_max,
                                                          [VVM_CLAMP] = run_clamp,
                                                          [VVM_FLOOR] = run_floor,
                                                          [VVM_FRACT] = run_fract,
                                                          [VVM_LESS] = run_less,
                                                          [VVM_LESS_EQUAL] = run_less_equal,
                                                          [VVM_EQUAL] = run_equal,
                                                          [VVM_SELECT] = run_select,
                                                          [VVM_SMOOTH] = run_smooth,
                                                          [VVM_DISC] = run_disc,
                                                          [VVM_SQRT] = run_sqrt,
                                                          [VVM_CBRT] = run_cbrt,
                                                          [VVM_HYPOT] = run_hypot,
                                                          [VVM_EXP] = run_exp,
                                                          [VVM_LOG] = run_log,
                                                          [VVM_POW] = run_pow,
                                                          [VVM_SIN] = run_sin,
                                                          [VVM_COS] = run_cos,
                                                          [VVM_ATAN2] = run_atan2,
                                                          [VVM_RANDOM] = run_random,
                                                          [VVM_NOISE] = IF_BUILT(NOISE, run_noise),
                                                          [VVM_SLOPES] = IF_BUILT(NOISE, run_slopes),
                                                          [VVM_LOOKUP] = run_lookup,
                                                          [VVM_SAMPLE] = IF_BUILT(PLANES, run_sample),
                                                          [VVM_LOAD] = IF_BUILT(PLANES, run_load),
                                                          [VVM_LOAD_ROW] = IF_BUILT(PLANES, run_load_row),
                                                          [VVM_STORE] = IF_BUILT(PLANES, run_store),
                                                          [VVM_SHOW] = run_show,
                                                          [VVM_FNOISE] = IF_BUILT(FLOAT_NOISE, run_fnoise),
                                                          [VVM_FLOOKUP] = IF_BUILT(FLOAT, run_flookup),
                                                          [VVM_FSAMPLE] = IF_BUILT(FLOAT_PLANES, run_fsample),
                                                          FLOAT_PURE_OPS(AS_FLOAT_ENTRY)};

LANE_FUNCTION void find_operands(instruction *op, const vvm_span *span, size_t count) {
    const uint16_t *word = op->in;
    unsigned widths = 0;
    for (cursor *from = op->from + count; from != op->from;) {
        *--from = register_cursor(span, *--word);
        widths = 2 * widths + (unsigned)from->step;
    }
    op->widths = widths;
}

// The verifier has seen to it that a result has room for a span if an operand does. One that fills a cache is wide.
LANE_FUNCTION void find_results(instruction *op, const vvm_span *span, unsigned wanted, bool wide) {
    lane **to = op->to;
    for (const uint16_t *word = op->words; wanted; wanted >>= 1, word++) {
        if (wanted & 1) {
            size_t index = *word;
            wide |= index >= span->first_cached;
            *to++ = (lane *)span->registers[index] + wide;
            span->wide[index] = wide;
        }
    }
    op->wanted = (unsigned)(to - op->to);
    op->lanes = wide ? span_lanes(span) : 1;
}

static void run_span(const vvm_span *span, const uint16_t *code, uint32_t words) {
    const vvm_span own = *span; // No store can change this one, so its fields stay in registers.
    const vvm_block *const *blocks = VVM_LANES > 1 ? __atomic_load_n(&own.machine->blocks, __ATOMIC_ACQUIRE) : NULL;
    vvm_loops loops;
    instruction op;
    loops.depth = 0;
    op.span = span;
    for (const uint16_t *at = code, *end = code + words; at != end;) {
        const vvm_block *block = blocks ? blocks[at - own.machine->image.code] : NULL;
        if (block && !(block->skips & ~own.filled) && (!block->caches || block->caches & ~own.filled)) {
            run_block(&own, block);
            at += block->words;
            continue;
        }
        const uint16_t *head = at;
        vvm_op name = head[0] & 0xFF;
        const vvm_shape *shape = &vvm_shapes[name];
        at += shape->words;
        if (head[1] && !(head[1] & ~own.filled))
            continue;
        if (shape->role == VVM_ROLE_JUMP) {
            at = run_jump(span, &loops, head, at);
            continue;
        }
        op.p = head[0] >> 8;
        op.words = head + VVM_HEAD_WORDS;
        op.in = at - shape->immediates;
        find_operands(&op, &own, shape->operands);
        bool wide = op.widths || name == VVM_COLUMN || name == VVM_LOAD_ROW;
        if (shape->results == 1)
            find_results(&op, &own, 1, wide);
        else
            find_results(&op, &own, shape->results ? op.p : 0, wide);
        span_ops[name](&op);
    }
}
