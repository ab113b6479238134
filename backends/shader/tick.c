// Prints tick.c: the plan's tick code as C99, for an engine that runs the shaders without our VM.
#include "backends/shader/files.h"
#include "backends/shader/library.h"
#include "backends/shader/printer.h"
#include "backends/shader/tick_library.h"

// The VM's functions stand in for the C library's, whose last bits differ from one system to another.
static const dialect_word c_words[] = {
    {"f32", "double"},        {"abs", "fabs"},      {"floor", "vvm_floor"},    {"divide", "vvm_divide"},
    {"modulo", "vvm_modulo"}, {"sqrt", "vvm_sqrt"}, {"hypot", "vvm_hypot"},    {"cbrt", "vvm_cbrt"},
    {"exp", "vvm_exp"},       {"log", "vvm_log"},   {"pow", "vvm_pow"},        {"power", "vvm_pow"},
    {"sin", "sin_of"},        {"cos", "cos_of"},    {"angle_of", "vvm_atan2"}, {0},
};

static void print_interface(const shader_layout *layout, text *out) {
    text_printf(
        out,
        "// Written by voltac. Call volta_reset once, then volta_tick before each tick's passes; plan.json says\n"
        "// how to run those. This is C99, and needs the maths library. Do not build it with -ffast-math.\n"
        "#include <float.h>\n#include <math.h>\n#include <stdbool.h>\n#include <stdint.h>\n\n"
        "// Fusing a multiplication with an addition would change the last bits of the results.\n"
        "#if defined(__GNUC__) && !defined(__clang__)\n#pragma GCC optimize(\"fp-contract=off\")\n"
        "#elif defined(_MSC_VER) && !defined(__clang__)\n#pragma fp_contract(off)\n"
        "#else\n#pragma STDC FP_CONTRACT OFF\n#endif\n\n"
        "// The lengths of the arrays: doubles, doubles and floats.\n"
        "enum { VOLTA_INPUTS = %u, VOLTA_STATES = %u, VOLTA_UNIFORMS = %u };\n\n"
        "typedef struct {\n"
        "    double tick, time, dt;       // Ticks count from 0; the other two are seconds.\n"
        "    double width, height, depth; // The canvas, in pixels.\n"
        "} volta_moment;\n\n"
        "void volta_reset(double *state);\n"
        "void volta_tick(const volta_moment *now, const double *inputs, double *state, float *uniforms);\n\n",
        layout->plan->graph->input_slots, layout->plan->states.count, layout->floats);
    if (layout->plan->graph->externs.count)
        text_put(out, "// Yours to define. `function` is a place in plan.json's \"externs\".\n"
                      "double volta_call(int function, const double *arguments);\n\n");
}

static expression clock_reading(printer *p, ir_clock clock) {
    const char *length = clock == IR_CLOCK_EXTENT_X   ? "now->width"
                         : clock == IR_CLOCK_EXTENT_Y ? "now->height"
                         : clock == IR_CLOCK_PIXEL    ? "2.0"
                                                      : NULL;
    if (length)
        return (expression){text_format(p->memory, "%s / shortest_side(now)", length), BINDS_PRODUCT, false};
    return (expression){text_format(p->memory, "now->%s", ir_clock_name(clock)), BINDS_ATOM, false};
}

static expression tick_source(printer *p, const plan_value *value) {
    arena *memory = p->memory;
    if (value->op == IR_CLOCK)
        return clock_reading(p, (ir_clock)value->index);
    if (value->op == IR_INPUT)
        return (expression){text_format(memory, "hold_within(inputs[%u], %s, %s)", value->index,
                                        dialect_number(p->language, memory, value->range.low),
                                        dialect_number(p->language, memory, value->range.high)),
                            BINDS_CALL, false};
    const char *first = printer_within(p, value->args[0], BINDS_OR);
    if (value->op == IR_STATE)
        return (expression){text_format(memory, "isnan(state[%u]) ? %s : state[%u]", value->index, first, value->index),
                            BINDS_CHOICE, false};
    if (value->op == IR_CALL)
        return (expression){
            text_format(memory, "finite_or_zero(volta_call(%u, (const double[]){%s}))", value->index, first),
            BINDS_CALL, false};
    // As an atom, a list of arguments never gets a line of its own.
    return (expression){value->index ? text_format(memory, "%s, %s", printer_number(p, value->args[1]), first) : first,
                        BINDS_ATOM, false};
}

// Nothing is written to `state` until all that reads it has been worked out.
static void print_body(printer *p) {
    const shader_layout *layout = p->layout;
    printer_line(p, "(void)inputs;");
    printer_line(p, "(void)state;");
    printer_tick_steps(p);
    printer_line(p, "uniforms[%d] = to_float(now->depth); // %s", SHADER_DEPTH_PLACE,
                 printer_uniform(p, SHADER_DEPTH_PLACE));
    for (uint32_t i = 0; i < layout->exports.count; i++)
        printer_line(p, "uniforms[%u] = to_float(%s); // %s", layout->places.items[i],
                     printer_number(p, layout->exports.items[i]), printer_uniform(p, layout->places.items[i]));
    if (!p->plan->states.count)
        return;
    printer_line(p, "const double next[VOLTA_STATES] = {");
    VEC_EACH (state, p->plan->states)
        printer_line(p, "    %s,", printer_number(p, state->next));
    printer_line(p, "};");
    printer_line(p, "for (int slot = 0; slot < VOLTA_STATES; slot++)");
    printer_line(p, "    state[slot] = finite_or_zero(next[slot]);");
}

const char *shader_print_tick(const shader_layout *layout) {
    dialect language = dialect_c;
    language.words = c_words;
    printer p = printer_start(layout, &language, NULL);
    const tick_library library = tick_library_read(p.memory);
    library_list_names(p.memory, library.functions, &p.scope.taken);
    p.tick_source = tick_source;
    print_body(&p);
    text out = {.memory = p.memory};
    print_interface(layout, &out);
    text_printf(&out,
                "%s"
                "// A NaN marks a state that has no last tick.\n"
                "void volta_reset(double *state) {\n"
                "    for (int slot = 0; slot < VOLTA_STATES; slot++)\n"
                "        state[slot] = NAN;\n"
                "}\n\n"
                "void volta_tick(const volta_moment *now, const double *inputs, double *state, float *uniforms) {\n"
                "%s"
                "}\n",
                tick_library_select(p.memory, &library, p.body.bytes), p.body.bytes);
    return out.bytes;
}
