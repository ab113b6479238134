// A program's first few frames, for asking whether two ways of drawing it agree.
#ifndef VOLTA_RUNTIME_PLAY_OPENING_H
#define VOLTA_RUNTIME_PLAY_OPENING_H

#include "runtime/compare/gate.h"
#include "runtime/play/program.h"

enum { OPENING_TICKS = 6 };

typedef struct {
    play_program *program; // It has a graph, and no externs.
    ir_size size;
    double start;
    picture wanted[OPENING_TICKS];
    bool had_outliers; // Too many, in some frame of the last to be matched.
} play_opening;

// All run inside a guard on the program's workspace. This one fills `wanted` from the reference.
bool opening_draw(play_opening *opening, exec_error *error);

// Whether the back end's frames pass the gate; if they were drawn and do not, the error has no status and says how.
// The options' graph, size, threads and limit are filled in.
bool opening_matches(play_opening *opening, const exec_backend *backend, exec_options options, exec_error *error);

// Warns if the VM's first frames fail the gate. A dear program is drawn smaller, or failing that not at all.
void opening_check_precision(play_program *program, const ir_plan *plan, double start);

#endif
