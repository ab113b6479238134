// bench_compile FILE: the time from a source's text to WGSL within one process; then the same for made-up programs of
// three shapes, at two sizes ten times apart.
#include "api/program.h"
#include "backends/shader/shader.h"
#include "ir/base/limits.h"
#include "runtime/os/files.h"
#include "runtime/os/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 51, SMALL = 20 };

typedef struct {
    compiled_program program;
    const text *source;
    bool emitted;
} attempt;

static void compile(void *argument) {
    attempt *it = argument;
    if (!program_compile(&it->program, "bench", it->source, (compile_options){0}))
        return;
    const ir_plan *plan = compile_plan(it->program.graph, COMPILE_FOR_GPU);
    it->emitted = plan && shader_emit(plan, SHADER_WGSL).count;
}

static double time_once(const text *source) {
    attempt it = {.source = source};
    double before = clock_seconds();
    arena_guard(&it.program.ws.memory, compile, &it);
    arena_release(&it.program.ws.memory);
    if (!it.emitted) {
        (void)fprintf(stderr, "this does not compile:\n%s", source->bytes);
        exit(1);
    }
    return 1000 * (clock_seconds() - before);
}

// In a child, where every page that is written faults, as in a run of voltac. Otherwise a small program would find its
// memory ready from the run before, and a large one would not.
static double time_cold(const text *source) {
    int ends[2];
    double ms = 0;
    if (pipe(ends) || fflush(stdout))
        exit(1);
    if (!fork()) {
        ms = time_once(source);
        _exit(write(ends[1], &ms, sizeof ms) != sizeof ms);
    }
    if (close(ends[1]) || read(ends[0], &ms, sizeof ms) != sizeof ms || close(ends[0]) || wait(NULL) < 0)
        exit(1);
    return ms;
}

static double median(double *times) { return clock_median(times, RUNS); }

// `step` is an expression in `last`, the binding before, and `k`, its number.
static text made_up(arena *memory, const char *step, int count) {
    text out = {.memory = memory};
    text_put(&out, "use vis\nb0 = hsv rampR 1 1\n");
    for (int k = 1; k <= count; k++)
        text_printf(&out, "b%d = let last = b%d, k = %d in %s\n", k, k - 1, k, step);
    text_printf(&out, "screen = output [b%d]\n", count);
    return out;
}

int main(int count, char **arguments) {
    static const char *const shapes[][2] = {
        {"layers",
         "hsv (k / 7) 1 1 * aa (sdfBox (0.1, k / 100) |> rotate (k * time) |> translate (k / 200, 0)) |> over last"},
        {"warps", "last |> swirl (k / 100) |> rotate (time / k)"},
        {"passes", "resample last (40 + k) 40 + noise { seed = k, z = time }"}};
    arena memory = {0};
    text file = {.memory = &memory};
    double times[2][RUNS];
    if (count != 2 || files_read(arguments[1], LIMIT_SOURCE_BYTES, &file))
        return 1;
    for (int run = 0; run < RUNS; run++)
        times[0][run] = time_once(&file);
    printf("%s to WGSL: %.2f ms\n\n%-8s %6d lines %6d lines %6s\n", arguments[1], median(times[0]), "ms", SMALL,
           10 * SMALL, "ratio");
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const text sources[] = {made_up(&memory, shapes[i][1], SMALL), made_up(&memory, shapes[i][1], 10 * SMALL)};
        for (int run = 0; run < 2 * RUNS; run++)
            times[run % 2][run / 2] = time_cold(&sources[run % 2]);
        printf("%-8s %12.2f %12.2f %6.1f\n", shapes[i][0], median(times[0]), median(times[1]),
               median(times[1]) / median(times[0]));
    }
    arena_release(&memory);
    return 0;
}
