// Makes the user's names and source lines safe to use as identifiers and comments in WGSL, GLSL ES and C.
#pragma once

#include "ir/base/map.h"
#include "ir/base/text.h"

// A namespace. Start one as `names scope = {.memory = memory}`.
typedef struct names {
    arena *memory;
    const struct names *outer; // An enclosing namespace, whose names cannot be used here; or NULL.
    map taken;                 // For each name in use, the last numeric suffix that was tried with it.
    uint32_t temporaries;
    bool for_isf; // The names must also survive what ISF hosts do to a shader's text.
} names;

// Returns a new identifier that is as near to `wanted` as the languages allow. NULL asks for a temporary.
const char *names_claim(names *scope, const char *wanted);

// Turns any bytes into one line of printable ASCII that cannot continue a `//` comment onto the next line.
const char *names_comment(arena *memory, const char *bytes, size_t length);
// The same for a line of Volta source. It leaves out the line's comment, and the folders of any absolute path.
const char *names_quote(arena *memory, const char *line, size_t length);
