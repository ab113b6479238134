// A library is a text of functions with a blank line between them, each of which calls only those above it. Printed
// code gets the ones that it needs, which are found by their names.
#ifndef VOLTA_BACKENDS_SHADER_HELPERS_H
#define VOLTA_BACKENDS_SHADER_HELPERS_H

#include "ir/base/map.h"
#include "ir/base/text.h"

// Adds the name of each function to a set.
void helpers_list_names(arena *memory, const char *library, map *names);

// Adds each word of some code to a set, leaving out comments and the names of members.
void helpers_list_words(arena *memory, const char *code, map *words);

// The functions that `code` calls, directly or not, in their order and each followed by a blank line. Of two with
// one name it takes the first.
const char *helpers_select(arena *memory, const char *library, const char *code);

#endif
