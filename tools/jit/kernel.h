// Translates one run of span code into an LLVM function, which has the signature of vvm_block's `run`.
#pragma once

#include "runtime/draw/jit_product.h"
#include "tools/jit/blocks.h"
#include "tools/jit/trace.h"

// Adds the function to trace.module, and fills in `record` except for `entry` and `first_register`. Lists the input and
// then the output registers in `registers`, which needs room for twice the pass's register count.
LLVMValueRef kernel_build(const jit_run *run, const char *name, jit_block *record, uint16_t *registers);
