// Joins LLVM's object files into one piece of code, which works wherever its first byte starts a page.
#ifndef VOLTA_TOOLS_JIT_LINK_H
#define VOLTA_TOOLS_JIT_LINK_H

#include "ir/base/text.h"
#include "runtime/draw/jit_product.h"

// Appends the object's code and constants. Its function "bN" becomes the entry of block N. Returns false if the object
// refers to anything outside itself, or in a way that only a real linker knows.
bool link_object(const char *object, text *out, jit_block *blocks);

#endif
