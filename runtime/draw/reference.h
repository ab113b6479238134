// What only an executor of exec_reference can do.
#ifndef VOLTA_RUNTIME_DRAW_REFERENCE_H
#define VOLTA_RUNTIME_DRAW_REFERENCE_H

#include "backends/reference/reference.h"
#include "runtime/draw/executor.h"

reference *exec_reference_drawer(executor *self);

// Makes the borrower adopt the frame that the last tick drew into each memory.
bool exec_reference_lend(executor *self, executor *borrower, failure *error);

#endif
