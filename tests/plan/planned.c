#include "tests/plan/planned.h"

#include <criterion/criterion.h>
#include <string.h>

const ir_plan *plan_of(const char *source) {
    static workspace ws;
    arena_release(&ws.memory);
    ws = (workspace){0};
    uint32_t file = source_add(&ws, "test.volta", source, (uint32_t)strlen(source), false);
    const ir_graph *graph = compile_graph(&ws, file, &(compile_options){0});
    const ir_plan *plan = graph ? compile_plan(graph, COMPILE_FOR_VM) : NULL;
    cr_assert(plan && !ws.diagnostics.count, "%s\n%s", source,
              ws.diagnostics.count ? ws.diagnostics.items[0].message : "has no plan");
    return plan;
}
