// One run of span code as an LLVM function, of the type of vvm_block's `run`.
#ifndef VOLTA_TOOLS_JIT_KERNEL_H
#define VOLTA_TOOLS_JIT_KERNEL_H

#include "tools/jit/blocks.h"
#include "runtime/draw/jit_product.h"
#include "tools/jit/trace.h"

// Adds the function to trace.module, and fills in all of the record but its `entry` and `first_register`. `registers`
// has room for twice as many as the pass has.
LLVMValueRef kernel_build(const jit_run *run, const char *name, jit_block *record, uint16_t *registers);

#endif
