// Runs tick code. The maths is total, as docs/ops.md defines it.
#include "tick.h"

#include "lattice.h"
#include "machine.h"
#include "tick_maths.h"

void vvm_tick_reset(double *states, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        states[i] = __builtin_nan("");
}

static double finite_or_zero(double x) { return vvm_is_finite(x) ? x : 0; }
static double lesser(double a, double b) { return b < a ? b : a; }
static double greater(double a, double b) { return a < b ? b : a; }

static double floor_of(double x) { return VVM_HAS(SPEED) ? vvm_quick_floor(x) : vvm_floor(x); }

static __attribute__((noinline)) double read_lattice(vvm_tick_op op, double a, double b, double c,
                                                     const uint16_t *words) {
    const double at[] = {a, b, c};
    double parts[4];
    if (op != VVM_TICK_NOISE || !VVM_HAS(NOISE))
        return (VVM_HAS(SPEED) ? vvm_quick_random : vvm_random)(vvm_salt(words), at,
                                                                op == VVM_TICK_TILED ? VVM_LATTICE_MASK : UINT32_MAX);
    vvm_noise(vvm_salt(words), at, parts, words[2] + 1U);
    return parts[words[2]];
}

// A double as two words, since an image is aligned only to four bytes.
typedef struct __attribute__((may_alias)) {
    uint32_t low, high;
} stored_double;

static inline __attribute__((always_inline)) double load(const stored_double *from) {
    return vvm_from_bits((uint64_t)from->high << 32 | from->low);
}

// The result of a pure op; `words` are its immediates.
static inline __attribute__((always_inline)) double evaluate(const vvm_tick_machine *machine, vvm_tick_op op, double a,
                                                             double b, const stored_double *c, const uint16_t *words) {
    switch (op) {
    case VVM_TICK_MOVE: return a;
    case VVM_TICK_CLOCK: return machine->clocks[words[0]];
    case VVM_TICK_INPUT: return machine->inputs[words[0]];
    case VVM_TICK_STATE: return vvm_is_finite(machine->states[words[0]]) ? machine->states[words[0]] : a;
    case VVM_TICK_ADD: return a + b;
    case VVM_TICK_SUB: return a - b;
    case VVM_TICK_MUL: return a * b;
    case VVM_TICK_DIV: return vvm_divide(a, b);
    case VVM_TICK_MOD: return VVM_HAS(SPEED) ? vvm_quick_modulo(a, b) : vvm_modulo(a, b);
    case VVM_TICK_NEG: return -a;
    case VVM_TICK_ABS: return __builtin_fabs(a);
    case VVM_TICK_MIN: return lesser(a, b);
    case VVM_TICK_MAX: return greater(a, b);
    case VVM_TICK_FLOOR: return floor_of(a);
    case VVM_TICK_FRACT: return a - floor_of(a);
    case VVM_TICK_MIX: return a + (b - a) * load(c);
    case VVM_TICK_SQRT: return vvm_sqrt(a);
    case VVM_TICK_CBRT: return vvm_cbrt(a);
    case VVM_TICK_EXP: return vvm_exp(a);
    case VVM_TICK_LOG: return vvm_log(a);
    case VVM_TICK_POW: return vvm_pow(a, b);
    case VVM_TICK_SIN: return vvm_sin(a, 0);
    case VVM_TICK_COS: return vvm_sin(a, 1);
    case VVM_TICK_ATAN2: return vvm_atan2(a, b);
    case VVM_TICK_HYPOT: return vvm_hypot(a, b);
    case VVM_TICK_LESS: return a < b;
    case VVM_TICK_LESS_EQUAL: return a <= b;
    case VVM_TICK_EQUAL: return a == b;
    case VVM_TICK_AND: return vvm_is_not_zero(a) && vvm_is_not_zero(b);
    case VVM_TICK_OR: return vvm_is_not_zero(a) || vvm_is_not_zero(b);
    case VVM_TICK_NOT: return !vvm_is_not_zero(a);
    case VVM_TICK_SELECT: return vvm_is_not_zero(a) ? b : load(c);
    case VVM_TICK_NOISE:
    case VVM_TICK_TILED:
    case VVM_TICK_RANDOM: return read_lattice(op, a, b, load(c), words);
    case VVM_TICK_WAVE: return VVM_HAS(SPEED) ? vvm_wave(a) * b + load(c) : 0;
    case VVM_TICK_LOOP:
    case VVM_TICK_ARGUMENT:
    case VVM_TICK_CALL:
    case VVM_TICK_KEEP:
    case VVM_TICK_EXPORT:
    case VVM_TICK_UNTIL:
    case VVM_TICK_NEXT: break;
    }
    return 0;
}

typedef struct {
    vvm_loops loops;
    double arguments[VVM_MOST_ARGUMENTS];
} tick_progress;

// Runs an op that does more than give a result, and returns the next instruction; or NULL if the run was cancelled.
// `after` is the instruction that follows it.
static __attribute__((noinline)) const uint16_t *perform(const vvm_tick_machine *machine, tick_progress *progress,
                                                         const uint16_t *head, double a, const uint16_t *after) {
    const vvm_tick_op op = head[0];
    const uint16_t last = after[-1];
    vvm_loops *loops = &progress->loops;
    if (op == VVM_TICK_EXPORT) {
        machine->export(machine->user, last, a);
    } else if (op == VVM_TICK_KEEP) {
        machine->states[last] = finite_or_zero(a);
    } else if (op == VVM_TICK_ARGUMENT) {
        progress->arguments[last] = a;
    } else if (op == VVM_TICK_CALL) {
        machine->registers[head[1]] = finite_or_zero(machine->call(machine->user, last, progress->arguments));
    } else if (op == VVM_TICK_LOOP) {
        machine->registers[head[1]] = 0;
        return vvm_loop_enter(loops, after - 2, head[1], a > 0 ? (int32_t)lesser(a, after[-2]) : 0);
    } else if (op == VVM_TICK_UNTIL) {
        return vvm_is_not_zero(a) ? vvm_loop_leave(loops) : after;
    } else {
        if (vvm_is_set(machine->cancel))
            return NULL;
        const vvm_loop *loop = &loops->open[loops->depth - 1];
        after = vvm_loop_next(loops);
        machine->registers[loop->index_register] = loop->index;
    }
    return after;
}

// `banks` has the registers and then the constants.
static inline __attribute__((always_inline)) const stored_double *find_operand(const stored_double *const banks[2],
                                                                               size_t operand) {
    return banks[operand / VVM_TICK_CONSTANT] + operand % VVM_TICK_CONSTANT;
}

// Most of tick code is these three ops, so they have a loop that does not look their shapes up. Returns the first
// instruction that is some other op.
static __attribute__((noinline)) const uint16_t *
run_arithmetic(const uint16_t *at, const uint16_t *end, const stored_double *const banks[2], double *registers) {
    for (; at != end && (*at == VVM_TICK_ADD || *at == VVM_TICK_SUB || *at == VVM_TICK_MUL); at += 4) {
        const double a = load(find_operand(banks, at[2])), b = load(find_operand(banks, at[3]));
        registers[at[1]] = *at == VVM_TICK_MUL ? a * b : *at == VVM_TICK_ADD ? a + b : a - b;
    }
    return at;
}

void vvm_tick_run(const vvm_tick_program *program, const vvm_tick_machine *machine) {
    static const stored_double nothing;
    const stored_double *const banks[] = {(const stored_double *)machine->registers,
                                          (const stored_double *)program->constants};
    tick_progress progress;
    if (program->extern_count)
        VVM_CLEAR(progress.arguments, sizeof progress.arguments);
    progress.loops.depth = 0;
    for (const uint16_t *at = program->code, *end = at + program->words; at && at != end;) {
        const vvm_tick_op op = at[0];
        if (VVM_HAS(SPEED) && (op == VVM_TICK_ADD || op == VVM_TICK_SUB || op == VVM_TICK_MUL)) {
            at = run_arithmetic(at, end, banks, machine->registers);
            continue;
        }
        const vvm_shape *shape = &vvm_tick_shapes[op];
        const uint16_t *head = at, *operands = head + 1 + shape->results;
        const unsigned count = shape->operands;
        const stored_double *a = count > 0 ? find_operand(banks, operands[0]) : &nothing;
        at += shape->words;
        if (shape->role != VVM_ROLE_PURE) {
            at = perform(machine, &progress, head, load(a), at);
            continue;
        }
        const stored_double *b = count > 1 ? find_operand(banks, operands[1]) : a;
        const stored_double *c = count > 2 ? find_operand(banks, operands[2]) : a;
        machine->registers[head[1]] = evaluate(machine, op, load(a), load(b), c, operands + count);
    }
}
