// Random programs of free-form arithmetic, whose values run from far below 1e-6 to far above 1e6 on the way to a
// picture. They have long loops, float feedbacks and controls with wide ranges.
#pragma once

#include "tests/random/phrase.h"

enum { ARITHMETIC_CONTROLS = 3 };

typedef struct {
    phrase *root;
    struct {
        const char *name, *declaration;
        const char *extreme; // One end of its range, as --set takes it.
    } controls[ARITHMETIC_CONTROLS];
} arithmetic_program;

// Another `attempt` gives another program for the same seed.
arithmetic_program arithmetic_grow(arena *memory, uint32_t seed, uint32_t attempt);

// Returns the source for `root`, which may be a shrunken copy of the program's, with the controls that it uses.
text arithmetic_print(arena *memory, const arithmetic_program *program, const phrase *root);
