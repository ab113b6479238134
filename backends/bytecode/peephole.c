// Drops instructions whose results nothing uses, and merges an instruction into its only user where one op does both.
#include "backends/bytecode/lower.h"

#include <string.h>

enum { DROPPED = UINT8_MAX };

typedef struct {
    uint32_t uses, writes;
    code_instruction *writer;
} register_facts;

static bool is_needed(const register_facts *facts, const code_instruction *instruction) {
    const vvm_role role = vvm_shapes[instruction->op].role;
    bool needed = role == VVM_ROLE_JUMP || role == VVM_ROLE_WRITE;
    for (size_t i = 0; i < COUNT_OF(instruction->results); i++)
        needed |= instruction->results[i] && facts[instruction->results[i]].uses;
    return needed;
}

// The instruction that makes an operand for this user alone, if it is `op` and runs just as often.
static code_instruction *sole_source(const register_facts *facts, const code_instruction *user, int operand,
                                     vvm_op op) {
    const register_facts *about = &facts[user->operands[operand]];
    code_instruction *source = about->writer;
    if (about->uses != 1 || about->writes != 1 || source->op != op || source->guard != user->guard)
        return NULL;
    for (const code_instruction *between = source; between < user; between++)
        if (between->nests || user - source > 64)
            return NULL;
    // A cheap step on a cached value costs less than a cache of its own, so time is not compared.
    return (source->varies ^ user->varies) & (PLAN_BY_COLUMN | PLAN_BY_ROW) ? NULL : source;
}

// A user of two operands and the source of one of them become an op of three.
static void merge(const register_facts *facts, code_instruction *user) {
    static const struct {
        vvm_op source, user, both;
    } pairs[] = {{VVM_MUL, VVM_ADD, VVM_MUL_ADD},
                 {VVM_HIGH, VVM_ADD, VVM_HIGH_ADD},
                 {VVM_MAX, VVM_MIN, VVM_CLAMP},
                 {VVM_FMUL, VVM_FADD, VVM_FMUL_ADD},
                 {VVM_FMAX, VVM_FMIN, VVM_FCLAMP}};
    for (size_t k = 0; k < COUNT_OF(pairs); k++) {
        for (int i = 0; i < 2 && user->op == pairs[k].user; i++) {
            code_instruction *source = sole_source(facts, user, i, pairs[k].source);
            if (!source)
                continue;
            user->op = (uint8_t)pairs[k].both;
            user->p = source->p;
            user->operands[2] = user->operands[!i];
            user->operands[0] = source->operands[0];
            user->operands[1] = source->operands[1];
            source->op = DROPPED;
        }
    }
}

// x + (a b + c d) becomes a b + (c d + x), which is one op fewer and has the same bits.
static void merge_products(const register_facts *facts, code_instruction *user) {
    for (int i = 0; i < 2 && user->op == VVM_ADD; i++) {
        code_instruction *sum = sole_source(facts, user, i, VVM_HIGH_ADD);
        code_instruction *product = sum ? sole_source(facts, sum, 2, VVM_HIGH) : NULL;
        const register_facts *addend = &facts[user->operands[!i]];
        if (!product || product->varies != user->varies || addend->writes > 1 ||
            (addend->writer && addend->writer > sum))
            continue;
        const code_instruction outer = *sum;
        sum->p = product->p;
        memcpy(sum->operands, (uint32_t[]){product->operands[0], product->operands[1], user->operands[!i], 0},
               sizeof sum->operands);
        user->op = VVM_HIGH_ADD;
        user->p = outer.p;
        memcpy(user->operands, (uint32_t[]){outer.operands[0], outer.operands[1], outer.results[0], 0},
               sizeof user->operands);
        product->op = DROPPED;
    }
}

// The literal in a register, or -1.
static int32_t literal_in(const lowering *l, uint32_t reg) {
    code_register held = l->registers.items[reg];
    return held.bank == BANK_LITERAL ? l->literals.items[held.number] : -1;
}

// A product by 1 is a shift, and the VM does it as one. `one` is the register of that literal.
static void merge_shift(const register_facts *facts, code_instruction *user, uint32_t one) {
    for (int i = 0; i < 2 && user->op == VVM_ADD; i++) {
        code_instruction *source = sole_source(facts, user, i, VVM_SHIFT_DOWN);
        if (!source || !source->p)
            continue;
        user->op = VVM_MUL_ADD;
        user->p = source->p;
        memcpy(user->operands, (uint32_t[]){source->operands[0], one, user->operands[!i], 0}, sizeof user->operands);
        source->op = DROPPED;
    }
}

static void merge_ramp(const lowering *l, const register_facts *facts, code_instruction *user) {
    int32_t top = literal_in(l, user->operands[2]);
    bool unit = user->op == VVM_CLAMP && !literal_in(l, user->operands[1]) && top > 0 && !(top & (top - 1));
    code_instruction *source = unit ? sole_source(facts, user, 0, VVM_HIGH_ADD) : NULL;
    if (!source)
        return;
    user->op = VVM_RAMP;
    user->p = source->p;
    user->immediates[0] = (uint16_t)__builtin_ctz((unsigned)top);
    memcpy(user->operands, source->operands, sizeof user->operands);
    source->op = DROPPED;
}

// The VM's quickest loops have the wide operand first.
static void put_wide_first(const lowering *l, code_instruction *instruction) {
    uint32_t first = instruction->operands[0];
    if (vvm_op_is(instruction->op, VVM_COMMUTES) && l->registers.items[first].bank != BANK_WIDE) {
        instruction->operands[0] = instruction->operands[1];
        instruction->operands[1] = first;
    }
}

// A loop's `variable = next` goes when the instruction just before it can write the variable itself.
static void merge_move(const lowering *l, const register_facts *facts, code_instruction *move) {
    const register_facts *about = &facts[move->operands[0]];
    if (move->op != VVM_SHIFT_DOWN || move->p || about->uses != 1 || about->writes != 1 || move - about->writer > 64 ||
        about->writer->results[0] != move->operands[0] || about->writer->unit != move->unit ||
        l->registers.items[move->operands[0]].bank != l->registers.items[move->results[0]].bank)
        return;
    for (const code_instruction *between = about->writer; between < move; between++)
        for (size_t i = 0; i < COUNT_OF(between->operands); i++)
            if (between->nests || (between > about->writer && between->operands[i] == move->results[0]))
                return;
    about->writer->results[0] = move->results[0];
    move->op = DROPPED;
}

void peephole_run(lowering *l) {
    const uint32_t one = uniform_literal(l, 1);
    register_facts *facts = ARENA_NEW(l->memory, register_facts, l->registers.count);
    VEC_EACH (instruction, l->code) {
        for (size_t i = 0; i < COUNT_OF(instruction->operands); i++) {
            facts[instruction->operands[i]].uses++;
            facts[instruction->results[i]].writes++;
            facts[instruction->results[i]].writer = instruction;
        }
    }
    for (uint32_t at = l->code.count; at--;) {
        code_instruction *instruction = &l->code.items[at];
        if (is_needed(facts, instruction))
            continue;
        instruction->op = DROPPED;
        for (size_t i = 0; i < COUNT_OF(instruction->operands); i++)
            facts[instruction->operands[i]].uses--;
    }
    VEC_EACH (instruction, l->code) {
        merge(facts, instruction);
        merge_products(facts, instruction);
        merge_shift(facts, instruction, one);
        merge_ramp(l, facts, instruction);
        put_wide_first(l, instruction);
    }
    VEC_EACH (instruction, l->code)
        merge_move(l, facts, instruction);

    uint32_t kept = 0;
    VEC_EACH (instruction, l->code)
        if (instruction->op != DROPPED)
            l->code.items[kept++] = *instruction;
    l->code.count = kept;
}
