// The uniforms of the hand-written shaders, which the CPU works out for each tick.
#pragma once

#include "ir/graph.h"

enum { HAND_VECTORS = 10 };

typedef struct {
    float v[HAND_VECTORS][4];
} hand_uniforms;

// Returns false if no program has that name.
bool hand_fill(const char *name, ir_size size, const ir_tick *tick, hand_uniforms *out);
