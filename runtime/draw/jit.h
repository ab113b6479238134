// Has volta-jit compile a machine's span code while the machine goes on drawing, and then hands it the result.
#pragma once

#include "vm/vvm.h"

typedef struct jit jit;

// NULL if there is no volta-jit, or the machine's engine has no vectors. The machine's image must be of floats.
jit *jit_open(vvm *machine);
// Starts the compiler, unless it has been started. A failure leaves the machine as it is.
void jit_start(jit *self);
// Returns whether the machine has its compiled code. With `wait` it first waits for a compiler that has been started.
bool jit_poll(jit *self, bool wait);
// Never waits for the compiler. The machine must not run afterward. Accepts NULL.
void jit_close(jit *self);
