// Chooses fixed point or a float for each value. docs/bytecode.md explains the method; this is what its stages share.
#ifndef VOLTA_BACKENDS_BYTECODE_PRECISION_H
#define VOLTA_BACKENDS_BYTECODE_PRECISION_H

#include "ir/range.h"

// How large and how small a value is on one canvas, at all but a thousandth of the pixels and for any inputs.
typedef struct {
    plan_range range;
    // On that share of the pixels, its size is below `scale` times a thousandth to the power `order`.
    double scale, order;
    double bulk;     // Its greatest size, if the terms of a sum are unrelated, and not all at their greatest together.
    uint32_t shape;  // Equal for two values that differ only in the uniforms that are added on the way.
    bool pictured;   // It comes of a sample or a palette, whose slope may be anything down to 0.
    bool levels_off; // It comes of an exponential or a direction, and may lie very near one number over a wide area.
    bool carried;    // It is on the way from a plane of floats' history to that plane.
    bool piles_up;   // It is added to a value that is carried.
} value_size;

// sizes.c
value_size *sizes_find(const ir_plan *plan, range_envelope canvas);
// The least that the value's size usually is. It is 0 if there is no telling.
double sizes_least(const value_size *size);
// The size that it would usually have, if it spread evenly as it does near 0.
double sizes_usual(const value_size *size);
static inline double sizes_power(double base, double exponent) { return ir_evaluate(IR_POW, 0, 0, base, exponent, 0); }

// What an error in a value does to the picture: it moves a code by `absolute` times the error, and by `relative` times
// the error over the value.
typedef struct {
    double absolute, relative;
    bool in_shadow;     // It may show in dark pixels, where the sRGB curve magnifies it further.
    plan_range matters; // A value beyond this has the same effect as any other on that side.
    plan_ref culprit;   // The step on its way to the picture that magnifies it most,
    double factor;      // and by how much.
    bool softens;       // It is part of the slope that sets how soft an edge is, for which three digits are plenty.
} value_gain;

// gains.c
value_gain *gains_find(const ir_plan *plan, const value_size *sizes);
// The codes by which an error of 1 in the value would move the picture.
double gains_total(const value_gain *gain, const value_size *size);
// The size of the largest value that has an effect of its own.
double gains_reach(const value_gain *gain, const value_size *size);

// The codes for each unit of light, and how many times more there are in the darkest pixels.
#define PRECISION_SHOWN_CODES 400.0
#define PRECISION_SHADOW_FACTOR 8.0
// A rounding on the way round a feedback is made again on every tick.
#define PRECISION_TICKS_OF_DRIFT 16.0
// An error that moves no code by more than this is unseen.
#define PRECISION_UNSEEN_CODES 1.5
// Gains stop here.
#define PRECISION_ENDLESS_GAIN 1e30

#endif
