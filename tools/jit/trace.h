// A lane that writes LLVM's instructions instead of working anything out, and the span ops in terms of it.
#ifndef VOLTA_TOOLS_JIT_TRACE_H
#define VOLTA_TOOLS_JIT_TRACE_H

#include "ir/base/vec.h"
#include "vm/machine.h"

#include <llvm-c/Core.h>

// Where instructions go. All must be set before a function is traced.
typedef struct {
    arena *memory;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef ints, floats; // One vector of each.
} trace_target;

// The span ops take no context, so there is one target for the whole of this small program.
extern trace_target trace;

// Several vectors are in flight together, since each instruction of one would otherwise wait for the last.
typedef struct {
    enum { TRACE_CONSTANT, TRACE_VECTORS, TRACE_MASKS } kind; // A mask is a Bool as a comparison leaves it.
    uint32_t bits;                                            // Of a constant.
    unsigned count;                                           // 1 if the value is the same along the row.
    LLVMValueRef of[VVM_BLOCK_LANES];
} lane;

lane trace_constant(uint32_t bits);
// Vector `i` of a lane, as integers; and as a mask that is set where they are not 0.
LLVMValueRef trace_vector(lane a, unsigned i);
LLVMValueRef trace_mask(lane a, unsigned i);
// A 32-bit integer in every place.
lane trace_spread(LLVMValueRef number);
LLVMValueRef trace_call(const char *intrinsic, LLVMValueRef operand);

bool trace_knows(vvm_op op);
lane trace_op(vvm_op op, unsigned p, const uint16_t *in, lane a, lane b, lane c);

#endif
