#include "tests/reference/expect.h"

#include <string.h>

enum { DIGITS = 6, WHOLE_DIGITS = 2 };

bool spot_next(spot *at, ir_size size) {
    if (++at->column == (int)size.width) {
        at->column = 0;
        if (++at->row == (int)size.height) {
            at->row = 0;
            if (++at->slice == (int)size.depth) {
                at->slice = 0;
                at->tick++;
            }
        }
    }
    double clocks[IR_CLOCK_COUNT];
    ir_read_clocks(size, (ir_moment){0}, clocks);
    at->x = (2.0 * at->column + 1 - size.width) * clocks[IR_CLOCK_PIXEL] / 2;
    at->y = (size.height - 2.0 * at->row - 1) * clocks[IR_CLOCK_PIXEL] / 2;
    return at->tick < TICKS;
}

// Draws the value's digits in base 256 one at a time, in the alpha channel, which is linear.
const double *measure(ir_ref field, ir_size size) {
    const size_t count = (size_t)TICKS * size.width * size.height * size.depth;
    double *values = ARENA_NEW(the_arena(), double, count);
    for (int place = 0; place < DIGITS; place++) {
        const double weight = pow(256, WHOLE_DIGITS - 1 - place);
        ir_ref digit = op2(IR_MOD, op1(IR_FLOOR, affine(affine(field, 1, 32768), 1 / weight, 0)), number(256));
        show(color(number(0), number(0), number(0), affine(digit, 1 / 255.0, 0)));
        failure error = {0};
        executor *drawer = open_graph(&exec_reference, size, &error);
        cr_assert(drawer, "%s", error.message);
        const uint8_t *frames = draw_ticks(drawer, size, TICKS);
        for (size_t i = 0; i < count; i++)
            values[i] += frames[4 * i + 3] * weight - (place ? 0 : 32768);
    }
    return values;
}

void expect_refusal(ir_ref field, const char *code, const char *words) {
    show(color(field, field, field, field));
    failure error = {0};
    cr_assert_null(open_graph(&exec_reference, CANVAS, &error));
    cr_assert_eq(error.kind, FAILURE_REFUSED);
    const workspace *ws = the_graph()->ws;
    const diagnostic *last = &ws->diagnostics.items[ws->diagnostics.count - 1];
    cr_assert_str_eq(last->code, code);
    cr_assert(strstr(last->message, words), "%s", last->message);
}
