// A program's controls, set from text.
#pragma once

#include "api/program.h"

#define CONTROLS_CLAMPED "the control '%s' runs from %g to %g, so %s is taken as %g"

// Returns NULL if the program has no control of that name.
const ir_input *controls_find(const compiled_program *program, const char *name);

// Takes a value such as "0.5", "true" or "#f80". A mistake is an error with the code `usage` in the program's
// workspace; a number outside the control's range is clamped, with a warning.
void controls_set(compiled_program *program, const char *name, const char *typed);

// Reads a value of that type. Returns NULL, or on failure a description of what the type takes.
const char *controls_read(ir_type type, const char *typed, double *out);

// The controls' names separated by commas, or "" if there are none.
const char *controls_names(compiled_program *program);
