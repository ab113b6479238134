// Running out of memory at any point of a parse is an ordinary result, and leaks nothing.
#include "tests/lang/sketch.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    workspace ws;
    const char *source;
    int allowed, held; // Blocks.
} budget;

static void *allocate(void *user, size_t bytes) {
    budget *limit = user;
    if (limit->held == limit->allowed)
        return NULL;
    limit->held++;
    return malloc(bytes);
}

static void release(void *user, void *block) {
    ((budget *)user)->held--;
    free(block);
}

static void parse(void *argument) {
    budget *limit = argument;
    uint32_t length = (uint32_t)strlen(limit->source);
    uint32_t file = source_add(&limit->ws, "test.volta", limit->source, length, false);
    parse_declarations(&limit->ws, (volta_span){file, 0, length});
}

Test(memory, each_allocation_may_fail) {
    const char *source = sketch_nest("", "f x { k = #f80 } = [x, \"a\"] |> g\nbad = (1 +\n", "", "", 10);
    int allowed = 0;
    for (bool finished = false; !finished; allowed++) {
        budget limit = {.source = source, .allowed = allowed};
        limit.ws.memory.allocator = (arena_allocator){allocate, release, &limit};
        finished = arena_guard(&limit.ws.memory, parse, &limit);
        cr_assert_neq(finished, limit.ws.memory.exhausted);
        arena_release(&limit.ws.memory);
        cr_assert_eq(limit.held, 0);
    }
    cr_expect_gt(allowed, 5);
}
