// The `-- expect` comments of a test program; runner.c describes them.
#pragma once

#include "ir/base/text.h"
#include "ir/base/vec.h"
#include "ir/maths.h"

typedef enum { EXPECT_VALUE, EXPECT_ERROR, EXPECT_WARNING, EXPECT_MALFORMED } expectation_kind;

typedef struct {
    expectation_kind kind;
    uint32_t line;
    const char *text; // All that follows the colon.
    bool seen;
    // The rest is used only by EXPECT_VALUE.
    const char *binding;
    double value[4], within, at[2], start;
    uint32_t width, tick;
    bool fixed;   // The comment gave a position with `at`.
    ir_size size; // Zero unless given.
} expectation;
typedef VEC(expectation) expectations;

expectations expectations_read(arena *memory, const char *source);
