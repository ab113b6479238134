// The reference: draws a field graph in doubles, as docs/ops.md defines it. Every other back end is judged by it, so
// it shares nothing with the planner but ir/maths.c.
#ifndef VOLTA_BACKENDS_REFERENCE_REFERENCE_H
#define VOLTA_BACKENDS_REFERENCE_REFERENCE_H

#include "ir/graph.h"

// An error to put in each value at a pixel, about as large as a single float's. A picture that this changes is
// ill-conditioned, and no back end can be held to it.
typedef struct {
    uint32_t seed; // 0 for no error.
    bool coarse;   // As large as the VM's instead, where that knows no range.
} reference_nudge;

typedef struct {
    ir_size size;
    size_t most_plane_bytes;
    reference_nudge nudge;
    // Calls `work` once for each worker from 0 to workers - 1, perhaps at the same time, and waits for them all.
    // NULL leaves everything to the calling thread.
    void (*parallel)(void *pool, void (*work)(void *argument, unsigned worker), void *argument);
    void *pool;
    unsigned workers;
    // Called as each pass ends, unless NULL.
    void (*pass_ended)(void *user, uint32_t pass);
    // Answers for the graph's extern of that number. It may be NULL if there are none.
    double (*call)(void *user, uint32_t function, const double *arguments);
    void *user;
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

uint32_t reference_pass_count(const reference *self);
const char *reference_pass_name(const reference *self, uint32_t pass);

#endif
