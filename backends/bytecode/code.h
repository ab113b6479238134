// Instructions before they are words, on registers that are not yet numbered. Tick code and span code share this.
#ifndef VOLTA_BACKENDS_BYTECODE_CODE_H
#define VOLTA_BACKENDS_BYTECODE_CODE_H

#include "ir/plan.h"
#include "vm/ops.h"

typedef enum {
    BANK_NONE,
    // These two are numbered as they are made.
    BANK_EXPORT,
    BANK_LITERAL,
    // These two share numbers among values that are not alive together.
    BANK_NARROW,
    BANK_WIDE,
    // These two are numbered by caches.c.
    BANK_COLUMN,
    BANK_POSITION,
} code_bank;

typedef struct {
    code_bank bank;
    uint32_t number;
} code_register;

// A register is an index into a `code_registers`, whose first is none.
typedef VEC(code_register) code_registers;

typedef struct {
    uint8_t op, p;
    uint32_t results[4], operands[4];
    uint16_t immediates[5];
    int8_t nests;   // 1 where a loop opens, and -1 where one closes.
    uint8_t varies; // As in the plan.
    uint32_t unit;  // Those of one outermost loop, with the moves that start it, share a number; otherwise 0.
    uint32_t guard; // A uniform, or none.
    uint16_t caches;
} code_instruction;
typedef VEC(code_instruction) code_list;
typedef VEC(uint16_t) code_words;

// The kind of work that a span op counts as in the cost model.
work_kind code_work(vvm_op op);

uint32_t code_new_register(arena *memory, code_registers *registers, code_bank bank, uint32_t number);

// Numbers the narrow and the wide registers, and sets how many of each it took. The instructions from `repeated` on
// run again and again after the rest.
void code_allocate(arena *memory, const code_list *code, uint32_t repeated, code_registers *registers,
                   uint32_t counts[2]);

// Appends an instruction's registers and immediates. `firsts` has the number of each bank's first register.
void code_encode(workspace *ws, const code_instruction *instruction, const vvm_shape *shape,
                 const code_registers *registers, const uint32_t *firsts, code_words *out);

// Fills in the last word of the jump that ends at `from`, so that it reaches the present end.
void code_close_jump(workspace *ws, code_words *out, uint32_t from);

// A count or an index as a word of the image, or the limit's error.
uint16_t code_word(workspace *ws, size_t number, const char *what);

#endif
