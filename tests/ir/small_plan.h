// A valid plan, written by hand, with one of everything.
#pragma once

#include "ir/plan.h"

enum { PLANE_LEVEL, PLANE_PEAK, PLANE_SPARE, PLANE_SCREEN };
enum { PASS_LEVEL, PASS_PEAK, PASS_SCREEN };
enum { STEP_X, STEP_LOOP, STEP_DONE, STEP_UNTIL, STEP_SUM, STEP_NEXT, STEP_OLD, STEP_SHADE };

typedef struct {
    ir_plan *plan;
    plan_ref one, width, height, time, knob, state, radius, flag, x, var, done, sum, result, old, shade, peak;
} small_plan;

// Calls graph_begin, and builds the plan in that graph's workspace.
small_plan small_plan_build(void);
