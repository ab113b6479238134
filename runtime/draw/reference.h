// What only an executor of exec_reference can do.
#ifndef VOLTA_RUNTIME_DRAW_REFERENCE_H
#define VOLTA_RUNTIME_DRAW_REFERENCE_H

#include "backends/reference/reference.h"
#include "runtime/draw/executor.h"

reference *exec_reference_drawer(executor *self);

// Copies the newest frame of each of the reference's memories into the borrower.
bool exec_reference_lend(executor *self, executor *borrower, failure *error);

#endif
