// What the planner's stages share. Fusion makes a first plan. Refining copies its live values and improves them.
// Scheduling gives each pass its steps. Every stage makes values through the builder, which simplifies as it goes.
#pragma once

#include "compiler/compile.h"
#include "ir/range.h"

typedef struct {
    ir_plan *plan;
    arena *memory;
    map values, grids, reads;
    volta_span span; // The source position given to the values that are made next.
    bool deriving;   // Derivatives may still be taken, so a rewrite must keep a value's slope too.
} builder;

// build.c
builder build_start(const ir_graph *graph);
// Adds a value as it is, or finds its equal. `known` narrows its range, unless NULL.
plan_ref build_raw(builder *b, plan_value value, const plan_range *known);
plan_ref build_number(builder *b, double number);
plan_ref build_bool(builder *b, bool truth);
uint32_t build_grid(builder *b, plan_grid grid);
uint32_t build_read(builder *b, plan_read read);
// Gives a value the name of `label` and its place in a vector, unless it has its own.
void build_label(builder *b, plan_ref ref, const plan_value *label);
// What a value varies with, from its op and its operands.
uint8_t build_varies(const ir_plan *plan, const plan_value *value);
static inline bool build_is(const builder *b, plan_ref ref, double number) {
    return plan_is_number(b->plan, ref, number);
}
static inline const plan_value *build_get(const builder *b, plan_ref ref) { return plan_get(b->plan, ref); }
// Whether tick code works the value out, so that it is the same at every pixel.
static inline bool build_is_uniform(const builder *b, plan_ref ref) { return !plan_on_device(build_get(b, ref)); }

// simplify.c
plan_ref build_value(builder *b, plan_value value);
plan_ref build_op1(builder *b, ir_op op, plan_ref x);
plan_ref build_op2(builder *b, ir_op op, plan_ref x, plan_ref y);
plan_ref build_select(builder *b, plan_ref condition, plan_ref then, plan_ref otherwise);
plan_ref build_with(builder *b, ir_op op, plan_ref x, double number);
// Recognises a / hypot(a, b) in the form that the slope of a length has. Returns that quotient, or NULL.
const plan_value *build_cosine(const builder *b, plan_ref ref);

// affine.c: a value as a sum of at most two terms with uniform coefficients, and a uniform offset.
typedef struct {
    uint32_t count;
    plan_ref terms[2], coefficients[2], offset;
    uint32_t ops; // How many ops the value took before it was split.
} affine_form;
bool affine_split(builder *b, plan_ref value, affine_form *form);
plan_ref affine_join(builder *b, const affine_form *form);
// Merges a chain of scales and offsets into one, if that takes fewer ops.
plan_ref affine_collapse(builder *b, plan_ref value);
// Whether a uniform value is the same number for every canvas and tick, and which.
bool affine_is_invariant(const builder *b, plan_ref value, double *number);

// derive.c. An IR_MARK passes its operand through, and tells differentiation where to start or stop.
enum { MARK_STOP, MARK_X, MARK_Y };
typedef struct {
    uint32_t origin;     // The `index` of the marks to start from: 0 for the screen's, or a grad's first value.
    uint32_t axis;       // MARK_X or MARK_Y.
    uint32_t first_loop; // The variables of earlier loops count as constants.
} direction;
typedef struct {
    uint32_t loop, carry, tangent;
    direction along;
} open_carry;
typedef struct {
    builder *b;
    map slopes, carries;
    VEC(open_carry) open; // Carries that hold a slope, and whose `next` is not known until their loop is complete.
} deriver;
plan_ref derive(deriver *d, plan_ref value, direction along);
// Fills in the `open` carries of the loops that are now complete.
void derive_close_loops(deriver *d);
// Adds a carry with its variable, and no init or next.
uint32_t derive_add_carry(builder *b, uint32_t loop, bool is_bool);

// passes.c
ir_plan *fuse_graph(const ir_graph *graph, compile_target target);

// periods.c: keeps time from reaching a pixel as a large number. Start from a zeroed `periods`.
typedef struct {
    VEC(uint8_t) growth; // By value.
    // Leaves out what only might grow: an extern's result, which may be a clock, and a state that resets itself.
    bool for_warning;
    map splits;
    VEC(struct period_split) parts;
} periods;
// Subtracts whole periods from the part of a value that grows with time.
plan_ref periods_reduce(periods *p, builder *b, plan_ref value, plan_ref period);
// The same for an IR_RANDOM, whose period is too long for a float. The whole laps that it subtracts from the three
// operands go in the fourth.
void periods_count_laps(periods *p, builder *b, plan_value *random);
// Whether `value` is a tick value that time or a state drives beyond any bound.
bool periods_grows(periods *p, const ir_plan *plan, plan_ref value);

// edges.c: lets a GPU skip a shape's work at the pixels that the shape does not reach.
typedef struct edges edges;
// Returns NULL if the plan has no anti-aliased edge. The plan must have no dead values.
edges *edges_find(const ir_plan *plan);
// Rebuilds the value `ref` of that plan. `copies` has the new value for each old one that has been rebuilt, and
// `value` already has its new operands.
plan_ref edges_rebuild(edges *e, builder *b, const plan_ref *copies, plan_ref ref, plan_value value);

// refine.c: copies only what the output needs. Each value is rebuilt by improve_value unless `improving` is NULL, or
// else by edges_rebuild unless `skipping` is NULL.
builder refine_plan(const ir_plan *from, periods *improving, edges *skipping);
// Rebuilds a value with only the builder's own simplifications. Its `range` is what the analysis found.
plan_ref refine_keep(builder *b, plan_value value);

// improve.c
plan_ref improve_value(periods *p, builder *b, plan_value value);

// forward.c
void forward_copies(ir_plan *plan);

// reuse.c
void reuse_stored(builder *b);

// unseen.c
void unseen_drop_stills(ir_plan *plan, compile_target target);

// cautions.c
void cautions_report(const ir_plan *plan);

// loops.c
void loops_place(ir_plan *plan);
void loops_find_settling(ir_plan *plan, compile_target target);

// diagonals.c
// Builds k * x + k * y + c as (x + y) * k + c, which has no two products to round differently. Likewise for x - y.
// Returns no value for any other form.
plan_ref diagonals_join(builder *b, const affine_form *form);
// Sets each value's `cancels`.
void diagonals_mark(ir_plan *plan);

// gates.c
void gates_find(ir_plan *plan);

// schedule.c
void schedule_plan(builder *b);

// pool.c
void pool_planes(ir_plan *plan);
