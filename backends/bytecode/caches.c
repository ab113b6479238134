// Chooses the values that a pass keeps instead of working out again: those of each column, for the rest of the tick,
// and costly ones that depend on the position alone, for good. Marks each instruction with the caches that it serves,
// so that the VM can skip it once they are filled, and can still run it when it has no memory for them.
#include "backends/bytecode/lower.h"

#include <math.h>

enum {
    ALWAYS = 1 << 16,  // Beside the cache bits: something that is never cached needs it.
    WORTH_KEEPING = 8, // Reading a plane of cached values costs about this many simple instructions.
    POSITION = PLAN_BY_COLUMN | PLAN_BY_ROW,
};

typedef struct {
    const code_instruction *writer;
    uint8_t varies;
    uint8_t users; // What they vary with.
    uint32_t use_count;
    double cost; // Of working it out from nothing.
    uint32_t serves;
    bool candidate;
    bool guarded; // It, or what it comes of, may be skipped on the tick that fills the caches.
} register_facts;

static double cost_of(vvm_op op) { return cost_weight(code_work(op)); }

static bool is_position_only(const register_facts *about) {
    return about->writer && (about->varies & (POSITION | PLAN_BY_TIME)) == POSITION && !about->guarded;
}

static register_facts *gather_facts(lowering *l) {
    register_facts *facts = ARENA_NEW(l->memory, register_facts, l->registers.count);
    VEC_EACH (instruction, l->code) {
        double cost = cost_of(instruction->op) * (instruction->unit ? WORTH_KEEPING : 1);
        bool guarded = instruction->guard;
        for (size_t i = 0; i < COUNT_OF(instruction->operands); i++) {
            register_facts *operand = &facts[instruction->operands[i]];
            operand->users |= lower_outer_varies(l, instruction);
            operand->use_count++;
            guarded |= operand->guarded;
            cost += (operand->varies & POSITION) == POSITION ? operand->cost : 0;
        }
        for (size_t i = 0; i < COUNT_OF(instruction->results); i++) {
            facts[instruction->results[i]].guarded = guarded && instruction->results[i];
            if (!instruction->results[i] || l->registers.items[instruction->results[i]].bank != BANK_WIDE)
                continue;
            register_facts *result = &facts[instruction->results[i]];
            result->writer = instruction;
            result->varies = lower_outer_varies(l, instruction);
            result->cost = fmin(cost, 1e9);
        }
    }
    return facts;
}

// Several cheap steps from one costly value need only that value kept.
static void prefer_shared_sources(const lowering *l, register_facts *facts) {
    for (uint32_t at = l->code.count; at--;) {
        const code_instruction *instruction = &l->code.items[at];
        register_facts *result = &facts[instruction->results[0]], *source = NULL;
        unsigned sources = 0;
        for (size_t i = 0; i < COUNT_OF(instruction->operands); i++) {
            if (is_position_only(&facts[instruction->operands[i]])) {
                source = &facts[instruction->operands[i]];
                sources++;
            }
        }
        if (result->candidate && !instruction->unit && cost_of(instruction->op) <= 2 && sources == 1 &&
            source->use_count > 1) {
            result->candidate = false;
            source->candidate = true;
        }
    }
}

static uint16_t choose_positions(lowering *l, register_facts *facts) {
    for (uint32_t i = 1; i < l->registers.count; i++)
        facts[i].candidate = is_position_only(&facts[i]) && facts[i].users & PLAN_BY_TIME;
    prefer_shared_sources(l, facts);
    for (uint16_t count = 0;; count++) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < l->registers.count; i++)
            if (facts[i].candidate && facts[i].cost > fmax(facts[best].cost, WORTH_KEEPING))
                best = i;
        if (!best || count == VVM_MOST_POSITION_CACHES)
            return count;
        facts[best].candidate = false;
        l->registers.items[best] = (code_register){BANK_POSITION, count};
    }
}

static uint32_t served_by(const lowering *l, const register_facts *facts, const code_instruction *instruction) {
    uint32_t serves = vvm_shapes[instruction->op].role == VVM_ROLE_WRITE ? ALWAYS : 0;
    for (size_t i = 0; i < COUNT_OF(instruction->results); i++) {
        code_register result = l->registers.items[instruction->results[i]];
        if (result.bank == BANK_COLUMN || result.bank == BANK_POSITION)
            serves |= result.bank == BANK_COLUMN ? VVM_COLUMN_CACHES : 2U << result.number;
        else if (result.bank != BANK_NONE)
            serves |= facts[instruction->results[i]].serves;
    }
    return serves;
}

// From the last instruction back, taking a loop as one.
static void mark_instructions(lowering *l, register_facts *facts) {
    code_instruction *code = l->code.items;
    for (uint32_t end = l->code.count, start; end; end = start) {
        for (start = end - 1; start && code[start].unit && code[start - 1].unit == code[start].unit;)
            start--;
        uint32_t serves = 0;
        for (uint32_t at = start; at < end; at++)
            serves |= served_by(l, facts, &code[at]);
        for (uint32_t at = start; at < end; at++) {
            code[at].caches =
                serves & ALWAYS || !(lower_outer_varies(l, &code[at]) & PLAN_BY_COLUMN) ? 0 : (uint16_t)serves;
            for (size_t i = 0; i < COUNT_OF(code->operands); i++)
                facts[code[at].operands[i]].serves |= serves;
        }
    }
}

void caches_choose(lowering *l, uint16_t *columns, uint16_t *positions) {
    register_facts *facts = gather_facts(l);
    *positions = choose_positions(l, facts);
    uint32_t count = 0;
    for (uint32_t i = 1; i < l->registers.count; i++)
        if ((facts[i].varies & POSITION) == PLAN_BY_COLUMN && facts[i].users & PLAN_BY_ROW)
            l->registers.items[i] = (code_register){BANK_COLUMN, count++};
    *columns = code_word(l->plan->ws, count, "registers and constants");
    mark_instructions(l, facts);
}
