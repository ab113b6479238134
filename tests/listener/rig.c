#include "tests/listener/rig.h"

#include "backends/bytecode/bytecode.h"
#include "compiler/compile.h"

#include <criterion/criterion.h>
#include <string.h>

arena rig_memory;

void rig_end(void) { arena_release(&rig_memory); }

static void close_workspace(void *ws) { arena_release(&((workspace *)ws)->memory); }

const ir_graph *rig_compile(const char *source) {
    workspace *ws = arena_own(&rig_memory, ARENA_NEW(&rig_memory, workspace, 1), close_workspace);
    const uint32_t file = source_add(ws, "test.volta", source, (uint32_t)strlen(source), false);
    const ir_graph *graph = compile_graph(ws, file, &(compile_options){0});
    cr_assert(graph, "%s", ws->diagnostics.items[0].message);
    return graph;
}

effect effect_open(const char *source) {
    effect made = {.graph = rig_compile(source)};
    const bytecode_image compiled = bytecode_compile(compile_plan(made.graph, COMPILE_FOR_VM));
    cr_assert_not_null(compiled.bytes);
    made.bytes = compiled.size;
    made.image = memcpy(arena_allocate(&rig_memory, compiled.size, 1), compiled.bytes, compiled.size);
    effect_restart(&made);
    return made;
}

void effect_restart(effect *self) {
    ((vvm_header *)self->image)->checksum = vvm_checksum(self->image, self->bytes);
    const vvm_config config = {.layer = {.width = 1, .height = 1, .depth = 1, .bytes = 2, .channels = 1}};
    vvm_needs needs;
    cr_assert_eq(vvm_measure(self->image, self->bytes, &config, &needs), VVM_OK);
    void *block = arena_allocate(&rig_memory, needs.most, 1);
    cr_assert_eq(vvm_prepare(self->image, self->bytes, &config, block, needs.most, &self->machine), VVM_OK);
    vvm_listener_start(&self->listener, self->machine);
}

void effect_tick(effect *self, vvm_microphone *microphone, uint32_t microseconds) {
    vvm_listener_update(&self->listener, microphone, self->machine, microseconds);
    vvm_advance(self->machine, microseconds);
}

double effect_input(const effect *self, const char *name) {
    const int slot = vvm_find_input(self->machine, name);
    cr_assert_geq(slot, 0, "there is no input %s", name);
    return self->machine->inputs[slot];
}
