// Runs tick code. The maths is total, as docs/ops.md defines it.
#include "tick.h"

#include "lattice.h"
#include "machine.h"
#include "real.h"

void vvm_tick_reset(double *states, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        states[i] = __builtin_nan("");
}

static double finite_or_zero(double x) { return vvm_is_finite(x) ? x : 0; }
static double lesser(double a, double b) { return b < a ? b : a; }
static double greater(double a, double b) { return a < b ? b : a; }

static double read_lattice(vvm_tick_op op, const double at[3], const uint16_t *words) {
    double parts[4];
    if (op != VVM_TICK_NOISE || !VVM_HAS(NOISE))
        return vvm_random(vvm_salt(words), at, op == VVM_TICK_TILED ? VVM_LATTICE_MASK : UINT32_MAX);
    vvm_noise(vvm_salt(words), at, parts);
    return parts[words[2]];
}

// The result of an op that has one; `words` are its immediates.
static double evaluate(const vvm_tick_machine *machine, vvm_tick_op op, const double in[3], const uint16_t *words) {
    double a = in[0], b = in[1], c = in[2];
    bool holds = vvm_is_not_zero(a), b_holds = vvm_is_not_zero(b);
    switch (op) {
    case VVM_TICK_MOVE: return a;
    case VVM_TICK_CLOCK: return machine->clocks[words[0]];
    case VVM_TICK_INPUT: return machine->inputs[words[0]];
    case VVM_TICK_STATE: return vvm_is_finite(machine->states[words[0]]) ? machine->states[words[0]] : a;
    case VVM_TICK_ADD: return a + b;
    case VVM_TICK_SUB: return a - b;
    case VVM_TICK_MUL: return a * b;
    case VVM_TICK_DIV: return vvm_divide(a, b);
    case VVM_TICK_MOD: return vvm_modulo(a, b);
    case VVM_TICK_NEG: return -a;
    case VVM_TICK_ABS: return __builtin_fabs(a);
    case VVM_TICK_MIN: return lesser(a, b);
    case VVM_TICK_MAX: return greater(a, b);
    case VVM_TICK_FLOOR: return vvm_floor(a);
    case VVM_TICK_FRACT: return a - vvm_floor(a);
    case VVM_TICK_MIX: return a + (b - a) * c;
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
    case VVM_TICK_AND: return holds && b_holds;
    case VVM_TICK_OR: return holds || b_holds;
    case VVM_TICK_NOT: return !holds;
    case VVM_TICK_SELECT: return holds ? b : c;
    case VVM_TICK_NOISE:
    case VVM_TICK_TILED:
    case VVM_TICK_RANDOM: return read_lattice(op, in, words);
    case VVM_TICK_LOOP: // Its index starts at 0.
    case VVM_TICK_ARGUMENT:
    case VVM_TICK_CALL:
    case VVM_TICK_KEEP:
    case VVM_TICK_EXPORT:
    case VVM_TICK_UNTIL:
    case VVM_TICK_NEXT: break;
    }
    return 0;
}

static double read_operand(const vvm_tick_program *program, const vvm_tick_machine *machine, uint16_t operand) {
    if (operand < VVM_TICK_CONSTANT)
        return machine->registers[operand];
    double constant;
    VVM_COPY(&constant, program->constants + (size_t)(operand - VVM_TICK_CONSTANT) * sizeof constant, sizeof constant);
    return constant;
}

void vvm_tick_run(const vvm_tick_program *program, const vvm_tick_machine *machine) {
    vvm_loops loops;
    double arguments[VVM_MOST_ARGUMENTS] = {0}, in[3] = {0};
    loops.depth = 0;
    for (const uint16_t *at = program->code, *end = at + program->words; at != end;) {
        vvm_tick_op op = at[0];
        const vvm_shape *shape = vvm_tick_shape_of(op);
        const uint16_t *result = at + 1, *operands = result + shape->results, *words = operands + shape->operands;
        for (unsigned i = 0; i < shape->operands; i++)
            in[i] = read_operand(program, machine, operands[i]);
        at = words + shape->immediates;

        if (shape->results)
            machine->registers[*result] = evaluate(machine, op, in, words);
        if (op == VVM_TICK_KEEP) {
            machine->states[words[0]] = finite_or_zero(in[0]);
        } else if (op == VVM_TICK_ARGUMENT) {
            arguments[words[0]] = in[0];
        } else if (op == VVM_TICK_CALL) {
            double answer = machine->call(machine->user, words[0], arguments);
            machine->registers[*result] = finite_or_zero(answer);
        } else if (op == VVM_TICK_EXPORT) {
            machine->export(machine->user, words[0], in[0]);
        } else if (op == VVM_TICK_LOOP) {
            at = vvm_loop_enter(&loops, words, *result, in[0] > 0 ? (int32_t)lesser(in[0], words[0]) : 0);
        } else if (op == VVM_TICK_UNTIL && vvm_is_not_zero(in[0])) {
            at = vvm_loop_leave(&loops);
        } else if (op == VVM_TICK_NEXT) {
            if (vvm_is_set(machine->cancel))
                return;
            vvm_loop *loop = &loops.open[loops.depth - 1];
            at = vvm_loop_next(&loops);
            machine->registers[loop->index_register] = loop->index;
        }
    }
}
