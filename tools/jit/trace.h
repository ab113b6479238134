// Runs the VM's span ops symbolically: with this `lane` type, they emit LLVM instructions instead of computing values.
#pragma once

#include "ir/base/vec.h"
#include "vm/machine.h"

#include <llvm-c/Core.h>

// Where the emitted instructions go. Every field must be set before a function is traced.
typedef struct {
    arena *memory;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef ints, floats; // The types of a vector of 32-bit integers and of a vector of floats.
} trace_target;

// This is a global because the span ops take no context argument. volta-jit is a small program of its own.
extern trace_target trace;

// A symbolic value. It covers several vectors of pixels, whose independent instructions hide each other's latency.
typedef struct {
    enum { TRACE_CONSTANT, TRACE_VECTORS, TRACE_MASKS } kind; // A mask is a comparison's raw Bool result.
    uint32_t bits;                                            // The value, if it is a constant.
    unsigned count;                                           // Vectors in `of`; 1 if constant along the row.
    LLVMValueRef of[VVM_BLOCK_LANES];
} lane;

lane trace_constant(uint32_t bits);
// Return vector `i` of a lane: trace_vector as integers, and trace_mask as a mask that is set where they are not 0.
LLVMValueRef trace_vector(lane a, unsigned i);
LLVMValueRef trace_mask(lane a, unsigned i);
// Broadcasts a 32-bit integer to every element of a vector.
lane trace_spread(LLVMValueRef number);
LLVMValueRef trace_call(const char *intrinsic, LLVMValueRef operand);

bool trace_knows(vvm_op op);
lane trace_op(vvm_op op, unsigned p, const uint16_t *in, lane a, lane b, lane c, lane d);
