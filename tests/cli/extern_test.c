// `extern` functions, from a shared library that each test builds.
#include "tests/cli/drive.h"

#include <string.h>

static void start(void) {
    drive_start();
    save("host.c", "#include <stdbool.h>\n#include <stdint.h>\n#include <stdlib.h>\n"
                   "double weigh(int32_t a, double b, bool c, double d, int32_t e, double f, double g, int32_t h) {\n"
                   "    return (a + 2 * b + 4 * c + 8 * d + 16 * e + 32 * f + 64 * g + 128 * h) / 255;\n}\n"
                   "int32_t negate(int32_t x) { return -x; }\n"
                   "bool odd(int32_t x) { return x % 2; }\n"
                   "double sensor(void) { return rand() / (double)RAND_MAX; }\n"
                   "double broken(void) { return atof(\"nan\"); }\n"
                   "int table[4];\n");
    drive(0, "'%s' -shared -fPIC host.c -o host.so", C_COMPILER);
    save("a.volta", "extern weigh : Int -> Float -> Bool -> Float -> Int -> Float -> Float -> Int -> Float\n"
                    "extern negate : Int -> Int\nextern odd : Int -> Bool\nextern broken : Float\n"
                    "screen = vis.srgb (weigh (negate (-1)) 0 (odd vis.tick) 1 0 1 0 (negate (negate 1)))\n"
                    "  (-(negate vis.tick) / 255) (broken + 0.2)\n");
}

TestSuite(externs, .init = start, .fini = drive_end);

static void expect_calls_on(const char *backend) {
    need_backend(backend);
    drive(0, "voltac render a.volta --host host.so --size 2x2 --ticks 3 --backend %s -o a.png", backend);
    cr_expect_eq(pixel_at("a.png", 2, 2, 1, 1), 0xFFAD0333);
    if (!strcmp(backend, "ref"))
        return;
    save("noisy.volta",
         "extern sensor : Float\nscreen = vis.grey (sensor * vis.ramp + 0.1 * vis.sin (vis.uv.y + 1e5 * sensor))\n");
    outcome noisy = drive(0, "voltac diff noisy.volta --host ./host.so --size 16x16 --backend %s", backend);
    cr_expect_str_empty(noisy.err);
}

Test(externs, on_the_reference) { expect_calls_on("ref"); }
TEST_EACH_BACKEND(externs, are_called, expect_calls_on)

Test(externs, an_image_keeps_their_names_and_types) {
    drive(0, "voltac a.volta --emit bytecode -o a.vbc && voltac a.volta --dump-passes --dump-field-graph");
    drive(0, "voltac render a.vbc --host host.so --size 2x2 --ticks 2 -o a.png");
    cr_expect_eq(pixel_at("a.png", 2, 2, 0, 0), 0xFFA90233);
    expect_err(drive(1, "voltac render a.vbc -o b.png"), "--host");
}

Test(externs, tick_c_asks_its_engine) {
    save("b.volta", "extern pair : Float -> Int -> Float\nvolta_call = pair 1 2 * 1\nscreen = vis.grey (vis.ramp * "
                    "pair volta_call vis.tick)\n");
    save("engine.c", "#include \"out/tick.c\"\n"
                     "double volta_call(int function, const double *arguments) { return function + 10 * arguments[0] + "
                     "arguments[1]; }\n"
                     "int main(void) {\n    float uniforms[VOLTA_UNIFORMS] = {0};\n"
                     "    volta_tick(&(volta_moment){3, 0, 1, 8, 8, 1}, 0, 0, uniforms);\n"
                     "    for (int i = 0; i < VOLTA_UNIFORMS; i++)\n        if (uniforms[i] == 123)\n            "
                     "return 0;\n    return 1;\n}\n");
    drive(0, "voltac b.volta --emit glsl -o out && '%s' -std=c99 -pedantic-errors engine.c -lm -o engine && ./engine",
          C_COMPILER);
    json_t *plan = drive_json(0, "cat out/plan.json");
    cr_expect_str_eq(string_at(plan, "externs.0.name"), "pair");
    cr_expect_str_eq(string_at(plan, "externs.0.types"), "fif");
}

static void expect_refusal(const char *source, const char *words) {
    save("bad.volta", source);
    expect_err(drive(1, "voltac render bad.volta --host host.so --size 2x2 -o bad.png"), words);
}

Test(externs, only_the_librarys_own_functions_are_bound) {
    expect_refusal("extern rand : Int\nscreen = vis.grey rand\n", "defines no function 'rand'");
    expect_refusal("extern table : Int\nscreen = vis.grey table\n", "defines no function 'table'");
    expect_err(drive(1, "voltac render a.volta --host libm.so.6 -o a.png"), "cannot load the library");
}
