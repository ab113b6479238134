// The functions that a printed tick.c may call: the VM's maths library, taken from its source, then helpers.c99.
#ifndef VOLTA_BACKENDS_SHADER_TICK_LIBRARY_H
#define VOLTA_BACKENDS_SHADER_TICK_LIBRARY_H

#include "ir/base/text.h"

typedef struct {
    const char *macros;    // One #define on each line.
    const char *functions; // A library as library.h describes it. Every function is static.
} tick_library;

tick_library tick_library_read(arena *memory);

// The macros and then the functions that `code` needs, directly or not.
const char *tick_library_select(arena *memory, const tick_library *library, const char *code);

#endif
