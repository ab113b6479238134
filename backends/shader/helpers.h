// Picks the helper functions that printed code calls. `helpers` is the source of some functions, with a blank line
// between them. Each function calls only those above it.
#pragma once

#include "ir/base/map.h"
#include "ir/base/text.h"

// Adds the name of each function to a set.
void helpers_list_names(arena *memory, const char *helpers, map *names);

// Adds each word of some code to a set, leaving out comments and the names of members.
void helpers_list_words(arena *memory, const char *code, map *words);

// Returns the functions that `code` calls, directly or not, in their order and each followed by a blank line. If two
// have the same name, it takes the first.
const char *helpers_select(arena *memory, const char *helpers, const char *code);

// tick_helpers.c

typedef struct {
    const char *macros;    // One #define on each line.
    const char *functions; // In the form that helpers.h describes. Every function is static.
} tick_helpers;

tick_helpers tick_helpers_read(arena *memory);

// The macros and then the functions that `code` needs, directly or not.
const char *tick_helpers_select(arena *memory, const tick_helpers *helpers, const char *code);
