// A random program as a tree of text, in which a hole may be filled by another phrase. Emptying holes shrinks it.
#pragma once

#include "ir/base/text.h"
#include "ir/base/vec.h"

typedef struct phrase phrase;

// A range of bytes in a phrase's text. If the hole has a filling, that is printed in their place.
typedef struct {
    size_t start, end;
    phrase *filling;
} hole;

struct phrase {
    const char *words;
    VEC(hole) holes; // They are in order, and do not overlap.
};

// Moves the state on, and returns a random number below the limit.
uint32_t phrase_roll(uint64_t *state, size_t limit);

void phrase_print(const phrase *it, text *out);

// Simplifies the program for as long as `still_fails` says so, and returns its root.
phrase *phrase_shrink(phrase *root, bool (*still_fails)(void *user, const phrase *root), void *user);
