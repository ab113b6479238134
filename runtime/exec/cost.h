// How long a plan's tick will take, without running it. docs/performance.md says how close it comes.
#ifndef VOLTA_RUNTIME_EXEC_COST_H
#define VOLTA_RUNTIME_EXEC_COST_H

#include "ir/plan.h"

typedef enum { COST_SCALAR_VM, COST_VECTOR_VM, COST_SOFTWARE_GPU, COST_GPU } cost_device;

typedef struct {
    const char *name;
    volta_span span;
    double ms;
} cost_pass;

typedef struct {
    double ms;
    cost_pass *passes;
    uint32_t pass_count;
} cost_estimate;

// For a busy tick: every layer is shown. Runs inside a guard on the plan's workspace.
cost_estimate cost_of_plan(const ir_plan *plan, ir_size size, cost_device device, unsigned threads);

#endif
