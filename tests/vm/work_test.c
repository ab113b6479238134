// The bound on a tick's work, the budget, and cancelling a step.
#include "tests/vm/machines.h"

#include <criterion/criterion.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

static double work_of(const char *format, int number, uint16_t side) {
    char source[512];
    (void)snprintf(source, sizeof source, format, number);
    return machines_measure(machines_compile(source), machines_config(side, side, 2)).work;
}

// Doubling the number must double what it adds.
static void expect_proportion(const char *format) {
    const double first = work_of(format, 16, 16), second = work_of(format, 32, 16);
    cr_expect_gt(second, 1.2 * first, "%s", format);
    cr_expect_float_eq((work_of(format, 64, 16) - second) / (second - first), 2, 0.1, "%s", format);
}

Test(work, grows_with_all_that_can_repeat) {
    expect_proportion("screen = vis.iterate vis.ramp %d (\\v i -> vis.sin (v + i))");
    expect_proportion("screen = vis.iterate vis.time %d (\\v i -> vis.iterate v 9 (\\w k -> vis.sin (w + i)))");
    expect_proportion("screen = vis.iterate vis.time (9 * %d) (\\v i -> vis.sin (v + i))");
    expect_proportion("screen = vis.simulate \"s\" vis.ramp (\\t -> vis.sin t) { steps = %d }");
    expect_proportion("screen = vis.canvas \"c\" [vis.noise] { width = 100, height = 8 * %d }");
    expect_proportion("use vis\nscreen = particles \"p\" { count = 64 * %d } |> particleEmit (0, 0) (0, 1) 1 60");
}

Test(work, is_for_the_canvas_that_is_prepared) {
    const test_image image = machines_compile("screen = vis.output [vis.noise] { width = 16, height = 16 }");
    vvm_info info;
    cr_assert_eq(vvm_verify(image.bytes, image.size, &info), VVM_OK);
    cr_expect_eq(info.work, machines_measure(image, machines_config(16, 16, 2)).work);
    const double large = machines_measure(image, machines_config(160, 160, 2)).work;
    cr_expect_gt(large, 60 * info.work);
    ((vvm_header *)image.bytes)->width = ((vvm_header *)image.bytes)->height = 1;
    machines_seal(image);
    cr_expect_eq(machines_measure(image, machines_config(160, 160, 2)).work, large);
}

static vvm *prepare(test_image image, vvm_config config, vvm_status wanted) {
    const size_t bytes = machines_measure(image, config).most;
    vvm *machine = NULL;
    void *block = arena_own(&machines_memory, malloc(bytes), free);
    cr_assert_eq(vvm_prepare(image.bytes, image.size, &config, block, bytes, &machine), wanted);
    return machine;
}

Test(work, is_held_to_the_budget) {
    const test_image image = machines_compile(machines_busy_source);
    vvm_config config = machines_config(37, 21, 2);
    config.budget = machines_measure(image, config).work;
    prepare(image, config, VVM_OK);
    config.budget--;
    prepare(image, config, VVM_OVER_BUDGET);
}

Test(work, the_usual_budget_refuses_hours_and_allows_4k) {
    const test_image heavy = machines_compile("use vis\nscreen = simulate \"s\" 0.3 (\\f -> iterate f 65000 (\\v i -> "
                                              "noiseAt (9 * v + i))) { steps = 1024 }");
    vvm_config config = machines_config(16, 16, 2);
    prepare(heavy, config, VVM_OVER_BUDGET);
    config.budget = INFINITY;
    prepare(heavy, config, VVM_OK);
    const test_image fractal = machines_compile(
        "use vis\nscreen = output [iterate ramp 1000 (\\v i -> noiseAt (9 * v + i))] { width = 3840, height = 2160 }");
    cr_expect_lt(machines_measure(fractal, machines_config(3840, 2160, 1)).work, VVM_DESKTOP_BUDGET(3840 * 2160));
}

// Setup code runs while an image is being measured, so a long one must be refused before that. This puts a loop of
// 4,096 moves in its place.
Test(work, long_setup_code_is_not_run) {
    enum { MOVES = 4096, WORDS = 5 + 3 * MOVES + 1 };
    const test_image good = machines_compile("screen = vis.trails vis.ramp");
    vvm_image parts;
    vvm_image_open(&parts, good.bytes);
    const size_t before = (size_t)((const uint8_t *)parts.setup - good.bytes),
                 after = good.size - (size_t)((const uint8_t *)parts.tick - good.bytes);
    test_image image = {.size = before + WORDS * sizeof(uint16_t) + after};
    image.bytes = arena_allocate(&machines_memory, image.size, 1);
    uint16_t *code = (uint16_t *)(image.bytes + before);
    memcpy(image.bytes, good.bytes, before);
    memcpy(code, (uint16_t[]){VVM_TICK_LOOP, 0, VVM_TICK_CONSTANT, VVM_MOST_ITERATIONS, WORDS - 5}, 5 * sizeof *code);
    code[WORDS - 1] = VVM_TICK_NEXT;
    memcpy(code + WORDS, parts.tick, after);
    ((vvm_header *)image.bytes)->counts[VVM_SECTION_SETUP] = WORDS;
    ((vvm_header *)image.bytes)->bytes = (uint32_t)image.size;
    machines_seal(image);
    vvm_info info;
    cr_assert_eq(vvm_verify(image.bytes, image.size, &info), VVM_OK);
    cr_expect(isinf(info.work));
    const vvm_config config = machines_config(16, 16, 2);
    cr_expect_eq(vvm_measure(image.bytes, image.size, &config, &(vvm_needs){0}), VVM_OVER_BUDGET);
}

static volatile int stop;
static unsigned spans_left;

static void run_until_stopped(const vvm_span *span, const uint16_t *code, uint32_t words) {
    stop |= spans_left && !--spans_left;
    vvm_engine_scalar.run(span, code, words);
}

// Wherever a step is cancelled, the next ones draw what they would have drawn without it.
Test(work, a_cancelled_step_leaves_no_trace) {
    const char *const sources[] = {machines_busy_source, machines_lively_source,
                                   "screen = vis.delay (vis.noise { z = 9 * vis.time }) 2"};
    const vvm_engine engine = {"stopping", 1, run_until_stopped, vvm_engine_scalar.splat};
    vvm_config config = machines_config(19, 5, 2);
    config.engine = &engine;
    config.cancel = &stop;
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        const test_image image = machines_compile(sources[i]);
        unsigned cancelled = 0;
        for (unsigned spans = 1; spans < 120; spans += 3) {
            vvm *plain = prepare(image, config, VVM_OK), *troubled = prepare(image, config, VVM_OK);
            for (int tick = 0; tick < 4; tick++) {
                spans_left = spans;
                const bool whole = vvm_step(troubled, tick, tick / 60.0, 1 / 60.0);
                cr_assert_eq(whole, !stop);
                cancelled += !whole;
                stop = 0;
                spans_left = 0;
                cr_assert(whole || vvm_step(troubled, tick, tick / 60.0, 1 / 60.0));
                cr_assert(vvm_step(plain, tick, tick / 60.0, 1 / 60.0));
                cr_assert_arr_eq(vvm_layer_of(troubled)->pixels, vvm_layer_of(plain)->pixels, config.layer.stride * 5,
                                 "source %zu, tick %d, after %u spans", i, tick, spans);
            }
        }
        cr_expect_gt(cancelled, 8);
    }
}

static void note_signal(int number) { stop = number; }

// The timer counts processor time, and so does the comparison with a whole tick.
static void expect_prompt_end(const char *source, uint16_t width, uint16_t height) {
    vvm_config config = machines_config(width, height, 2);
    config.cancel = &stop;
    config.budget = INFINITY;
    vvm *machine = prepare(machines_compile(source), config, VVM_OK);
    stop = 0;
    const clock_t start = clock();
    cr_assert(vvm_advance(machine, 0));
    const clock_t whole = clock() - start;
    (void)signal(SIGVTALRM, note_signal);
    cr_assert(!setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 1000}, NULL));
    cr_expect(!vvm_advance(machine, 16667), "%s", source);
    cr_expect_lt(clock() - start - whole, whole / 2, "%s", source);
}

Test(work, a_signal_ends_one_span) {
    expect_prompt_end("use vis\nscreen = iterate ramp 30000 (\\v i -> noiseAt (vec3 (9 * v) i time))", 128, 1);
}

Test(work, a_signal_ends_tick_code) {
    expect_prompt_end("use vis\nn v i = noiseAt (vec3 (9 * v) i time)\nm v i = n (n (n (n v i) i) i) i\n"
                      "screen = iterate time 65000 (\\v i -> m (m (m (m (m (m v i) i) i) i) i) i)",
                      1, 1);
}

Test(work, a_signal_ends_a_splat) {
    expect_prompt_end("use vis\nscreen = particles \"p\" { count = 512 } |> particleEmit (0, 0) (0, 1) 1 1e6 |> "
                      "particleTrail { width = 1 }",
                      128, 128);
}
