// Fails each allocation of a compile and a render in turn. The linker sends all of Volta's own through here.
#include "backends/shader/shader.h"
#include "runtime/compare/tolerance.h"
#include "runtime/engine/instance.h"

#include <criterion/criterion.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names.
void *__real_malloc(size_t bytes);
void __real_free(void *block);

static long before_failure = -1, held;

void *__wrap_malloc(size_t bytes) {
    if (before_failure-- == 0)
        return NULL;
    held++;
    return __real_malloc(bytes);
}

void *__wrap_calloc(size_t count, size_t size) {
    void *block = __wrap_malloc(count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

void __wrap_free(void *block) {
    held -= block != NULL;
    __real_free(block);
}

static void *allocate(void *user, size_t bytes) { return user ? NULL : __wrap_malloc(bytes); }
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

typedef struct {
    compiled_program program;
    const char *source;
    instance runs[2];
    bool matched;
    failure error;
} attempt;

static void compile_and_render(void *argument) {
    attempt *it = argument;
    const text source = {.bytes = (char *)it->source, .length = strlen(it->source)};
    cr_assert(program_compile(&it->program, "a.volta", &source, (compile_options){.size = {4, 2, 1}}));
    shader_emit(compile_plan(it->program.graph, COMPILE_FOR_GPU), SHADER_GLSL);
    const exec_backend *const backends[] = {&exec_reference, &exec_vm};
    picture frames[2];
    for (size_t i = 0; i < 2; i++) {
        frames[i] = picture_new(&it->program.ws.memory, 4, 2, false);
        if (!instance_try_open(&it->runs[i], &it->program, &(instance_options){.backend = backends[i]}, &it->error) ||
            !instance_advance(&it->runs[i], 5) || !backends[i]->read(it->runs[i].executor, frames[i].rgba, &it->error))
            return;
    }
    it->matched = tolerance_test(&frames[0], &frames[1], tolerance_default(it->program.has_planes)).pass;
}

static void fail_each_allocation(const char *source) {
    for (long turn = 0;; turn++) {
        attempt it = {.program.ws.memory.allocator.allocate = allocate, .source = source};
        const long held_before = held;
        before_failure = turn;
        arena_guard(&it.program.ws.memory, compile_and_render, &it);
        const bool failed = before_failure < 0,
                   said = it.program.ws.memory.exhausted || it.error.kind == FAILURE_UNAVAILABLE;
        before_failure = -1;
        arena_release(&it.program.ws.memory);
        if (held != held_before || failed != said || failed == it.matched)
            cr_assert_fail("allocation %ld: %ld blocks leak, and it said %d: %s", turn, held - held_before, said,
                           it.error.message);
        if (!failed) {
            cr_log_info("%ld allocations", turn);
            cr_assert_gt(turn, 1000);
            return;
        }
    }
}

Test(allocations, of_a_feedback) {
    fail_each_allocation(
        "screen = vis.feedback \"f\" (\\last -> vis.iterate vis.ramp 2 (\\v i -> v * v) + 0.5 * last)");
}

Test(allocations, of_a_song) {
    fail_each_allocation(
        "t = play \"bass\" !\"c2 [e2,g2]\"\nscreen = vis.ramp * follow (tapLive t) + vis.mean vis.uv.x");
}
