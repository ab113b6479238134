// Prints an ISF effect's shader: the tick code, a function for each stage, and a `main` that picks one. Buffers hold
// the top row first, as planes do, and only the output is turned over.
#include "backends/shader/frame.h"
#include "backends/shader/isf/effect.h"

// After a longer wait between frames, what decays or integrates loses time rather than leaping.
#define LONGEST_FRAME "0.1"

static printer start_printer(const isf_effect *effect, const plan_pass *pass) {
    printer p = printer_start(effect->layout, &dialect_isf, pass);
    p.scope.outer = &effect->globals;
    p.owner = effect;
    return p;
}

static const char *number(const isf_effect *effect, double value) {
    return dialect_number(&dialect_isf, effect->memory, value);
}

static const char *clock_reading(const isf_effect *effect, ir_clock clock) {
    static const char *const readings[IR_CLOCK_COUNT] = {[IR_CLOCK_TICK] = "float(FRAMEINDEX)",
                                                         [IR_CLOCK_TIME] = "TIME",
                                                         [IR_CLOCK_WIDTH] = "canvas.x",
                                                         [IR_CLOCK_HEIGHT] = "canvas.y",
                                                         [IR_CLOCK_DEPTH] = "1.0",
                                                         [IR_CLOCK_EXTENT_X] = "(canvas.x / shortest_side(canvas))",
                                                         [IR_CLOCK_EXTENT_Y] = "(canvas.y / shortest_side(canvas))",
                                                         [IR_CLOCK_PIXEL] = "(2.0 / shortest_side(canvas))"};
    if (clock != IR_CLOCK_DT)
        return readings[clock];
    return text_format(effect->memory, "(TIMEDELTA > 0.0 ? min(TIMEDELTA, " LONGEST_FRAME ") : %s)",
                       number(effect, 1 / effect->plan->graph->output.sim_rate));
}

static const char *control_reading(const isf_effect *effect, const plan_value *value) {
    const ir_input *input = plan_input_at(effect->plan, value->index);
    const char *name = effect->slot_names[input->slot];
    if (input->type == IR_COLOR)
        return text_format(effect->memory, "to_light(%s).%c", name, "rgba"[value->index - input->slot]);
    if (input->type == IR_BOOL)
        return text_format(effect->memory, "float(%s)", name);
    return text_format(effect->memory, "clamp(%s, %s, %s)", name, number(effect, input->min),
                       number(effect, input->max));
}

static expression tick_source(printer *p, const plan_value *value) {
    const isf_effect *effect = p->owner;
    const char *code = value->op == IR_CLOCK ? clock_reading(effect, (ir_clock)value->index)
                       : value->op == IR_INPUT
                           ? control_reading(effect, value)
                           : text_format(p->memory, "(FRAMEINDEX == 0 ? %s : read_%s(ivec2(%u, 0)).r)",
                                         printer_within(p, value->args[0], BINDS_OR),
                                         isf_buffer_for(effect, ISF_STATES), value->index);
    return (expression){code, BINDS_CALL, false};
}

// Some hosts' macros take nothing but a plain variable as the coordinate.
static void print_readers(const isf_effect *effect, text *out) {
    VEC_EACH (stage, effect->stages)
        if (stage->buffer && stage->role != ISF_CANVAS)
            text_printf(out,
                        "vec4 read_%s(ivec2 texel) {\n"
                        "    vec2 _at = (vec2(texel) + 0.5) / IMG_SIZE(%s);\n"
                        "    return IMG_NORM_PIXEL(%s, _at);\n"
                        "}\n\n",
                        stage->buffer, stage->buffer, stage->buffer);
}

// An image is stretched over its plane, as a deck's is.
static void print_binding(const isf_effect *effect, const shader_binding *binding, text *out) {
    const ir_media *media = plan_media(effect->plan, binding->plane);
    if (!media) {
        text_printf(out, "vec4 %s(ivec2 texel) {\n    return read_%s(texel);\n}\n\n", binding->name,
                    isf_frame_buffer(effect, binding->plane, binding->age));
        return;
    }
    text_printf(out,
                "vec4 %s(ivec2 _texel) {\n"
                "    vec2 _at = vec2(0.0, 1.0) + (vec2(_texel) + 0.5) / vec2(%u.0, -%u.0);\n"
                "    vec4 _colour = IMG_NORM_PIXEL(%s, _at);\n"
                "    return encode_wide(to_light(_colour));\n"
                "}\n\n",
                binding->name, media->view.width, media->view.height,
                effect->image_names[media - effect->plan->graph->media.items]);
}

// Of the one among `count` codes that `index` names, by halving.
static void print_choice(text *out, const char *index, const char *const *codes, uint32_t first, uint32_t count,
                         int depth) {
    for (; count > 1; first += count / 2, count -= count / 2) {
        if (count / 2 == 1) {
            text_printf(out, "%*sif (%s < %u) return %s;\n", 4 * depth, "", index, first + 1, codes[first]);
            continue;
        }
        text_printf(out, "%*sif (%s < %u) {\n", 4 * depth, "", index, first + count / 2);
        print_choice(out, index, codes, first, count / 2, depth + 1);
        text_printf(out, "%*s}\n", 4 * depth, "");
    }
    text_printf(out, "%*sreturn %s;\n", 4 * depth, "", codes[first]);
}

// It fills `u`, and returns the next value of one state.
static void print_tick(const isf_effect *effect, text *out) {
    const shader_layout *layout = effect->layout;
    const uint32_t states = effect->plan->states.count;
    printer p = start_printer(effect, NULL);
    p.tick_source = tick_source;
    printer_tick_steps(&p);
    printer_line(&p, "%s = 1.0;", printer_uniform(&p, SHADER_DEPTH_PLACE));
    for (uint32_t i = 0; i < layout->exports.count; i++)
        printer_line(&p, "%s = %s;", printer_uniform(&p, layout->places.items[i]),
                     printer_number(&p, layout->exports.items[i]));
    const char **nexts = ARENA_NEW(effect->memory, const char *, states + 1);
    nexts[0] = "0.0";
    for (uint32_t i = 0; i < states; i++)
        nexts[i] = text_format(p.memory, "finite_or_zero(%s)", printer_number(&p, effect->plan->states.items[i].next));
    print_choice(&p.body, "state", nexts, 0, states, 1);
    const char *sized = isf_buffer_for(effect, ISF_CANVAS);
    text_printf(out, "float run_tick_code(int state) {\n    vec2 canvas = %s;\n%s}\n\n",
                sized ? text_format(p.memory, "IMG_SIZE(%s)", sized) : "RENDERSIZE", p.body.bytes);
}

static const char *table_entry(const isf_effect *effect, uint32_t index, uint32_t entry) {
    const plan_table *table = &effect->plan->tables.items[index];
    if (!table->constant)
        return text_format(effect->memory, "u.rows[%u]",
                           (effect->layout->table_start[index] - shader_first_row(effect->layout)) / 4 + entry);
    text code = {.memory = effect->memory};
    for (uint32_t c = 0; c < 4; c++) {
        const double value = c < table->channels
                                 ? plan_get(effect->plan, table->entries.items[entry * table->channels + c])->constant
                                 : 0;
        text_printf(&code, "%s%s", c ? ", " : "vec4(", number(effect, value));
    }
    text_put(&code, ")");
    return code.bytes;
}

static void print_tables(const isf_effect *effect, text *out) {
    text_put(out, "vec4 table_entries(ivec2 pixel) {\n");
    for (uint32_t i = 0; i < effect->plan->tables.count; i++) {
        const uint32_t length = effect->plan->tables.items[i].length;
        if (!effect->layout->table_used[i])
            continue;
        const char **entries = ARENA_NEW(effect->memory, const char *, length);
        for (uint32_t entry = 0; entry < length; entry++)
            entries[entry] = table_entry(effect, i, entry);
        text_printf(out, "    if (pixel.y == %u) {\n", i);
        print_choice(out, "pixel.x", entries, 0, length, 2);
        text_put(out, "    }\n");
    }
    text_printf(out, "    return vec4(0.0);\n}\n\nvec4 tables(ivec2 texel) {\n    return read_%s(texel);\n}\n\n",
                isf_buffer_for(effect, ISF_TABLES));
}

static const char *copy_of(const isf_effect *effect, const char *buffer) {
    return text_format(effect->memory, "FRAMEINDEX == 0 ? vec4(0.0) : read_%s(pixel)", buffer);
}

// Prints the functions that a stage needs, and returns the code for its pixel.
static const char *print_stage(const isf_effect *effect, const isf_stage *stage, text *out) {
    const char *younger =
        stage->age ? copy_of(effect, isf_frame_buffer(effect, stage->plane, stage->age - 1)) : "vec4(0.0)";
    switch (stage->role) {
    case ISF_CANVAS:
    case ISF_OLDER: return younger;
    case ISF_STATES: return copy_of(effect, isf_buffer_for(effect, ISF_NEXT));
    case ISF_NEXT: return "vec4(next)";
    case ISF_TABLES: print_tables(effect, out); return "table_entries(pixel)";
    case ISF_PASS: break;
    }
    printer p = start_printer(effect, &effect->plan->passes.items[stage->pass]);
    VEC_EACH (binding, p.bindings->textures)
        if (binding->plane != SHADER_TABLES)
            print_binding(effect, binding, out);
    text_put(out, pass_print_draw(&p, text_format(p.memory, "Draw%u", stage->pass)));
    const char *drawn = text_format(p.memory, "Draw%u(%s)", stage->pass,
                                    stage->buffer ? "pixel" : "ivec2(pixel.x, int(RENDERSIZE.y) - 1 - pixel.y)");
    const char *due = stage->buffer ? pass_inside_target(&p) : NULL; // A buffer may be larger than its plane.
    if (p.pass->guard.index)
        due = text_format(p.memory, "%s != 0.0 && %s",
                          printer_uniform(&p, effect->layout->place_of[p.pass->guard.index]), due);
    return due ? text_format(p.memory, "%s ? %s : %s", due, drawn, younger) : drawn;
}

// Each branch runs the tick code itself, so that the driver keeps only what that stage needs.
static const char *print_code(const isf_effect *effect) {
    text code = {.memory = effect->memory}, entry = code;
    print_readers(effect, &code);
    print_tick(effect, &code);
    for (uint32_t i = 0; i < effect->stages.count; i++) {
        const isf_stage *stage = &effect->stages.items[i];
        text_printf(&entry, "%sif (PASSINDEX == %u) {\n", i ? " else " : "    ", i);
        if (stage->role == ISF_NEXT)
            text_put(&entry, "        float next = run_tick_code(pixel.x);\n");
        else if (stage->role == ISF_TABLES || stage->role == ISF_PASS)
            text_put(&entry, "        run_tick_code(0);\n");
        text_printf(&entry, "        gl_FragColor = %s;\n    }", print_stage(effect, stage, &code));
    }
    text_printf(&code, "void main() {\n    ivec2 pixel = ivec2(isf_FragNormCoord * RENDERSIZE);\n%s\n}\n", entry.bytes);
    return code.bytes;
}

text shader_emit_isf(const ir_plan *plan, const char *title) {
    text out = {.memory = &plan->ws->memory};
    isf_effect effect;
    if (!isf_lay_out(plan, &effect))
        return out;
    isf_print_header(&effect, title, &out);
    text_put(&out, "// Written by voltac.\n\n#define FETCH(reader, texel, level) reader(texel)\n\n");
    text_printf(&out, "struct Uniforms {\n%s};\nUniforms u;\n\n", effect.layout->glsl_members);
    const char *code = print_code(&effect);
    text_printf(&out, "%s%s", frame_helpers(&dialect_isf, effect.memory, code), code);
    return out;
}
