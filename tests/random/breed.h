// Random programs, grown from the library's own examples, so that a new name joins in as soon as it is documented.
// In an example, each number, colour, plain field and piped subject is a hole that another expression may fill.
#ifndef VOLTA_TESTS_RANDOM_BREED_H
#define VOLTA_TESTS_RANDOM_BREED_H

#include "ir/base/text.h"
#include "ir/base/vec.h"

typedef struct phrase phrase;

// Bytes of a phrase's text, which stay as they are while it has no filling.
typedef struct {
    size_t start, end;
    phrase *filling;
} hole;

struct phrase {
    const char *words;
    VEC(hole) holes; // In order, and apart.
};

typedef struct {
    VEC(const char *) examples;
    text imports;
} breed_stock;

breed_stock breed_read(arena *memory);

// Consecutive seeds start from consecutive examples. The compiler may refuse what grows, and another `attempt` then
// gives another program from the same example.
phrase *breed_grow(arena *memory, const breed_stock *rules, uint32_t seed, uint32_t attempt);

text breed_print(arena *memory, const breed_stock *rules, const phrase *root);

// Simplifies the program for as long as `still_fails` says so, and returns its root.
phrase *breed_shrink(phrase *root, bool (*still_fails)(void *user, const phrase *root), void *user);

#endif
