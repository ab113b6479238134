// Prints steps as statements. A value gets a line of its own if it was named, is used twice or is long; the rest
// are inlined.
#include "backends/shader/printer.h"

#include "ir/base/limits.h"

#include <string.h>

// This also bounds nesting, which drivers' parsers limit.
enum { LONGEST_INLINED = 64 };

typedef struct {
    printer *p;
    const char **index_names; // For each loop.
    settling *leavings;       // Likewise, once it has been opened.
    uint32_t blocks[LIMIT_LOOP_DEPTH + 2], depth, block_count;
    uint32_t run;
} survey;

printer printer_start(const shader_layout *layout, const dialect *language, const plan_pass *pass) {
    arena *memory = &layout->plan->ws->memory;
    return (printer){.layout = layout,
                     .plan = layout->plan,
                     .language = language,
                     .memory = memory,
                     .pass = pass,
                     .bindings = pass ? &layout->passes[pass - layout->plan->passes.items] : NULL,
                     .scope = {.memory = memory, .outer = &layout->globals},
                     .body = {.memory = memory},
                     .depth = 1,
                     .readers = {.memory = memory}};
}

printed_value *printer_find(const printer *p, plan_ref ref) {
    uint32_t number = map_get(&p->value_numbers, &ref, sizeof ref);
    return number ? p->values.items[number - 1] : NULL;
}

void printer_line(printer *p, const char *format, ...) {
    text_printf(&p->body, "%*s", 4 * p->depth, "");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&p->body, format, arguments);
    va_end(arguments);
    text_put(&p->body, "\n");
}

// The steps from `first` up to the one returned have the same guard.
static uint32_t end_of_run(const plan_steps *steps, uint32_t first) {
    uint32_t end = first;
    while (end < steps->count && plan_same(steps->items[end].guard, steps->items[first].guard))
        end++;
    return end;
}

static printed_value *note_value(survey *s, plan_ref ref) {
    printer *p = s->p;
    printed_value *printed = ARENA_COPY(p->memory, (printed_value){.block = s->blocks[s->depth], .run = s->run});
    uint32_t index = VEC_PUSH(p->memory, p->values, printed);
    *map_slot(p->memory, &p->value_numbers, &ref, sizeof ref) = index + 1;
    return printed;
}

static void note_use(survey *s, plan_ref ref) {
    const plan_value *value = plan_get(s->p->plan, ref);
    if (value->op == IR_LOOP_INDEX)
        note_value(s, ref)->code = (expression){s->index_names[value->index], BINDS_ATOM, false};
    printed_value *printed = printer_find(s->p, ref);
    if (!printed)
        return;
    printed->uses++;
    printed->used_afar |= printed->block != s->blocks[s->depth];
    printed->outlives_if |= printed->run && printed->run != s->run;
}

static void survey_value(survey *s, const plan_step *step) {
    const plan_value *value = plan_get(s->p->plan, plan_step_value(step));
    if (ir_op_names_loop(value->op))
        return;
    for (size_t i = 0; i < COUNT_OF(value->args); i++)
        if (value->args[i].index)
            note_use(s, value->args[i]);
    for (size_t i = 0; i < COUNT_OF(step->values); i++)
        if (step->values[i].index)
            note_value(s, step->values[i]);
}

static void survey_loop(survey *s, const plan_step *step) {
    const plan_loop *loop = &s->p->plan->loops.items[step->loop];
    if (step->kind == PLAN_STEP_LOOP) {
        VEC_EACH (carry, loop->carries)
            note_use(s, carry->init);
        s->blocks[++s->depth] = ++s->block_count;
        s->index_names[step->loop] = names_claim(&s->p->scope, "i");
        note_use(s, loop->count);
        VEC_EACH (carry, loop->carries)
            note_value(s, carry->var);
    } else if (step->kind == PLAN_STEP_UNTIL) {
        note_use(s, loop->until);
    } else if (step->kind == PLAN_STEP_GATE) {
        note_use(s, loop->gate);
    } else {
        VEC_EACH (carry, loop->carries)
            note_use(s, carry->next);
        s->depth--;
        VEC_EACH (carry, loop->carries)
            if (carry->result.index)
                note_value(s, carry->result);
    }
}

// Finds where each value is worked out and used.
static void survey_steps(survey *s, const plan_steps *steps, const plan_refs *results) {
    for (uint32_t i = 0; i < steps->count;) {
        s->blocks[0] = s->run = steps->items[i].guard.index ? ++s->block_count : 0;
        for (uint32_t end = end_of_run(steps, i); i < end; i++)
            (steps->items[i].kind == PLAN_STEP_VALUE ? survey_value : survey_loop)(s, &steps->items[i]);
    }
    s->blocks[0] = s->run = 0;
    VEC_EACH (result, *results)
        note_use(s, *result);
}

// Each of the author's lines is quoted once, above the first statement that comes from it.
static void quote_source(printer *p, volta_span span) {
    if (p->language->is_js || !span.file ||
        (span.file == p->quoted.file && span.start >= p->quoted.start && span.start < p->quoted.end))
        return;
    source_place place = source_locate(p->plan->ws, span);
    uint32_t start = (uint32_t)(place.line_text - source_get(p->plan->ws, span.file)->text);
    p->quoted = (volta_span){span.file, start, start + place.line_length};
    uint32_t *seen = map_slot(p->memory, &p->quoted_lines, &p->quoted, sizeof p->quoted);
    if (*seen)
        return;
    *seen = 1;
    if (p->language->is_isf) // Hosts search and replace all through an effect, comments included.
        printer_line(p, "// Line %u.", place.line);
    else
        printer_line(p, "// %u: %s", place.line, names_quote(p->memory, place.line_text, place.line_length));
}

static expression declare(printer *p, const char *keyword, const char *wanted, expression code) {
    const char *name = names_claim(&p->scope, p->language->is_js ? NULL : wanted);
    printer_line(p, "%s %s = %s;", dialect_declare(p->language, keyword, code.is_bool ? "bool" : "f32"), name,
                 code.text);
    return (expression){name, BINDS_ATOM, code.is_bool};
}

static void define(printer *p, plan_ref ref, expression code) {
    const plan_value *value = plan_get(p->plan, ref);
    printed_value *printed = printer_find(p, ref);
    bool alone = !value->name && value->op != IR_CALL && printed->uses == 1 && !printed->used_afar &&
                 strlen(code.text) <= LONGEST_INLINED;
    if (!printed->outlives_if && (code.binds == BINDS_ATOM || alone)) {
        printed->code = code;
        printed->inlined = true;
        return;
    }
    const char *coordinate = value->op == IR_X ? "uv_x" : value->op == IR_Y ? "uv_y" : NULL;
    if (!coordinate)
        quote_source(p, value->span);
    if (printed->outlives_if)
        printer_line(p, "%s = %s;", printed->code.text, printer_convert(p, code, value->is_bool).text);
    else
        printed->code = declare(p, "let", coordinate ? coordinate : value->name, code);
}

// The parts of "ink.r" and "ink.g" come from a vector called "ink".
static const char *vector_name(printer *p, const plan_value *value) {
    if (!value->name)
        return value->op == IR_NOISE ? "noise" : value->op == IR_LOOKUP ? "entry" : "texel";
    const char *dot = strrchr(value->name, '.');
    return dot ? arena_string(p->memory, value->name, (size_t)(dot - value->name)) : value->name;
}

static void print_value(printer *p, const plan_step *step) {
    const plan_value *value = plan_get(p->plan, plan_step_value(step));
    if (ir_op_names_loop(value->op))
        return;
    const char *vector = printer_vector(p, step), *name = NULL;
    if (vector) {
        quote_source(p, value->span);
        name = names_claim(&p->scope, vector_name(p, value));
        printer_line(p, "%s %s = %s;", dialect_declare(p->language, "let", "vec4f"), name, vector);
    }
    const char *parts = value->op == IR_NOISE ? "xyzw" : "rgba";
    for (size_t i = 0; i < COUNT_OF(step->values); i++)
        if (step->values[i].index)
            define(p, step->values[i],
                   name ? (expression){text_format(p->memory, "%s.%c", name, parts[i]), BINDS_ATOM, false}
                        : printer_op(p, plan_get(p->plan, step->values[i])));
}

static settling open_loop(printer *p, const plan_step *step, const char *index) {
    const plan_loop *loop = &p->plan->loops.items[step->loop];
    VEC_EACH (carry, loop->carries) {
        const plan_value *var = plan_get(p->plan, carry->var);
        const char *name = var->name ? var->name : plan_get(p->plan, carry->result)->name;
        quote_source(p, var->span);
        printer_find(p, carry->var)->code =
            declare(p, "var", name ? name : "carry", printer_operand(p, carry->init, var->is_bool));
    }
    const settling leaving = settling_start(p, step);
    const char *count = printer_within(p, loop->count, BINDS_SUM);
    const bool bounded = p->language->is_isf && plan_get(p->plan, loop->count)->op != IR_CONST;
    printer_line(p, "for (%s %s = 0.0; %s < %s; %s += %u.0) {", dialect_declare(p->language, "var", "f32"), index,
                 index, bounded ? dialect_number(p->language, p->memory, loop->limit) : count, index, leaving.stride);
    p->depth++;
    if (bounded)
        printer_line(p, "if (%s >= %s) { break; }", index, count);
    settling_test(p, &leaving);
    return leaving;
}

static void close_block(printer *p) {
    p->depth--;
    printer_line(p, "}");
}

// All carries change at once, so whatever may read one is worked out before any is assigned.
static void close_loop(printer *p, const plan_loop *loop, const settling *leaving) {
    expression *nexts = ARENA_NEW(p->memory, expression, loop->carries.count);
    for (uint32_t i = 0; i < loop->carries.count; i++) {
        const plan_carry *carry = &loop->carries.items[i];
        expression var = printer_find(p, carry->var)->code;
        nexts[i] = printer_operand(p, carry->next, var.is_bool);
        if ((i > 0 || loop->settles) &&
            (nexts[i].binds != BINDS_ATOM || plan_get(p->plan, carry->next)->op == IR_LOOP_VAR))
            nexts[i] = declare(p, "let", text_format(p->memory, "next_%s", var.text), nexts[i]);
    }
    settling_note(p, leaving, loop, nexts);
    for (uint32_t i = 0; i < loop->carries.count; i++)
        printer_line(p, "%s = %s;", printer_find(p, loop->carries.items[i].var)->code.text, nexts[i].text);
    if (leaving->stride > 1)
        close_block(p);
    close_block(p);
    VEC_EACH (carry, loop->carries)
        if (carry->result.index)
            define(p, carry->result, printer_find(p, carry->var)->code);
}

static void print_step(const survey *s, const plan_step *step) {
    printer *p = s->p;
    const plan_loop *loops = p->plan->loops.items;
    switch (step->kind) {
    case PLAN_STEP_VALUE: print_value(p, step); break;
    case PLAN_STEP_LOOP: s->leavings[step->loop] = open_loop(p, step, s->index_names[step->loop]); break;
    case PLAN_STEP_UNTIL:
        printer_line(p, "if (%s) { break; }", printer_operand(p, loops[step->loop].until, true).text);
        break;
    case PLAN_STEP_GATE:
        printer_line(
            p, plan_get(p->plan, loops[step->loop].gate)->is_bool ? "if (!%s) { %s; }" : "if (%s == 0.0) { %s; }",
            printer_find(p, loops[step->loop].gate)->code.text, loops[step->loop].settles ? "break" : "continue");
        break;
    case PLAN_STEP_NEXT: close_loop(p, &loops[step->loop], &s->leavings[step->loop]); break;
    }
}

static void declare_if_outliving(printer *p, plan_ref ref) {
    printed_value *printed = printer_find(p, ref);
    const plan_value *value = plan_get(p->plan, ref);
    if (printed && printed->outlives_if && !printed->code.text)
        printed->code =
            declare(p, "var", value->name, (expression){value->is_bool ? "false" : "0.0", BINDS_ATOM, value->is_bool});
}

static void open_guard(printer *p, const plan_step *first, const plan_step *end) {
    for (const plan_step *step = first; step < end; step++) {
        if (step->kind == PLAN_STEP_VALUE)
            for (size_t i = 0; i < COUNT_OF(step->values); i++)
                declare_if_outliving(p, step->values[i]);
        else if (step->kind == PLAN_STEP_NEXT)
            VEC_EACH (carry, p->plan->loops.items[step->loop].carries)
                declare_if_outliving(p, carry->result);
    }
    printer_line(p, "if (%s) {", printer_operand(p, first->guard, true).text);
    p->depth++;
}

void printer_steps(printer *p, const plan_steps *steps, const plan_refs *results) {
    survey s = {.p = p,
                .index_names = ARENA_NEW(p->memory, const char *, p->plan->loops.count),
                .leavings = ARENA_NEW(p->memory, settling, p->plan->loops.count)};
    survey_steps(&s, steps, results);
    for (uint32_t i = 0; i < steps->count;) {
        uint32_t end = end_of_run(steps, i);
        bool guarded = steps->items[i].guard.index;
        if (guarded)
            open_guard(p, &steps->items[i], &steps->items[end]);
        for (; i < end; i++)
            print_step(&s, &steps->items[i]);
        if (guarded)
            close_block(p);
    }
}

void printer_tick_steps(printer *p) {
    plan_refs roots = {0};
    VEC_EACH (export, p->layout->exports)
        VEC_PUSH(p->memory, roots, *export);
    VEC_EACH (state, p->plan->states)
        VEC_PUSH(p->memory, roots, state->next);
    const plan_steps steps = plan_tick_steps(p->plan, &roots);
    printer_steps(p, &steps, &roots);
}
