// Operands for comparing implementations of the maths ops: awkward numbers, then random ones of every size.
#pragma once

#include "ir/ops.h"

// Fills three arrays. The first few thousand places hold every pair of the awkward numbers.
void operands_fill(uint64_t seed, uint32_t count, double *a, double *b, double *c);

// A NaN's sign and payload are the processor's choice, so all NaNs count as the same. Zeros of two signs do not.
bool operands_same_bits(double a, double b);
