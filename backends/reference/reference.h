// The reference: draws a field graph in doubles, as docs/ops.md defines it. Every other back end is judged by it, so
// it shares nothing with the planner but ir/maths.c.
#pragma once

#include "ir/graph.h"

typedef struct {
    ir_size size;
    size_t most_plane_bytes;
    // Calls `work` once for each worker from 0 to workers - 1, perhaps at the same time, and waits for them all.
    // NULL leaves everything to the calling thread.
    void (*parallel)(void *pool, void (*work)(void *argument, unsigned worker), void *argument);
    void *pool;
    unsigned workers;
    // Called as each pass ends, unless NULL.
    void (*pass_ended)(void *user, uint32_t pass);
    // Returns the result of the graph's extern number `function`. May be NULL if there are no externs.
    double (*call)(void *user, uint32_t function, const double *arguments);
    void *user;
    const volatile int *cancel; // Once this is not 0, drawing ends early and leaves the frames wrong. May be NULL.
} reference_options;

typedef struct reference reference;

// The graph must pass ir_graph_verify, and its workspace must outlive the result. Returns NULL if the program is
// refused, which adds an error to the workspace, or if memory ran out, which adds none.
reference *reference_open(const ir_graph *graph, const reference_options *options);
// Accepts NULL.
void reference_close(reference *self);

// Moves on to the next tick, and draws all that later ticks depend on.
void reference_step(reference *self, const ir_tick *tick);

// Draws the rest of the last step's tick: 8-bit sRGB with linear alpha, top row first, slices stacked. The bytes are
// good until the next step.
const uint8_t *reference_frame(reference *self);

// The components of the output's top left pixel at the last step's tick, before a store would round them.
void reference_probe(reference *self, double value[4]);

// From now on, each value that a device would work out gets an error such as a 32-bit float would have. Each seed gives
// different errors, and seed 0 gives none. No back end can be held to a pixel that these errors change.
void reference_nudge(reference *self, uint32_t seed);

// Draws the last tick again from the same memories, with the current seed of errors.
void reference_redraw(reference *self);

// The place in the source where the last step's tick magnifies errors the most; or no place. It allocates in `memory`.
volta_span reference_blame(reference *self, arena *memory);

// One frame of a memory (a feedback, a delay or a simulation), as it stands between two ticks.
typedef struct {
    const char *identity;
    uint32_t age; // 0 for the frame that the last tick drew.
    ir_size size;
    uint32_t channels;   // As many as the stored type has, even if the plan drops some.
    const float *values; // As a load gives them: channels side by side, then columns, rows and slices, with no gaps.
} reference_memory;

uint32_t reference_memory_count(const reference *self);
// The frame that the last step drew into one of the memories. Its values are allocated in `memory`.
reference_memory reference_read_memory(const reference *self, uint32_t number, arena *memory);

// How many scalar values the program comes to, which is a rough measure of a pixel's cost.
uint32_t reference_term_count(const reference *self);

uint32_t reference_pass_count(const reference *self);
const char *reference_pass_name(const reference *self, uint32_t pass);
