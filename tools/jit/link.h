// A minimal linker: joins LLVM's object files into one piece of code that runs at any page-aligned address.
#pragma once

#include "ir/base/text.h"
#include "runtime/draw/jit_product.h"

// Appends the object's code and constants to `out`, and sets blocks[N].entry to the offset of its function "bN".
// Returns false if the object refers to an external symbol, or uses an unsupported kind of relocation.
bool link_object(const char *object, text *out, jit_block *blocks);
