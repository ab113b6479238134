// The library's view of the values that a host supplies on each tick, and of controls in particular.
#include "compiler/elaborate/core.h"
#include "compiler/elaborate/elaborate.h"

#include "ir/base/limits.h"
#include "ir/controls.h"

#include <math.h>
#include <string.h>

enum { LAST_CONTROLLER = 127 };

// Counts one more input of the binding in hand, and returns how many it had.
static uint32_t claim_name(elab *e) {
    if (++e->named_inputs > LIMIT_INPUTS)
        diag_limit(e->ws, e->place.site, "a program may have %d controls and bridges", LIMIT_INPUTS);
    return (*map_slot(e->memory, &e->input_names, e->place.owner, strlen(e->place.owner)))++;
}

const char *elab_input_name(elab *e) {
    uint32_t earlier = claim_name(e);
    return earlier ? text_format(e->memory, "%s#%u", e->place.owner, earlier + 1) : e->place.owner;
}

elab_value elab_add_input(elab *e, ir_input input) {
    input.span = e->place.site;
    uint32_t index = VEC_PUSH(e->memory, e->graph->inputs, input);
    VEC_PUSH(e->memory, e->input_modules, e->place.module);
    return elab_new_field(e, (ir_node){.op = IR_INPUT, .type = input.type, .index = index});
}

// Whether the file in hand has made an input of that name. Other files' are left to elab_separate_namesakes.
static bool has_input(const elab *e, const char *name) {
    for (uint32_t i = 0; i < e->graph->inputs.count; i++)
        if (e->input_modules.items[i] == e->place.module && !strcmp(e->graph->inputs.items[i].name, name))
            return true;
    return false;
}

// The functions that return a bool have reported an error if it is false.

// `bounds` are the least and the greatest value, each a Float or of the control's own type.
static bool read_range(elab *e, const elab_value bounds[2], ir_input *input) {
    double ends[2][2];
    for (int end = 0; end < 2; end++) {
        const ir_node *bound = elab_get(e, bounds[end]);
        if (bound->type != IR_FLOAT && !(bound->type == IR_VEC2 && input->type == IR_VEC2)) {
            diag_error(e->ws, e->place.site, "type", "'%s' of this control must be a Float%s, found %s",
                       end ? "max" : "min", input->type == IR_VEC2 ? " or a Vec2" : "", elab_describe(e, bounds[end]));
            return false;
        }
        ends[end][0] = bound->value[0];
        ends[end][1] = bound->value[bound->type == IR_VEC2];
    }
    input->min = ends[0][0];
    input->max = ends[1][0];
    if (input->type == IR_VEC2)
        ir_control_add_axis(input, ends[0][1], ends[1][1]);
    for (uint32_t i = 0; i < ir_type_width(input->type); i++) {
        const double least = ir_input_least(input, i), most = ir_input_most(input, i);
        if (!(least <= input->initial[i] && input->initial[i] <= most && isfinite(most - least))) {
            diag_error(e->ws, e->place.site, "out-of-range", "the control starts at %g, outside its range of %g to %g",
                       input->initial[i], least, most);
            return false;
        }
        input->initial[i] = ir_control_snap(input, i, input->initial[i]);
    }
    return true;
}

static bool check_shown_text(elab *e, const char *words, const char *what) {
    bool is_plain = *words && strlen(words) <= IR_LONGEST_LABEL;
    for (const char *at = words; *at; at++)
        is_plain &= (unsigned char)*at >= ' ' && *at != '\x7f';
    if (!is_plain)
        diag_error(e->ws, e->place.site, "invalid-argument", "%s is one line of 1 to %d bytes", what, IR_LONGEST_LABEL);
    return is_plain;
}

static bool read_choices(elab *e, elab_list names, ir_control *control) {
    if (names.count > IR_MOST_CHOICES)
        diag_limit(e->ws, e->place.site, "a control may have %d choices, found %u", IR_MOST_CHOICES, names.count);
    const char **choices = ARENA_NEW(e->memory, const char *, names.count);
    map seen = {0};
    for (uint32_t i = 0; i < names.count; i++) {
        choices[i] = names.items[i].string;
        if (!check_shown_text(e, choices[i], "the name of a choice"))
            return false;
        if ((*map_slot(e->memory, &seen, choices[i], strlen(choices[i])))++) {
            diag_error(e->ws, e->place.site, "duplicate", "there is already a choice named \"%s\"", choices[i]);
            return false;
        }
    }
    control->choices = choices;
    control->choice_count = names.count;
    return true;
}

// `args` are the first value, the least, the greatest, the MIDI controller, the label, the step and the choices' names.
static elab_value control(elab *e, const elab_value *args) {
    const ir_node *initial = elab_get(e, args[0]);
    ir_input input = {.kind = IR_INPUT_CONTROL, .name = e->place.owner, .type = initial->type};
    memcpy(input.initial, initial->value, sizeof input.initial);
    if (input.type != IR_FLOAT && input.type != IR_VEC2 && input.type != IR_BOOL && input.type != IR_COLOR)
        return ELAB_FAIL(e, "type", "a control is a Float, a Vec2, a Bool, a colour or a palette, found %s",
                         elab_describe(e, args[0]));
    const double cc = elab_constant(e, args[3]);
    if (cc < -1 || cc > LAST_CONTROLLER)
        return ELAB_FAIL(e, "out-of-range", "a MIDI controller's number is 0 to 127, found %g", cc);
    input.cc = (int)cc;
    input.control.label = *args[4].string ? args[4].string : NULL;
    input.control.step = elab_constant(e, args[5]);
    if (!read_range(e, args + 1, &input) || !read_choices(e, args[6].list, &input.control) ||
        (input.control.label && !check_shown_text(e, input.control.label, "a control's label")))
        return ELAB_FAILED;
    if (!claim_name(e) || !has_input(e, input.name)) {
        elab_value made = elab_add_input(e, input);
        made.quantity = args[0].quantity;
        return made;
    }
    diag_error(e->ws, e->place.site, "duplicate", "there is already a control named '%s'", input.name);
    diag_hint(e->ws, "a control is named by its binding, so give each a binding of its own");
    return ELAB_FAILED;
}

// The pointer, its button or the time of day. The library reads each in one binding, so a program has at most one of
// each.
static elab_value host_control(elab *e, const elab_primitive *self, const elab_value *args) {
    (void)args;
    return elab_add_input(e, ir_control_for_role(self->variant));
}

const elab_primitive elab_core_controls[] = {
    {"control", "Const Field, Const Field, Const Field, Const Int, Str, Const Float, List", .run = control},
    {"pointer", "", .shared = host_control, IR_CONTROL_POINTER},
    {"pointerDown", "", .shared = host_control, IR_CONTROL_PRESS},
    {"timeOfDayAtStart", "", .shared = host_control, IR_CONTROL_TIME_OF_DAY},
    {0},
};
