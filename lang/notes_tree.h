// A pattern as a tree. Each node holds bounds on what it can play. A node that exceeds a limit is refused when it is
// made, so playing a pattern needs no checks.
#pragma once

#include "lang/fraction.h"

typedef enum {
    NOTES_REST,
    NOTES_ATOM,     // `value`, once a cycle.
    NOTES_SEQUENCE, // The members share each cycle by their weights.
    NOTES_STACK,    // The members play together.
    NOTES_CHOICE,   // One of the members plays each cycle.
    NOTES_REPEAT,   // A sequence of `value` copies of the subject.
    NOTES_FAST,     // The subject, sped up by the first argument.
    NOTES_SLOW,     // The subject, slowed down by the first argument.
    NOTES_DROP,     // The subject, with each event dropped with the probability `value`.
    NOTES_ACCENT,   // The subject, with each velocity multiplied by the first argument's value at that event's start.
    NOTES_VARIANT,  // The subject, with the first argument as the variant of each sound.
    NOTES_EUCLID,   // The subject, played in a Euclidean rhythm. The arguments are its pulses, steps and rotation.
} notes_kind;

typedef struct {
    const notes_pattern *pattern;
    fraction weight;
    fraction start; // In a sequence, the sum of the weights before it.
} notes_member;
typedef VEC(notes_member) notes_members;

// Bounds on the values of all the atoms in a pattern.
typedef struct {
    double low, high;
    double largest_term;        // The largest numerator or denominator.
    bool fractional;            // Some value is not a whole number.
    const notes_pattern *sound; // The first atom that names a sound, or NULL.
    const notes_pattern *stray; // The first atom that is out of the range of notes, or NULL.
} notes_values;

struct notes_pattern {
    notes_kind kind;
    fraction value; // In a sequence, the sum of the weights.
    uint32_t seed;
    const char *word; // An atom as it was written, or NULL.
    bool is_sound;    // The word is neither a note nor a number.
    volta_span span;
    notes_members members;
    const notes_pattern *subject;
    const notes_pattern *arguments[3]; // Patterns of numbers.

    notes_values values;
    double most_events; // The most events that overlap one cycle. Rests and skipped steps count, as they take work.
    double fineness;    // The largest denominator of any time that arises in playing the pattern.
    uint32_t depth;     // How deeply the calls that play the pattern nest.
};

// Works out a node's bounds and stores it. `span` is where a limit is reported.
notes_pattern *notes_make(workspace *ws, volta_span span, notes_pattern node);

// Makes `<a b c>`: the sequence, slowed so that each unit of weight lasts one cycle.
const notes_pattern *notes_make_alternation(workspace *ws, volta_span span, const notes_pattern *sequence);

// Each atom that can give an event its value or its sound, once.
typedef VEC(const notes_pattern *) notes_atoms;
notes_atoms notes_list_atoms(arena *memory, const notes_pattern *pattern);

_Noreturn void notes_too_fine(workspace *ws, volta_span span);
_Noreturn void notes_too_deep(workspace *ws, volta_span span);
