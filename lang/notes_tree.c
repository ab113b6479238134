// Bounds the events, the depth and the denominators of each node of a pattern.
#include "lang/notes_tree.h"

#include "ir/base/limits.h"

#include <math.h>
#include <string.h>

_Noreturn void notes_too_fine(workspace *ws, volta_span span) {
    diag_limit(ws, span, "this pattern passes the limit of %d parts to a cycle; use smaller or rounder numbers",
               NOTES_FINEST);
}

_Noreturn void notes_too_deep(workspace *ws, volta_span span) {
    diag_limit(ws, span, "this pattern passes the limit of %d levels of nesting", LIMIT_NESTING);
}

static void include(notes_pattern *node, const notes_pattern *child) {
    notes_values *values = &node->values;
    values->low = fmin(values->low, child->values.low);
    values->high = fmax(values->high, child->values.high);
    values->largest_term = fmax(values->largest_term, child->values.largest_term);
    values->fractional |= child->values.fractional;
    values->sound = values->sound ? values->sound : child->values.sound;
    values->stray = values->stray ? values->stray : child->values.stray;
    node->most_events = node->kind == NOTES_CHOICE ? fmax(node->most_events, child->most_events)
                                                   : node->most_events + child->most_events;
    node->fineness = fmax(node->fineness, child->fineness);
    if (node->depth <= child->depth)
        node->depth = child->depth + 1;
}

// The subject is played once for each event of an argument, and from inside the call that found that event.
static void include_argument(notes_pattern *node, const notes_pattern *argument) {
    node->most_events *= argument->most_events;
    node->fineness *= argument->fineness;
    node->depth += argument->depth;
}

// Gives each member its start. Returns the number of equal parts that all the members' edges fall on.
static double lay_out(workspace *ws, volta_span span, notes_pattern *sequence) {
    int64_t unit = 1; // The weights' least common denominator.
    sequence->value = fraction_whole(0);
    VEC_EACH (member, sequence->members) {
        unit *= member->weight.denominator / fraction_gcd(unit, member->weight.denominator);
        double total = fraction_value(sequence->value) + fraction_value(member->weight);
        if (fmax(total, 1) * (double)unit > NOTES_FINEST)
            notes_too_fine(ws, span);
        member->start = sequence->value;
        sequence->value = fraction_add(sequence->value, member->weight);
    }
    return fmax(fraction_value(sequence->value), 1) * (double)unit;
}

// How many of its subject's cycles one cycle of a NOTES_FAST or NOTES_SLOW can touch.
static double cycles_touched(const notes_pattern *node) {
    const notes_values *factor = &node->arguments[0]->values;
    double speed = node->kind == NOTES_FAST ? factor->high : 1 / factor->low;
    return fmax(ceil(speed), 1) + factor->fractional;
}

static void bound_kind(workspace *ws, volta_span span, notes_pattern *node) {
    double value = node->value.denominator ? fraction_value(node->value) : 0;
    switch (node->kind) {
    case NOTES_ATOM:
        node->values = (notes_values){.low = value,
                                      .high = value,
                                      .largest_term = fmax(fabs(value), 1) * (double)node->value.denominator,
                                      .fractional = node->value.denominator > 1};
        node->most_events = 1;
        break;
    case NOTES_REST: node->most_events = 1; break;
    case NOTES_SEQUENCE: node->fineness *= lay_out(ws, span, node); break;
    case NOTES_REPEAT:
        node->most_events *= value;
        node->fineness *= value;
        break;
    case NOTES_FAST:
    case NOTES_SLOW:
        assert(node->arguments[0]);
        node->most_events *= cycles_touched(node);
        node->fineness *= node->arguments[0]->values.largest_term;
        break;
    case NOTES_EUCLID:
        assert(node->arguments[1]);
        node->most_events *= fmax(node->arguments[1]->values.high, 1);
        node->fineness *= node->arguments[1]->values.largest_term;
        break;
    case NOTES_STACK:
    case NOTES_CHOICE:
    case NOTES_ACCENT:
    case NOTES_VARIANT:
    case NOTES_DROP: break;
    }
}

notes_pattern *notes_make(workspace *ws, volta_span span, notes_pattern node) {
    node.values = (notes_values){.low = INFINITY, .high = -INFINITY, .largest_term = 1};
    node.fineness = 1;
    node.depth = 1;
    VEC_EACH (member, node.members)
        include(&node, member->pattern);
    if (node.subject)
        include(&node, node.subject);
    for (size_t i = 0; i < COUNT_OF(node.arguments) && node.arguments[i]; i++)
        include_argument(&node, node.arguments[i]);
    bound_kind(ws, span, &node);

    if (node.most_events > NOTES_MOST_EVENTS)
        diag_limit(ws, span, "this pattern passes the limit of %d notes and rests in a cycle", NOTES_MOST_EVENTS);
    if (node.fineness > NOTES_FINEST)
        notes_too_fine(ws, span);
    if (node.depth > LIMIT_NESTING)
        notes_too_deep(ws, span);
    node.span = span;
    notes_pattern *made = ARENA_COPY(&ws->memory, node);
    if (node.is_sound)
        made->values.sound = made;
    if (node.kind == NOTES_ATOM && (node.values.low < 0 || node.values.high > NOTES_HIGHEST))
        made->values.stray = made;
    return made;
}

const notes_pattern *notes_make_alternation(workspace *ws, volta_span span, const notes_pattern *sequence) {
    const notes_pattern *length = notes_make(ws, span, (notes_pattern){.kind = NOTES_ATOM, .value = sequence->value});
    notes_pattern *node =
        notes_make(ws, span, (notes_pattern){.kind = NOTES_SLOW, .subject = sequence, .arguments = {length}});
    // With whole weights a cycle touches just one member, so a long tune can still be sped up.
    double densest = 1;
    VEC_EACH (member, sequence->members) {
        if (member->weight.denominator > 1)
            return node;
        densest = fmax(densest, member->pattern->most_events);
    }
    node->most_events = densest;
    return node;
}

// A pattern may be a part of another many times over, so `seen` holds the nodes that have been visited.
static void gather_atoms(arena *memory, const notes_pattern *node, map *seen, notes_atoms *found) {
    if (!node || (*map_slot(memory, seen, &node, sizeof(notes_pattern *)))++)
        return;
    if (node->kind == NOTES_ATOM)
        VEC_PUSH(memory, *found, node);
    VEC_EACH (member, node->members)
        gather_atoms(memory, member->pattern, seen, found);
    gather_atoms(memory, node->subject, seen, found);
}

notes_atoms notes_list_atoms(arena *memory, const notes_pattern *pattern) {
    notes_atoms found = {0};
    gather_atoms(memory, pattern, &(map){0}, &found);
    return found;
}

const char *const *notes_sounds(arena *memory, const notes_pattern *pattern, uint32_t *count) {
    const notes_atoms atoms = notes_list_atoms(memory, pattern);
    VEC(const char *) names = {0};
    map seen = {0};
    VEC_EACH (atom, atoms)
        if ((*atom)->is_sound && !(*map_slot(memory, &seen, (*atom)->word, strlen((*atom)->word)))++)
            VEC_PUSH(memory, names, (*atom)->word);
    *count = names.count;
    return names.items;
}

bool notes_check_pitches(workspace *ws, const notes_pattern *pattern) {
    const notes_pattern *stray = pattern->values.stray;
    if (stray)
        diag_error(ws, stray->span, "pattern", "expected a note from c-1 to g9, which are 0 and 127, found %g",
                   fraction_value(stray->value));
    return !stray;
}

uint32_t notes_most_events(const notes_pattern *pattern) { return (uint32_t)pattern->most_events; }
