#include "api/controls.h"

#include "ir/base/suggest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool read_truth(const char *typed, double *out) {
    static const char *const spellings[] = {"false", "true", "off", "on", "no", "yes", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (text_same_word(typed, spellings[i])) {
            *out = (double)(i % 2);
            return true;
        }
    }
    return false;
}

static bool read_number(const char *typed, double *out) {
    char *end = NULL;
    *out = text_to_double(typed, &end);
    return end != typed && !*end && isfinite(*out);
}

// The # is optional, since a shell takes it for a comment at the start of a word.
static bool read_colour(const char *typed, double out[4]) {
    typed += *typed == '#';
    size_t length = strlen(typed), digits = length > 4 ? 2 : 1;
    if (strspn(typed, "0123456789abcdefABCDEF") != length || length < 3 || length > 8 || length % digits)
        return false;
    uint8_t codes[4] = {[3] = 255};
    for (size_t i = 0; i < length / digits; i++)
        codes[i] = (uint8_t)strtoul((char[]){typed[digits * i], typed[digits * i + digits - 1], '\0'}, NULL, 16);
    out[3] = codes[3] / 255.0;
    for (size_t i = 0; i < 3; i++)
        out[i] = ir_srgb_decode(codes[i] / 255.0) * out[3];
    return true;
}

const char *controls_names(compiled_program *program) {
    text names = {.memory = &program->ws.memory};
    VEC_EACH (input, program->inputs)
        if (input->kind == IR_INPUT_CONTROL)
            text_printf(&names, "%s%s", names.length ? ", " : "", input->name);
    return text_string(&names);
}

const ir_input *controls_find(const compiled_program *program, const char *name) {
    VEC_EACH (input, program->inputs)
        if (input->kind == IR_INPUT_CONTROL && !strcmp(input->name, name))
            return input;
    return NULL;
}

static void report_unknown(compiled_program *program, const char *name) {
    suggestion nearest = {.typed = name};
    VEC_EACH (input, program->inputs)
        if (input->kind == IR_INPUT_CONTROL)
            suggest_offer(&nearest, input->name);
    const char *known = controls_names(program);
    diag_error(&program->ws, (volta_span){0}, "usage", "'%s' has no control '%s'; it has %s", program->name, name,
               *known ? known : "none");
    if (nearest.best)
        diag_hint(&program->ws, "did you mean '%s'?", nearest.best);
}

const char *controls_read(ir_type type, const char *typed, double *out) {
    if (type == IR_COLOR)
        return read_colour(typed, out) ? NULL : "a colour such as #f80 or #ff880080";
    if (type == IR_BOOL)
        return read_truth(typed, out) ? NULL : "true or false";
    return read_number(typed, out) ? NULL : "a number such as 0.5";
}

void controls_set(compiled_program *program, const char *name, const char *typed) {
    workspace *ws = &program->ws;
    const ir_input *control = controls_find(program, name);
    if (!control) {
        report_unknown(program, name);
        return;
    }
    double *value = program->values + control->slot;
    const char *wanted = controls_read(control->type, typed, value);
    if (wanted) {
        diag_error(ws, control->span, "usage", "the control '%s' takes %s, found '%s'", control->name, wanted, typed);
    } else if (control->type == IR_FLOAT && (*value < control->min || *value > control->max)) {
        *value = fmin(fmax(*value, control->min), control->max);
        diag_warning(ws, control->span, "clamped", CONTROLS_CLAMPED, control->name, control->min, control->max, typed,
                     *value);
    }
}
