// Fusion's state, shared by the half that makes passes and the half that makes their values.
#ifndef VOLTA_COMPILER_PLAN_FUSE_H
#define VOLTA_COMPILER_PLAN_FUSE_H

#include "compiler/plan/planner.h"

// What a node's value depends on, beside the node.
typedef struct {
    ir_ref node;
    plan_ref x, y;
    uint32_t grid;  // Plus 1.
    uint32_t frame; // The innermost loop that is open, plus 1.
} context;

typedef struct {
    plan_ref parts[4];
} fused;

// One instance of a graph loop.
typedef struct {
    uint32_t source, outer;
    uint32_t *first_carry; // The plan's carry for the first component of each of the graph's.
} frame;

typedef struct {
    builder b;
    deriver d;
    const ir_graph *graph;
    map known, opened;
    VEC(fused) results;
    VEC(context) waiting;
    VEC(frame) frames; // By the plan's loop.
    uint32_t *planes;  // By node, plus 1.
    uint32_t *states;  // The first of each state's components, plus 1.
    uint32_t *tables;  // Plus 1.
    bool live;         // The author's numbers are left unfolded.
    bool missing;      // An operand has been put on `waiting`, so the node in hand must be tried again.
} fuser;

// One component of a field as it is drawn on a grid, which counts from 1; or, with grid 0, of a tick value. The
// planes that it reads must have been made.
plan_ref fuse_field(fuser *f, ir_ref field, uint32_t grid, uint32_t part);

#endif
