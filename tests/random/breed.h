// Random programs, grown from the library's own examples, so that a new name joins in as soon as it is documented.
// In an example, each number, colour, plain field and piped subject is a hole that another expression may fill.
#pragma once

#include "tests/random/phrase.h"

typedef struct {
    VEC(const char *) examples;
    text imports;
} breed_stock;

breed_stock breed_read(arena *memory);

// Consecutive seeds start from consecutive examples. The compiler may refuse what grows, and another `attempt` then
// gives another program from the same example.
phrase *breed_grow(arena *memory, const breed_stock *rules, uint32_t seed, uint32_t attempt);

text breed_print(arena *memory, const breed_stock *rules, const phrase *root);
