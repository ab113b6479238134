#include "runtime/live/knobs.h"

#include "api/controls.h"

#include <stdio.h>
#include <string.h>

enum { OWN_PLACES = 2, FASTEST = 4 }; // A deck's own knobs come before its program's.
#define LEAST_DENSITY 0.1
#define NEAR 0.02

static bool describe_own(live_show *show, live_knob *knob, unsigned place) {
    live_deck *deck = &show->decks[knob->deck];
    knob->kind = knob->deck == DECK_MIXER ? KNOB_FADER : place ? KNOB_DENSITY : KNOB_SPEED;
    knob->value = knob->kind == KNOB_FADER ? &show->fader : place ? &deck->density : &deck->speed;
    knob->min = knob->kind == KNOB_DENSITY ? LEAST_DENSITY : 0;
    knob->max = knob->kind == KNOB_SPEED ? FASTEST : 1;
    if (knob->kind == KNOB_FADER) {
        (void)snprintf(knob->name, sizeof knob->name, "fader");
        knob->cc = deck->build ? controls_find(&deck->build->program, "fader")->cc : -1;
        return show->mixing && !place;
    }
    (void)snprintf(knob->name, sizeof knob->name, "deck/%c/%s", 'a' + knob->deck, place ? "density" : "speed");
    return (knob->deck == DECK_A || show->mixing) &&
           !(place && (show->drives_lights || show_pattern(show)->program.size.depth > 1));
}

static bool describe_control(const live_build *build, const ir_input *input, live_knob *knob) {
    if (input->kind != IR_INPUT_CONTROL || (build->request.is_mixer && !strcmp(input->name, "fader")))
        return false;
    (void)snprintf(knob->name, sizeof knob->name, "%s/%s", show_deck_names[knob->deck], input->name);
    knob->kind = KNOB_CONTROL;
    knob->short_name = input->name;
    knob->type = input->type;
    knob->value = build->instance.inputs + input->slot;
    knob->min = input->min;
    knob->max = input->max;
    knob->cc = build->program.graph ? input->cc : -1;
    return true;
}

bool knobs_next(live_show *show, live_knob *knob) {
    for (; knob->deck < SHOW_DECKS; knob->deck++, knob->place = 0) {
        const live_build *build = show->decks[knob->deck].build;
        while (knob->place < OWN_PLACES + (build ? build->program.inputs.count : 0)) {
            const unsigned place = knob->place;
            *knob = (live_knob){.deck = knob->deck, .place = place + 1, .short_name = "", .type = IR_FLOAT, .cc = -1};
            if (place < OWN_PLACES ? describe_own(show, knob, place)
                                   : describe_control(build, &build->program.inputs.items[place - OWN_PLACES], knob))
                return true;
        }
    }
    return false;
}

void knobs_put(live_show *show, const live_knob *knob, const double *value) {
    live_deck *deck = &show->decks[knob->deck];
    const double held = fmin(fmax(*value, knob->min), knob->max);
    deck->dirty = true;
    if (knob->kind == KNOB_FADER) {
        show->fader = held;
    } else if (knob->kind == KNOB_SPEED) {
        deck_set_speed(deck, held);
    } else if (knob->kind == KNOB_DENSITY && held != deck->density) {
        deck->density = held;
        show_load(show, knob->deck, deck->request.path, false);
    } else if (knob->kind == KNOB_CONTROL) {
        json_t *numbers = json_array();
        for (uint32_t i = 0; i < ir_type_width(knob->type); i++)
            json_array_append_new(numbers, json_real(value[i]));
        json_object_set_new(deck->settings, knob->short_name, numbers);
        deck_apply_settings(deck);
    }
}

static bool is_named(const live_knob *knob, const char *name) {
    return *name && (!strcmp(knob->name, name) || !strcmp(knob->short_name, name));
}

static bool check_name(live_show *show, const char *name, failure *why) {
    char known[sizeof why->message / 2] = "";
    for (live_knob knob = {0}; knobs_next(show, &knob);) {
        if (is_named(&knob, name))
            return true;
        size_t length = strlen(known);
        (void)snprintf(known + length, sizeof known - length, "%s%.60s", length ? ", " : "", knob.name);
    }
    return failure_set(why, FAILURE_REFUSED, "the show has no control '%s'; it has %s", name, known);
}

bool knobs_set(live_show *show, const char *name, const char *typed, failure *why) {
    if (show->mixing && !strcmp(name, "mixer")) {
        if (!build_is_mixer_name(typed))
            return failure_set(why, FAILURE_REFUSED, "no mixer named '%s' ships", typed);
        show_load(show, DECK_MIXER, typed, true);
        return true;
    }
    for (live_knob knob = {0}; knobs_next(show, &knob);) {
        double value[4];
        const char *wanted = is_named(&knob, name) ? controls_read(knob.type, typed, value) : NULL;
        if (wanted)
            return failure_set(why, FAILURE_REFUSED, "the control '%s' takes %s, found '%s'", name, wanted, typed);
        if (is_named(&knob, name))
            knobs_put(show, &knob, value);
    }
    return check_name(show, name, why);
}

bool knobs_set_control(live_show *show, unsigned deck, knob_setting setting, failure *why) {
    char known[sizeof why->message / 2] = "";
    for (live_knob knob = {.deck = deck, .place = OWN_PLACES}; knobs_next(show, &knob) && knob.deck == deck;) {
        const size_t length = strlen(known);
        (void)snprintf(known + length, sizeof known - length, "%s%.60s", length ? ", " : "", knob.short_name);
        if (strcmp(knob.short_name, setting.name) != 0)
            continue;
        double value[4];
        const char *wanted = controls_read(knob.type, setting.value, value);
        if (wanted)
            return failure_set(why, FAILURE_REFUSED, "the control '%s' takes %s, found '%s'", setting.name, wanted,
                               setting.value);
        knobs_put(show, &knob, value);
        return knob.type != IR_FLOAT || *knob.value == *value ||
               failure_set(why, FAILURE_REFUSED, CONTROLS_CLAMPED, setting.name, knob.min, knob.max, setting.value,
                           *knob.value);
    }
    return failure_set(why, FAILURE_REFUSED, "the program has no control '%s'; it has %s", setting.name,
                       *known ? known : "none");
}

void knobs_check_range(live_show *show, const char *name, const char *typed) {
    for (live_knob knob = {0}; knobs_next(show, &knob);) {
        double value[4];
        if (is_named(&knob, name) && knob.type == IR_FLOAT && !controls_read(IR_FLOAT, typed, value) &&
            (*value < knob.min || *value > knob.max))
            LIVE_WARNING(show->log, "clamped", CONTROLS_CLAMPED, name, knob.min, knob.max, typed,
                         fmin(fmax(*value, knob.min), knob.max));
    }
}

bool knobs_map(live_show *show, const char *name, int controller, failure *why) {
    json_object_set_new(show->mappings, name, json_integer(controller));
    return check_name(show, name, why);
}

static int controller_of(const live_show *show, const live_knob *knob) {
    const json_t *mapped = json_object_get(show->mappings, knob->name);
    mapped = mapped ? mapped : json_object_get(show->mappings, knob->short_name);
    return mapped ? (int)json_integer_value(mapped) : knob->cc;
}

void knobs_follow(live_show *show, int controller, double before, double after) {
    for (live_knob knob = {0}; knobs_next(show, &knob);) {
        if (controller_of(show, &knob) != controller || knob.type == IR_COLOR)
            continue;
        const double span = knob.max - knob.min, at = span > 0 ? (*knob.value - knob.min) / span : after;
        if (knob.type == IR_BOOL)
            knobs_put(show, &knob, &(double){after >= 0.5});
        else if (fabs(after - at) <= NEAR || fabs(before - at) < 1e-9 || (before - at) * (after - at) < 0)
            knobs_put(show, &knob, &(double){knob.min + after * span});
    }
}

// About the axis of the greys.
static void turn_hue(const double *from, double turns, double to[4]) {
    const double own = cos(IR_TAU * turns), shared = (1 - own) / 3, crossed = sin(IR_TAU * turns) / sqrt(3);
    for (int i = 0; i < 3; i++) {
        double turned =
            own * from[i] + shared * (from[0] + from[1] + from[2]) + crossed * (from[(i + 2) % 3] - from[(i + 1) % 3]);
        to[i] = fmin(fmax(turned, 0), from[3]);
    }
    to[3] = from[3];
}

void knobs_nudge(live_show *show, const live_knob *knob, double share) {
    double value[4] = {fmin(fmax(*knob->value + share * (knob->max - knob->min), knob->min), knob->max)};
    if (knob->type == IR_BOOL)
        value[0] = share > 0;
    else if (knob->type == IR_COLOR)
        turn_hue(knob->value, share, value);
    knobs_put(show, knob, value);
}
