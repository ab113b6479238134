// Which of an executor's memories and states last through an edit, a seek or a reset.
#ifndef VOLTA_RUNTIME_DRAW_INHERIT_H
#define VOLTA_RUNTIME_DRAW_INHERIT_H

#include "runtime/draw/executor.h"

// Gives the executor its plan, with nothing kept. Runs inside a guard on the plan's workspace.
void keep_attach(executor *self, const ir_plan *plan);

// The plane whose first history a state asks for, or -1 if the state is the program's own.
int keep_owner(const ir_plan *plan, uint32_t state);

// Marks a state as kept if `previous` has it too, and returns which of those it is, or -1. The planes must be marked.
int keep_match_state(executor *self, uint32_t state, const ir_plan *previous);

// Marks only the memories that persist through a seek; or nothing.
void keep_mark_persistent(executor *self, bool any);

// Those that are not marked start again.
void keep_reset_states(const executor *self, double *states);

#endif
