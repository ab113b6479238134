// The functions that a printed tick.c may call: the VM's maths library, taken from its source, then helpers.c99.
#ifndef VOLTA_BACKENDS_SHADER_TICK_HELPERS_H
#define VOLTA_BACKENDS_SHADER_TICK_HELPERS_H

#include "ir/base/text.h"

typedef struct {
    const char *macros;    // One #define on each line.
    const char *functions; // In the form that helpers.h describes. Every function is static.
} tick_helpers;

tick_helpers tick_helpers_read(arena *memory);

// The macros and then the functions that `code` needs, directly or not.
const char *tick_helpers_select(arena *memory, const tick_helpers *helpers, const char *code);

#endif
