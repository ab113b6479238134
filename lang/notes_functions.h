// The functions that make patterns out of patterns, and the reading of a pattern as plain numbers.
#pragma once

#include "lang/notes.h"

typedef struct {
    const char *function; // A name in the table in notes_functions.c.
    const char *callee;   // What a message calls it.
    volta_span site;
    const notes_pattern *const *parts, *const *arguments; // Most functions have one part, which is their subject.
    uint32_t part_count, argument_count;
    int64_t setting; // A direction, an offset or a seed, as that table says.
} notes_call;

// Returns NULL after an error.
const notes_pattern *notes_apply(workspace *ws, notes_call call);

// A pattern that has one value, once a cycle.
const notes_pattern *notes_constant(workspace *ws, volta_span site, double value);

// Reports a word in a pattern that `callee` needs numbers from.
bool notes_check_numbers(workspace *ws, const notes_pattern *pattern, const char *callee);

// A whole number of cycles after which the pattern repeats, or infinity if none is known. Chance never repeats, so it
// counts as repeating after NOTES_CHANCE_PERIOD.
double notes_period(const notes_pattern *pattern);

// A bound on the events that are worked out in playing one cycle.
double notes_work(const notes_pattern *pattern);

// As notes_cycle, but `midi` may be any number.
uint32_t notes_cycle_of_numbers(const notes_pattern *pattern, int64_t cycle, notes_event *events);
