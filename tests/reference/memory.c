// Fails the first allocation of an opening, then the second, and so on.
#include "tests/reference/expect.h"

#include "backends/reference/reference.h"

#include <stdlib.h>

static void *allocate_while_allowed(void *user, size_t bytes) {
    int *allowed = user;
    return (*allowed)-- > 0 ? malloc(bytes) : NULL;
}

Test(memory, running_out_is_an_ordinary_result, .fini = graph_end) {
    const reference_options options = {.size = {200, 100, 1}, .most_plane_bytes = 1 << 20};
    int failures = 0;
    for (;; failures++) {
        graph_begin();
        ir_ref field = uv_x();
        for (int level = 0; level < 20; level++)
            field = op1(IR_SIN, field);
        field = here(store(op1(IR_DDX, field), IR_FORMAT_FLOAT));
        show(color(field, field, field, field));

        int allowed = failures;
        the_arena()->allocator = (arena_allocator){.allocate = allocate_while_allowed, .user = &allowed};
        reference *drawer = reference_open(the_graph(), &options);
        cr_assert_eq(drawer == NULL, allowed < 0);
        cr_assert_eq(the_graph()->ws->error_count, 0);
        reference_close(drawer);
        if (drawer)
            break;
    }
    cr_assert_gt(failures, 5);
}
