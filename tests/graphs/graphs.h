// Builds field graphs by hand, and draws them. Each Criterion test has a process to itself, so there is one graph.
#pragma once

#include "runtime/draw/executor.h"

// graph_begin starts an empty graph. Tests need no arena_guard: without one, running out of memory aborts.
void graph_begin(void);
void graph_end(void);
ir_graph *the_graph(void);
arena *the_arena(void);

#define NO_NODE ((ir_ref){0})

ir_ref add_node(ir_node node);
ir_ref number(double value);
ir_ref leaf(ir_op op);
ir_ref clock_node(ir_clock clock);
// A Float control within `min` to `max`. The host passes `value` for it.
ir_ref control(double value, double min, double max);
// Calls an extern that gives a - b / 4.
ir_ref call_host(ir_ref a, ir_ref b);

// These add any maths op or derivative, and infer its type from its operands.
ir_ref op3(ir_op op, ir_ref a, ir_ref b, ir_ref c);
ir_ref op2(ir_op op, ir_ref a, ir_ref b);
ir_ref op1(ir_op op, ir_ref a);
// value * scale + offset
ir_ref affine(ir_ref value, double scale, double offset);
ir_ref vec2(ir_ref x, ir_ref y);
ir_ref point(double x, double y);
ir_ref color(ir_ref red, ir_ref green, ir_ref blue, ir_ref alpha);
ir_ref part(ir_ref vector, uint32_t which);
ir_ref uv_x(void);
ir_ref uv_y(void);
ir_ref warp(ir_ref subject, ir_ref to);
ir_ref grad(ir_ref field, uint32_t axis);
ir_ref lookup(ir_ref position, const ir_ref *entries, uint32_t count);

// Stores the field in a plane of the canvas's size.
ir_ref store(ir_ref field, ir_format format);
// Stores it in a plane of `size` pixels that covers the canvas. `most` is the largest that `size` can be.
ir_ref store_sized(ir_ref field, ir_format format, ir_ref size, ir_ref most);
// A striped test picture: a still image, or a feed that changes on every tick.
ir_ref stripes(ir_media_kind kind, uint32_t width, uint32_t height);
// `op` is IR_SAMPLE or IR_LOAD.
ir_ref read_plane(ir_op op, ir_ref plane, ir_ref at, ir_edge edge);
// Samples the plane at the pixel being drawn.
ir_ref here(ir_ref plane);
ir_ref reduce(ir_ref plane, ir_reduction reduction);

// Opening a state or a history returns its earlier value. Closing it gives its next value.
ir_ref state_open(ir_ref init);
void state_close(ir_ref state, ir_ref next);
ir_ref history_open(ir_type type, ir_ref init, uint32_t age);
// Returns the plane that holds this tick's frame.
ir_ref history_close(ir_ref history, ir_ref field, ir_format format);

// A loop is opened, given its variables, and then their next values. It ends with the first loop_result.
uint32_t loop_open(uint32_t depth, ir_ref count, uint32_t limit);
ir_ref loop_index(uint32_t loop);
ir_ref loop_var(uint32_t loop, ir_ref init);
void loop_next(ir_ref var, ir_ref next);
void loop_until(uint32_t loop, ir_ref until);
ir_ref loop_result(ir_ref var);

// Makes a Color the output.
void show(ir_ref image);

// Opens the graph, which must verify, on a back end. Returns NULL with *error set.
executor *open_graph(const exec_backend *backend, ir_size size, failure *error);
// Steps through ticks 0 to `ticks` - 1 at 60 a second and closes the executor. Returns all their frames.
const uint8_t *draw_ticks(executor *drawer, ir_size size, uint32_t ticks);
