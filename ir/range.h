// Interval analysis of a plan: the least and greatest that each value can be.
#pragma once

#include "ir/plan.h"

#include <math.h>

#define RANGE_ANY ((plan_range){-INFINITY, INFINITY, false})
#define RANGE_NONE ((plan_range){INFINITY, -INFINITY, true})

// What the analysis may assume of the host.
typedef struct {
    double side, depth;
    double extent; // The most that a pixel's x or y can be, on the canvas or on any plane.
    double dt;
    ir_size canvas; // The canvas's exact size; or zeros, for any size within the bounds above.
    double pixels;  // The most that a slice of the canvas has; or 0, for as many as its sides allow.
} range_envelope;

// The widest envelope, which every host is within.
range_envelope range_any_host(void);

// A value's range, from its operands' `range` fields. A value that is fed back by a loop, a plane or a state is assumed
// to be anything that it could hold.
plan_range range_of(const ir_plan *plan, const plan_value *value);
// The same for one kind of host, with the operands' ranges taken from `known` unless that is NULL.
plan_range range_given(const ir_plan *plan, const plan_value *value, const plan_range *known, range_envelope host);

// The range of every value. Fed-back values are iterated until their ranges stop growing.
plan_range *range_analyse(const ir_plan *plan, range_envelope host);

// The range of what a plane's channel holds, given every value's.
plan_range range_of_channel(const ir_plan *plan, const plan_range *ranges, uint32_t plane, uint32_t channel);

// Whether a quotient is one side of a right triangle over its hypotenuse.
bool range_is_direction(const ir_plan *plan, const plan_value *quotient);

plan_range range_hull(plan_range a, plan_range b);
plan_range range_sum(plan_range a, plan_range b);
plan_range range_product(plan_range a, plan_range b);
double range_magnitude(plan_range range);
static inline bool range_holds(plan_range range, double x) { return range.low <= x && x <= range.high; }
