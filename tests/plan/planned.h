// Compiles a source to a plan, for tests that look at its shape.
#ifndef VOLTA_TESTS_PLAN_PLANNED_H
#define VOLTA_TESTS_PLAN_PLANNED_H

#include "compiler/compile.h"

// Plans for the VM. Any diagnostic fails the test. The plan lasts until the next call.
const ir_plan *plan_of(const char *source);

#endif
