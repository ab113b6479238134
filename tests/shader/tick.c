// tick.c, compiled and loaded, gives the uniforms and the states that the VM's tick code gives, to the bit. So does the
// JavaScript of a web page.
#include "backends/shader/dialect.h"
#include "backends/shader/layout.h"
#include "runtime/engine/load.h"
#include "tests/cli/drive.h"
#include "tests/ir/operands.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>

DRIVE_SUITE(tick);

typedef struct {
    double tick, time, dt, width, height, depth;
} volta_moment;

typedef struct {
    void *library;
    void (*reset)(double *state);
    void (*tick)(const volta_moment *now, const double *inputs, double *state, float *uniforms);
} compiled;

// With these flags a compiler fuses multiplications with additions, if the processor can and tick.c does not forbid it.
static compiled compile_tick_c(const char *source) {
    drive(0,
          "voltac '%s' --emit glsl -o out && '%s' -std=gnu99 -O2 -march=native -shared -fPIC out/tick.c -o tick.so -lm",
          source, C_COMPILER);
    compiled c = {.library = dlopen("./tick.so", RTLD_NOW)};
    cr_assert(c.library, "%s", dlerror());
    *(void **)&c.reset = dlsym(c.library, "volta_reset");
    *(void **)&c.tick = dlsym(c.library, "volta_tick");
    return c;
}

static void take_export(void *exports, uint16_t slot, double value) {
    ((float *)exports)[slot] = dialect_narrow(value);
}

// `given` and `wanted` are as tick.mjs reads and writes them.
static void expect_same_in_page(const char *source, const shader_layout *layout, text given, text wanted) {
    need_tools("node");
    save_bytes("given", given.bytes, given.length);
    drive(0, "voltac '%s' --emit web -o a.html && node \"$ROOT\"/tests/shader/tick.mjs a.html %u %u", source,
          layout->plan->graph->input_slots, layout->floats);
    const text results = load("results");
    cr_assert_eq(results.length, wanted.length);
    for (size_t at = 0; at < wanted.length; at += sizeof(double)) {
        double got, want;
        memcpy(&got, results.bytes + at, sizeof got);
        memcpy(&want, wanted.bytes + at, sizeof want);
        if (!operands_same_bits(got, want))
            cr_assert_fail("result %zu of the page is %a, not %a", at / sizeof got, got, want);
    }
}

static void expect_same_uniforms(const char *source, uint32_t random_ticks) {
    compiled_program program = {0};
    arena *memory = &program.ws.memory;
    asset_set assets = {0};
    assets_attach(&assets, &program);
    cr_assert(load_program(&assets, source, NULL, (compile_options){0}));
    const shader_layout *layout = shader_lay_out(compile_plan(program.graph, COMPILE_FOR_GPU));
    vvm_tick_program code = bytecode_tick_program(layout->plan, &layout->exports);
    double clocks[IR_CLOCK_COUNT], *state = ARENA_NEW(memory, double, code.state_count);
    float *want = ARENA_NEW(memory, float, layout->exports.count), *got = ARENA_NEW(memory, float, layout->floats);
    const vvm_tick_machine machine = {clocks,
                                      program.values,
                                      ARENA_NEW(memory, double, code.register_count),
                                      ARENA_NEW(memory, double, code.state_count),
                                      take_export,
                                      want};
    compiled c = compile_tick_c(source);
    c.reset(state);
    vvm_tick_reset(machine.states, code.state_count);

    double *operands = ARENA_NEW(memory, double, 3 * random_ticks + 1);
    operands_fill(1, random_ticks, operands, operands + random_ticks, operands + 2 * random_ticks);
    text given = {.memory = memory}, wanted = given;
    const double settings[] = {1, 0, 0.75, 100, -100, NAN, INFINITY, 3};
    for (uint32_t tick = 0; tick < COUNT_OF(settings) + random_ticks; tick++) {
        const volta_moment now = {tick, 1e6 * (tick > 4) + tick / 60.0, 1 / 60.0, 40, 1, 7};
        for (uint32_t slot = 0; slot < program.slot_count; slot++)
            program.values[slot] = tick < COUNT_OF(settings)
                                       ? settings[(tick + slot) % COUNT_OF(settings)]
                                       : operands[slot % 3 * random_ticks + tick - COUNT_OF(settings)];
        ir_read_clocks((ir_size){40, 1, 7}, (ir_moment){now.tick, now.time, now.dt}, clocks);
        c.tick(&now, program.values, state, got);
        ir_hold_inputs(program.graph, program.values, program.values);
        vvm_tick_run(&code, &machine);
        for (uint32_t i = 0; i < layout->exports.count; i++) {
            float value = got[layout->places.items[i]];
            if (!operands_same_bits(value, want[i]))
                cr_assert_fail("tick %u: uniforms[%u] is %a, not %a", tick, layout->places.items[i], value, want[i]);
        }
        for (uint32_t i = 0; i < code.state_count; i++)
            if (!operands_same_bits(state[i], machine.states[i]))
                cr_assert_fail("tick %u: state[%u] is %a, not %a", tick, i, state[i], machine.states[i]);
        text_append(&given, &now.time, sizeof now.time);
        text_append(&given, program.values, program.slot_count * sizeof(double));
        for (uint32_t i = 0; i < layout->floats; i++)
            text_append(&wanted, &(double){got[i]}, sizeof(double));
        text_append(&wanted, state, code.state_count * sizeof(double));
    }
    cr_expect_eq(got[SHADER_DEPTH_PLACE], 7);
    dlclose(c.library);
    expect_same_in_page(source, layout, given, wanted);
    arena_release(memory);
}

Test(tick, maths_state_and_controls) { expect_same_uniforms(VOLTA_ROOT "/tests/shader/cases/tick.volta", 0); }
Test(tick, loops) { expect_same_uniforms(VOLTA_ROOT "/tests/shader/cases/loops.volta", 0); }
Test(tick, guards_and_sizes) { expect_same_uniforms(VOLTA_ROOT "/tests/shader/cases/guards.volta", 0); }

// Uniforms are floats, so each result is kept in a state, where all of its bits show.
Test(tick, every_function_on_many_operands) {
    save("a.volta", "use vis\n"
                    "a = control 0 { min = -1e38, max = 1e38 }\n"
                    "b = control 0 { min = -1e38, max = 1e38 }\n"
                    "c = control 0 { min = -1e38, max = 1e38 }\n"
                    "kept x = let (_, last) = state (0, 0) (\\(held, _) -> (x, held)) in last\n"
                    "slopes = curl (noiseAt uv) |> warp (\\_ -> (a, b))\n"
                    "results = [a / b, a % b, floor a, fract a, mix a b c, sqrt a, (toOKLab (rgb a b c)).x, exp a, log "
                    "a, pow a b, sin a, cos a,\n"
                    "  atan2 a b, length (a, b), noiseAt (a, b, c), random (a, b), a * b + c]\n"
                    "screen = rgb (ramp * sum (map results kept)) (ramp * slopes.x) (ramp * slopes.y)\n");
    expect_same_uniforms("a.volta", 200000);
    drive(0, "grep -qE 'VOLTA_STATES = [1-9][0-9],' out/tick.c");
    drive(0, "for name in divide modulo floor sqrt cbrt exp log pow sin atan2 hypot noise random; do\n"
             "  grep -q \"^static .* vvm_$name(\" out/tick.c || exit\ndone");
}
