// A program's controls, set from text.
#ifndef VOLTA_RUNTIME_ENGINE_CONTROLS_H
#define VOLTA_RUNTIME_ENGINE_CONTROLS_H

#include "runtime/engine/program.h"

#define CONTROLS_CLAMPED "the control '%s' runs from %g to %g, so %s is taken as %g"

// Takes a value such as "0.5", "true" or "#f80". A mistake is an error with the code `usage` in the program's
// workspace; a number outside the control's range is clamped, with a warning.
void controls_set(play_program *program, const char *name, const char *typed);

// Returns NULL, or what a control of that type takes if that is not what was typed.
const char *controls_read(ir_type type, const char *typed, double *out);

// The controls' names between commas, or "".
const char *controls_names(play_program *program);

#endif
