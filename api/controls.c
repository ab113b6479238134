#include "api/controls.h"

#include "ir/base/seconds.h"
#include "ir/base/suggest.h"

#include <math.h>
#include <stdio.h>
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

// "0.2,0.5", "0.2 0.5" or "(0.2, 0.5)".
static bool read_pair(const char *typed, double out[2]) {
    const bool is_bracketed = *typed == '(';
    typed += is_bracketed;
    for (int axis = 0; axis < 2; axis++) {
        char *end = NULL;
        typed += strspn(typed, " ");
        out[axis] = text_to_double(typed, &end);
        if (end == typed || !isfinite(out[axis]) || (!axis && *end != ',' && *end != ' '))
            return false;
        typed = end + strspn(end, " ");
        typed += !axis && *typed == ',';
    }
    return !strcmp(typed, is_bracketed ? ")" : "");
}

// A plain number is in seconds, as the value itself is.
static bool read_time_of_day(const char *typed, double *out) {
    if (read_number(typed, out))
        return true;
    time_of_day time = {0};
    const bool has_seconds = strchr(typed, ':') != strrchr(typed, ':');
    const char *end = has_seconds ? seconds_read_length(typed, out) : seconds_read_time_of_day(typed, &time);
    *out = has_seconds ? *out : 60.0 * time.minute;
    return end && !*end && *out <= SECONDS_A_DAY;
}

int controls_find_choice(const ir_input *control, const char *name) {
    int found = -1;
    for (uint32_t i = 0; i < control->control.choice_count; i++) {
        const char *choice = control->control.choices[i];
        if (!strcmp(choice, name) || (found < 0 && text_same_word(name, choice)))
            found = (int)i;
    }
    return found;
}

const char *controls_choice_name(const ir_input *control, double value) {
    const uint32_t count = control->control.choice_count;
    return count ? control->control.choices[(uint32_t)fmin(fmax(floor(value + 0.5), 0), count - 1)] : NULL;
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

const char *controls_short_name(const ir_input *control) {
    return control->name + (control->control.role ? strlen("vis.") : 0);
}

const char *controls_names(compiled_program *program) {
    text names = {.memory = &program->ws.memory};
    VEC_EACH (input, program->inputs)
        if (input->kind == IR_INPUT_CONTROL)
            text_printf(&names, "%s%s", names.length ? ", " : "", controls_short_name(input));
    return text_string(&names);
}

const ir_input *controls_find(const compiled_program *program, const char *name) {
    const ir_input *found = NULL;
    VEC_EACH (input, program->inputs) {
        if (input->kind == IR_INPUT_CONTROL && !strcmp(input->name, name))
            return input;
        found = input->control.role && !strcmp(controls_short_name(input), name) ? input : found;
    }
    return found;
}

static void report_unknown(compiled_program *program, const char *name) {
    suggestion nearest = {.typed = name};
    VEC_EACH (input, program->inputs)
        if (input->kind == IR_INPUT_CONTROL)
            suggest_offer(&nearest, controls_short_name(input));
    const char *known = controls_names(program);
    diag_error(&program->ws, (volta_span){0}, "usage", "'%s' has no control '%s'; it has %s", program->name, name,
               *known ? known : "none");
    if (nearest.best)
        diag_hint(&program->ws, "did you mean '%s'?", nearest.best);
}

// A list that is too long ends with an ellipsis.
static void list_choices(const ir_control *control, controls_wanted *wanted) {
    const size_t room = sizeof wanted->words;
    size_t length = 0;
    for (uint32_t i = 0; i < control->choice_count && length < room; i++)
        length +=
            (size_t)snprintf(wanted->words + length, room - length, "%s%s", i ? ", " : "one of ", control->choices[i]);
    if (length >= room)
        memcpy(wanted->words + room - sizeof "...", "...", sizeof "...");
}

// Returns NULL, or what the control takes.
static const char *read_by_type(const ir_input *control, const char *typed, double *out) {
    if (control->type == IR_COLOR)
        return read_colour(typed, out) ? NULL : "a colour such as #f80 or #ff880080";
    if (control->type == IR_BOOL)
        return read_truth(typed, out) ? NULL : "true or false";
    if (control->type == IR_VEC2)
        return read_pair(typed, out) ? NULL : "two numbers such as 0.2,0.5";
    if (control->control.role == IR_CONTROL_TIME_OF_DAY)
        return read_time_of_day(typed, out) ? NULL : "a time such as 14:30, 14:30:15 or 2:30pm";
    return read_number(typed, out) ? NULL : "a number such as 0.5";
}

bool controls_read(const ir_input *control, const char *typed, double out[4], controls_wanted *wanted) {
    const int choice = control->type == IR_FLOAT ? controls_find_choice(control, typed) : -1;
    *out = choice;
    const char *words = choice < 0 ? read_by_type(control, typed, out) : NULL;
    if (words && wanted) {
        (void)snprintf(wanted->words, sizeof wanted->words, "%s", words);
        list_choices(&control->control, wanted);
    }
    return !words;
}

int controls_find_excess(const ir_input *control, const double *value) {
    for (uint32_t i = 0; (control->type == IR_FLOAT || control->type == IR_VEC2) && i < ir_type_width(control->type);
         i++)
        if (value[i] < ir_input_least(control, i) || value[i] > ir_input_most(control, i))
            return (int)i;
    return -1;
}

const ir_input *controls_find_part(compiled_program *program, const char *name, ir_input *part) {
    const ir_input *named = controls_find(program, name);
    if (named) {
        *part = *named;
        return named;
    }
    const char *dot = strrchr(name, '.');
    if (!dot || (strcmp(dot, ".x") != 0 && strcmp(dot, ".y") != 0))
        return NULL;
    const ir_input *whole = controls_find(program, arena_string(&program->ws.memory, name, (size_t)(dot - name)));
    if (!whole || whole->type != IR_VEC2)
        return NULL;
    *part = ir_control_axis(whole, dot[1] == 'y');
    return whole;
}

void controls_set(compiled_program *program, const char *name, const char *typed) {
    workspace *ws = &program->ws;
    ir_input part;
    const ir_input *control = &part;
    if (!controls_find_part(program, name, &part)) {
        report_unknown(program, name);
        return;
    }
    double value[4] = {0};
    controls_wanted wanted;
    if (!controls_read(control, typed, value, &wanted)) {
        diag_error(ws, control->span, "usage", "the control '%s' takes %s, found '%s'", name, wanted.words, typed);
        return;
    }
    const int excess = controls_find_excess(control, value);
    if (excess >= 0)
        diag_warning(ws, control->span, "clamped", CONTROLS_CLAMPED,
                     CONTROLS_EXCESS(name, control, typed, value, excess));
    for (uint32_t i = 0; i < ir_type_width(control->type); i++)
        program->values[control->slot + i] = ir_control_snap(control, i, value[i]);
}
