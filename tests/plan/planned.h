// Compiles a source to a plan, for tests that look at its shape.
#pragma once

#include "compiler/compile.h"

// Plans for the VM. Any diagnostic fails the test. The plan lasts until the next call.
const ir_plan *plan_of(const char *source);
