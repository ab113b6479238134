// Compares the reference with exact formulas, far more precisely than one 8-bit channel could.
#pragma once

#include "tests/graphs/graphs.h"

#include <criterion/criterion.h>
#include <math.h>

// A pixel is a quarter of a uv unit, and a row is longer than one span.
enum { WIDTH = 70, HEIGHT = 8, TICKS = 5 };
#define CANVAS ((ir_size){WIDTH, HEIGHT, 1})
#define PIXEL 0.25

typedef struct {
    int tick, column, row, slice;
    double x, y;
} spot;

// Moves to the next pixel of the first TICKS frames. Returns false after the last.
bool spot_next(spot *at, ir_size size);

// Returns the field's value at each of those pixels, to about 1e-9. It must be a Float within ±2^15.
const double *measure(ir_ref field, ir_size size);

// `wanted` is a C expression of `tick`, `column`, `row`, `slice`, `x` and `y`, each a member of `at`.
#define EXPECT_ON(size, field, wanted, tolerance)                                                                    \
    do {                                                                                                             \
        const double *found_ = measure(field, size);                                                                 \
        for (spot at = {.column = -1}; spot_next(&at, size); found_++)                                               \
            if (!(fabs(*found_ - (wanted)) <= (tolerance)))                                                          \
                cr_assert_fail("tick %d, pixel (%d, %d, %d): found %.10g, wanted %.10g", at.tick, at.column, at.row, \
                               at.slice, *found_, (double)(wanted));                                                 \
    } while (0)
#define EXPECT(field, wanted) EXPECT_ON(CANVAS, field, wanted, 1e-8)

// Expects the reference to refuse the field, with a diagnostic that has this code and these words.
void expect_refusal(ir_ref field, const char *code, const char *words);
