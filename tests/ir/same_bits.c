// Every maths op has the same bits in constant folding, the reference, tick code and a web page.
#include "ir/maths.h"
#include "tests/cli/drive.h"
#include "tests/ir/operands.h"
#include "vm/tick.h"

#include <string.h>

DRIVE_SUITE(same_bits);

enum { COUNT = 200000, ROW = 61, SALT_LOW = 0x1234, SALT_HIGH = 0xFEDC };
#define SALT ((uint32_t)SALT_HIGH << 16 | SALT_LOW)

static double operands[3][COUNT], results[COUNT];

static uint32_t parts_of(ir_op op) { return op == IR_NOISE ? 4 : 1; }

static void expect_folded(const char *who, ir_op op, uint32_t part, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const double a = operands[0][i], b = operands[1][i], c = operands[2][i];
        const double folded = ir_evaluate(op, SALT, part, a, b, c);
        if (!operands_same_bits(results[i], folded))
            cr_assert_fail("%s %a %a %a (part %u) is %a in %s, but folds to %a", ir_op_describe(op)->name, a, b, c,
                           part, results[i], who, folded);
    }
}

static void run_in_tick_code(ir_op op, uint32_t part) {
#define AS_TICK_OP(id, ...) [IR_##id] = VVM_TICK_##id,
    static const uint16_t tick_ops[] = {IR_MATHS_OPS(AS_TICK_OP)};
    uint16_t code[8] = {tick_ops[op], 3, 0, 1, 2, SALT_LOW, SALT_HIGH, (uint16_t)part};
    const uint32_t immediates = op == IR_NOISE ? 3 : op == IR_RANDOM ? 2 : 0;
    const vvm_tick_program program = {.code = code, .words = 2 + ir_op_describe(op)->arity + immediates};
    for (uint32_t i = 0; i < COUNT; i++) {
        double registers[4] = {operands[0][i], operands[1][i], operands[2][i]};
        vvm_tick_run(&program, &(vvm_tick_machine){.registers = registers});
        results[i] = registers[3];
    }
}

Test(same_bits, in_tick_code) {
    for (ir_op op = 0; ir_op_is_maths(op); op++) {
        for (uint32_t part = 0; part < parts_of(op); part++) {
            operands_fill(4 * op + part, COUNT, operands[0], operands[1], operands[2]);
            run_in_tick_code(op, part);
            expect_folded("tick code", op, part, COUNT);
        }
    }
}

// Rows of an odd length have both vectors and a remainder.
Test(same_bits, in_the_rows_of_the_reference) {
    for (ir_op op = 0; ir_op_is_maths(op); op++) {
        operands_fill(op, COUNT, operands[0], operands[1], operands[2]);
        for (uint32_t i = 0; i + ROW <= COUNT; i += ROW)
            ir_evaluate_many(op, SALT, ROW, &operands[0][i], &operands[1][i], &operands[2][i], &results[i]);
        expect_folded("a row", op, 0, COUNT / ROW * ROW);
    }
}

// `command` reads three arrays of doubles from "operands", and writes an array for each line of "ops" to "results".
static void expect_from_command(const char *who, const char *command) {
    text ops = {.memory = &test_memory};
    for (ir_op op = 0; ir_op_is_maths(op); op++)
        for (uint32_t part = 0; part < parts_of(op); part++)
            text_printf(&ops, "%s %u %u\n", ir_op_describe(op)->name, SALT, part);
    save("ops", ops.bytes);
    operands_fill(1, COUNT, operands[0], operands[1], operands[2]);
    save_bytes("operands", operands, sizeof operands);
    drive(0, "%s", command);
    const text written = load("results");
    size_t read = 0;
    for (ir_op op = 0; ir_op_is_maths(op); op++) {
        for (uint32_t part = 0; part < parts_of(op); part++, read += sizeof results) {
            cr_assert_leq(read + sizeof results, written.length);
            memcpy(results, written.bytes + read, sizeof results);
            expect_folded(who, op, part, COUNT);
        }
    }
}

Test(same_bits, in_a_web_page) {
    need_tools("node");
    expect_from_command("JavaScript", "node \"$ROOT\"/tests/ir/evaluate.mjs \"$ROOT\"/backends/web/maths.js");
}
