// A pattern as a tree. Each node carries bounds on what it can play, and one that passes a limit is refused as it
// is made, so that playing a pattern needs no checks.
#ifndef VOLTA_LANG_NOTES_TREE_H
#define VOLTA_LANG_NOTES_TREE_H

#include "lang/fraction.h"

typedef enum {
    NOTES_REST,
    NOTES_ATOM,     // `value`, once a cycle.
    NOTES_SEQUENCE, // The members share each cycle by their weights.
    NOTES_STACK,    // The members play together.
    NOTES_CHOICE,   // One of the members plays each cycle.
    NOTES_REPEAT,   // A sequence of `value` copies of the subject.
    NOTES_FAST,     // The subject, sped up by the first argument.
    NOTES_SLOW,
    NOTES_DROP,   // The subject, with each event left out with the chance `value`.
    NOTES_ACCENT, // The subject, with its velocities times what the first argument is as each event starts.
    NOTES_EUCLID, // The subject, struck in the rhythm of the arguments: pulses, steps and rotation.
} notes_kind;

typedef struct {
    const notes_pattern *pattern;
    fraction weight;
    fraction start; // In a sequence, the sum of the weights before it.
} notes_member;
typedef VEC(notes_member) notes_members;

// Of the atoms in a pattern.
typedef struct {
    double low, high;
    double largest_term; // Among their numerators and denominators.
    bool fractional;
} notes_values;

struct notes_pattern {
    notes_kind kind;
    fraction value; // In a sequence, the sum of the weights.
    uint32_t seed;
    notes_members members;
    const notes_pattern *subject;
    const notes_pattern *arguments[3]; // Patterns of numbers.

    notes_values values;
    double most_events; // That touch any one cycle, counting rests and skipped steps, which also take work.
    double fineness;    // No time met in playing it has a larger denominator.
    uint32_t depth;     // Of the calls that play it.
};

// Works out a node's bounds and stores it. `span` is where a limit is reported.
notes_pattern *notes_make(workspace *ws, volta_span span, notes_pattern node);

// A sequence slowed to one unit of weight a cycle.
const notes_pattern *notes_make_alternation(workspace *ws, volta_span span, const notes_pattern *sequence);

_Noreturn void notes_too_fine(workspace *ws, volta_span span);
_Noreturn void notes_too_deep(workspace *ws, volta_span span);

#endif
