// Prints the plan's tick code for a host that runs the shaders without our VM: as C99 for an engine, and as JavaScript
// for a web page.
#include "backends/shader/files.h"
#include "backends/shader/helpers.h"
#include "backends/shader/printer.h"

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

static expression source_in_c(printer *p, const plan_value *value) {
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

const char *shader_print_tick_c(const shader_layout *layout) {
    printer p = printer_start(layout, &dialect_c, NULL);
    const tick_helpers helpers = tick_helpers_read(p.memory);
    helpers_list_names(p.memory, helpers.functions, &p.scope.taken);
    p.tick_source = source_in_c;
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
                tick_helpers_select(p.memory, &helpers, p.body.bytes), p.body.bytes);
    return out.bytes;
}

// A page has no externs, and keeps its inputs within their ranges itself.
static expression source_in_js(printer *p, const plan_value *value) {
    arena *memory = p->memory;
    if (value->op == IR_CLOCK)
        return (expression){text_format(memory, "clocks.%s", ir_clock_name((ir_clock)value->index)), BINDS_ATOM, false};
    if (value->op == IR_INPUT)
        return (expression){text_format(memory, "inputs[%u]", value->index), BINDS_ATOM, false};
    const char *first = printer_within(p, value->args[0], BINDS_SUM);
    return (expression){text_format(memory, "state[%u] ?? %s", value->index, first), BINDS_CHOICE, false};
}

void shader_print_tick_js(const shader_layout *layout, text *out) {
    printer p = printer_start(layout, &dialect_js, NULL);
    p.tick_source = source_in_js;
    printer_tick_steps(&p);
    printer_line(&p, "uniforms[%d] = clocks.depth;", SHADER_DEPTH_PLACE);
    for (uint32_t i = 0; i < layout->exports.count; i++)
        printer_line(&p, "uniforms[%u] = narrow(%s);", layout->places.items[i],
                     printer_number(&p, layout->exports.items[i]));
    printer_line(&p, "const next = [");
    VEC_EACH (state, p.plan->states)
        printer_line(&p, "    %s,", printer_number(&p, state->next));
    printer_line(&p, "];");
    printer_line(&p, "next.forEach((value, slot) => (state[slot] = finiteOrZero(value)));");
    text_printf(out, "function runTickCode(clocks, inputs, state, uniforms) {\n%s}\n", p.body.bytes);
}
