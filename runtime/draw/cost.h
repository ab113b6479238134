// How long a plan's tick will take, without running it. docs/performance.md says how close it comes.
#ifndef VOLTA_RUNTIME_DRAW_COST_H
#define VOLTA_RUNTIME_DRAW_COST_H

#include "ir/plan.h"

typedef enum { COST_SCALAR_VM, COST_VECTOR_VM, COST_CPU, COST_SOFTWARE_GPU, COST_GPU } cost_device;

// clang-format off
#define WORK_KINDS_OF(X)                                                                                          \
    X(TICK, "tick") X(PASS, "pass") X(PIXEL, "pixel") X(OUTPUT, "output") X(START, "start") X(PLAIN, "plain")    \
    X(PRODUCT, "product") X(ROOT, "root") X(WAVE, "wave") X(CURVE, "curve") X(NOISE, "noise") X(SLOPES, "slopes") \
    X(LOAD, "load") X(SAMPLE, "sample") X(CAPSULE, "capsule")
// clang-format on
#define WORK_AS_KIND(id, name) WORK_##id,
typedef enum { WORK_KINDS_OF(WORK_AS_KIND) WORK_KINDS } work_kind;

typedef struct {
    const char *name;
    volta_span span;
    double work[WORK_KINDS]; // Each thread's share.
    double ms;
} cost_pass;

typedef struct {
    cost_device device;
    double ms;
    cost_pass *passes;
    uint32_t pass_count;
} cost_estimate;

// For a busy tick: every layer is shown. Runs inside a guard on the plan's workspace.
cost_estimate cost_of_plan(const ir_plan *plan, ir_size size, cost_device device, unsigned threads);

// Prices are nanoseconds for each kind of work. An estimate starts with the usual ones for its kind of device.
const double *cost_usual_prices(cost_device device);
void cost_price(cost_estimate *estimate, const double *prices);
const char *cost_work_name(work_kind kind);

#endif
