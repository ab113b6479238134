#include "tests/ops/agree.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CODES_APART = 2 };

// Rises from 0 to 1 and falls back with each unit of `value`.
static ir_ref zigzag(ir_ref value) { return op1(IR_ABS, affine(op1(IR_FRACT, value), 2, -1)); }

// Near black, sRGB would magnify an error by 13 more.
static ir_ref bright(ir_ref value) { return affine(value, 0.7, 0.25); }

ir_ref saturate(ir_ref field) {
    return op2(IR_MAX, op2(IR_MIN, field, number(IR_QUOTIENT_BY_ZERO)), number(-IR_QUOTIENT_BY_ZERO));
}

// Shows a Float at four scales, one to a channel, with no jump between near values.
static void show_magnified(ir_ref field, double gain) {
    ir_ref value = saturate(field);
    ir_ref coarse = bright(affine(value, 1 / 65536.0, 0.5)), middling = bright(zigzag(affine(value, 1 / 256.0, 0.1)));
    ir_ref fine = bright(zigzag(affine(value, 0.25, 0.1)));
    show(color(coarse, middling, fine, affine(zigzag(affine(op1(IR_FRACT, value), gain, 0.1)), 0.5, 0.5)));
}

static executor *open_or_skip(const exec_backend *backend, ir_size size, failure *error) {
    executor *drawer = open_graph(backend, size, error);
    if (!drawer && error->kind == FAILURE_UNAVAILABLE && !getenv("VOLTA_FULL"))
        cr_skip_test("%s: %s", backend->name, error->message);
    return drawer;
}

void expect_refusal(const exec_backend *backend, ir_ref field) {
    failure error = {0};
    show_magnified(field, 1);
    cr_assert_null(open_or_skip(backend, (ir_size){4, 4, 1}, &error));
    cr_assert_eq(error.kind, FAILURE_REFUSED, "%s", error.message);
    cr_assert(error.message[0] || the_graph()->ws->error_count, "it gives no reason");
}

static const uint8_t *draw(const exec_backend *backend, const trial *run) {
    failure error = {0};
    executor *drawer = open_or_skip(backend, run->size, &error);
    text reports = {.memory = the_arena()};
    diag_print(the_graph()->ws, false, &reports);
    cr_assert(drawer, "%s on %s: %s%s", run->name, backend->name, error.message, text_string(&reports));
    return draw_ticks(drawer, run->size, run->ticks);
}

static bool pixels_agree(const uint8_t *a, const uint8_t *b) {
    for (int channel = 0; channel < 4; channel++)
        if (abs(a[channel] - b[channel]) > MOST_CODES_APART)
            return false;
    return true;
}

void expect_agreement(const trial *run, ir_ref field) {
    enum { MOST_LISTED = 6 };
    show_magnified(field, run->gain);
    const uint8_t *found = draw(run->backend, run), *wanted = draw(&exec_reference, run);
    const size_t width = run->size.width, rows = (size_t)run->size.height * run->size.depth;
    const size_t count = width * rows * run->ticks;
    text list = {.memory = the_arena()};
    uint32_t outliers = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *is = &found[4 * i], *ought = &wanted[4 * i];
        if (!pixels_agree(is, ought) && outliers++ < MOST_LISTED)
            text_printf(&list, "\n  tick %zu, pixel (%zu, %zu) is %u %u %u %u, not %u %u %u %u", i / width / rows,
                        i % width, i / width % rows, is[0], is[1], is[2], is[3], ought[0], ought[1], ought[2],
                        ought[3]);
    }
    cr_expect(outliers <= run->outliers, "%s on %s: %u of %zu pixels differ%s", run->name, run->backend->name, outliers,
              count, text_string(&list));
    cr_expect(memcmp(wanted, wanted + 4, 4 * (count - 1)) != 0, "%s is flat, so it proves little", run->name);
}
