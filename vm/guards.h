// The limits that give every maths op a result for every operand. Every back end has the same ones.
#ifndef VOLTA_VM_GUARDS_H
#define VOLTA_VM_GUARDS_H

#define VVM_QUOTIENT_BY_ZERO 32767.0 // The largest whole number that every back end holds.
#define VVM_LARGEST_EXPONENT 80.0    // exp and pow stop here, short of where a 32-bit float overflows.
#define VVM_SMALLEST_LOGARITHM 1e-20

#endif
