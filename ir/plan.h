// The plan says how to draw a program. It has scalar values in one array, each after its operands, and passes that each
// evaluate some of those values over a plane. Every back end but the reference starts from the plan.
#pragma once

#include "ir/graph.h"

// Index 0 is no value.
typedef struct {
    uint32_t index;
} plan_ref;
typedef VEC(plan_ref) plan_refs;

// What a value varies with. With none of these it is an IR_CONST.
enum {
    PLAN_BY_SIZE = 1,
    PLAN_BY_TIME = 2,
    PLAN_BY_DEVICE = 4, // It is worked out in a pass. Without this bit, tick code works it out, in doubles.
    PLAN_BY_COLUMN = 8,
    PLAN_BY_ROW = 16, // The row, or the slice.
};

typedef struct {
    double low, high; // Either may be infinite.
    bool whole;
} plan_range;

//   op                       index       part      args
//   IR_CLOCK                 ir_clock
//   IR_INPUT                 slot
//   IR_LITERAL               node        component its `constant`, of which a pass knows only if it is whole
//   IR_STATE                 state                 the value on the first tick
//   IR_ARGUMENT, IR_CALL     as in the graph
//   IR_X, IR_Y               grid                  (2 column + 1 - width) pitch_x / 2, (height - 2 row - 1) pitch_y / 2
//   IR_COLUMN, IR_ROW        grid
//   IR_SLICE                 as a grid's `slices`
//   IR_NOISE                 salt        see ir_evaluate
//   IR_RANDOM                salt                  x, y and z. In a pass it may have a fourth: a whole tick value with
//                                                  a byte for each axis, x lowest, that counts laps to add to it
//   IR_LOOKUP                table       channel   position in entries, clamped; linear between them
//   IR_SAMPLE                read        channel   x and y in texels, with (0, 0) the centre of the top left one
//   IR_LOAD                  read        channel   whole x and y. Either may name a slice too, which must exist
//   IR_LOOP_INDEX            loop
//   IR_LOOP_VAR, IR_LOOP     loop        carry     the carry inside the loop, and after it
typedef struct {
    ir_op op;
    uint32_t index, part;
    plan_ref args[4];
    uint32_t padding; // Always 0, since a value is looked up by its bytes.
    double constant;
    // The fields above identify the value. The rest follow from them or describe it.
    bool is_bool;
    uint8_t varies;
    uint8_t lane;     // Which component of its `vector` it is.
    bool in_colour;   // Its `vector` is a colour.
    bool cancels;     // It is x + y or x - y, and a step reads it, so both terms must be rounded alike.
    uint32_t loop;    // The innermost loop that it must be worked out in, plus 1; or 0.
    plan_range range; // Holds for every canvas and input.
    volta_span span;
    uint32_t vector;  // A number that the components of one of the author's vectors or colours share, or 0.
    const char *name; // The author's, such as "ring" or "p.x", or NULL. Not unique.
} plan_value;

typedef struct {
    plan_ref var, init, next;
    plan_ref result; // No value if nothing after the loop reads it.
} plan_carry;

typedef struct {
    uint32_t parent; // The loop that it runs in, plus 1; or 0.
    uint32_t limit;
    uint8_t varies; // What its variables and results vary with.
    plan_ref count; // Whole, within 0 to limit, and worked out by tick code.
    plan_ref until; // Or no value.
    plan_ref gate;  // Where this is 0 or false, the step changes no carry. May be no value.
    // The steps do not read their index. So once one step changes no carry no later one will, and the loop may end
    // there.
    bool settles;
    VEC(plan_carry) carries;
} plan_loop;

typedef struct {
    const char *identity;
    plan_ref next;
    const char *owner; // As in ir_state.
} plan_state;

// Entry i of channel c is entries.items[i * channels + c]. Tick code works out those that are not constants.
// A packed table is constant, and its `entries` are only a summary, as in ir_table. Use plan_table_number to read it.
typedef struct {
    uint32_t length, channels;
    bool constant, is_packed;
    plan_refs entries;
    const double *packed[4]; // The numbers of each channel, or NULL for zeros.
} plan_table;

// The shape of a plane. Tick code works out all six values. `most_width` and `most_height` bound the size, and depend
// only on the canvas's size.
typedef struct {
    plan_ref width, height, pitch_x, pitch_y;
    plan_ref most_width, most_height;
    // Its depth, or 0 for the canvas's. Slices are stacked: row j of slice k is stored at k * height + j.
    uint32_t slices;
} plan_grid;

typedef struct {
    const char *name;
    ir_format format;
    uint32_t grid;
    bool colour;
    uint8_t channels;     // Bit c: channel c is stored. Nothing reads the others.
    uint32_t frames;      // More than 1 for a memory. Each tick and each further round ages them all by one.
    uint32_t media;       // 1 more than its index in the graph's media, or 0. No pass draws such a plane.
    const char *identity; // Names a memory, whose frames start as zeros. NULL for any other plane.
    uint32_t storage;     // The first plane that shares its storage. They have one format, channels and most size.
} plan_plane;

typedef struct {
    uint32_t plane, age;
    ir_edge edge;
} plan_read;

typedef enum {
    PLAN_STEP_VALUE, // Works out values[0]. For IR_NOISE, IR_LOOKUP, IR_SAMPLE and IR_LOAD, values[p] is part p of
                     // one evaluation, and any may be no value.
    PLAN_STEP_LOOP,  // Sets each carry to its init, and starts the loop. This also defines its index and variables.
    PLAN_STEP_UNTIL, // Leaves the loop if its `until` holds.
    PLAN_STEP_GATE,  // May skip to the loop's next step if its `gate` is 0.
    PLAN_STEP_NEXT,  // Sets all carries to their nexts at once, and repeats. After it, the results are ready.
} plan_step_kind;

typedef struct {
    plan_step_kind kind;
    plan_ref values[4];
    uint32_t loop; // The loop, for every kind but PLAN_STEP_VALUE.
    // A Bool of the tick code, or no value. While it is false nothing looks at the step's results, so it may be
    // skipped. All the steps of a loop have the same guard.
    plan_ref guard;
} plan_step;
typedef VEC(plan_step) plan_steps;

typedef enum {
    PLAN_PASS_MAP,    // Evaluates the steps at each pixel of the target.
    PLAN_PASS_REDUCE, // Target pixel (i, j) combines channel 0 of the source's pixels, in all slices, whose column
                      // is i and whose stored row is j, modulo the target's size. A mean is their sum times the
                      // target's pixel count over the source's. One that has no pixels gives 0 for a mean, and the
                      // source's first pixel otherwise.
    PLAN_PASS_SPLAT,  // Clears the target, and adds a capsule for each pixel of `source` and `second`.
    // Clears the target. Then each pixel of `second`, in order and in all slices, goes to the target's column and
    // stored row that the same pixel of `source` holds, if there is such a pixel.
    PLAN_PASS_SCATTER,
} plan_pass_kind;

typedef struct {
    plan_pass_kind kind;
    const char *name;
    uint32_t plane, age; // The target. Age 1 gives a memory its first history.
    plan_ref guard;      // The pass runs only on ticks when this Bool holds; no value means always.
    volta_span span;
    plan_ref results[4]; // MAP: a value for each stored channel.
    plan_steps steps;    // MAP: every device value that the results need, in order.
    plan_refs uniforms;  // MAP: every tick-code value that the steps and results use, apart from constants.
    // MAP: how many times in all a group of passes runs. The group starts after the pass that draws the target's
    // history, and ends with this pass. The count is a whole tick value from 1 to LIMIT_ROUNDS, or no value. Groups do
    // not overlap.
    plan_ref rounds;
    uint32_t source, second; // REDUCE has one plane, and SPLAT and SCATTER two.
    ir_reduction reduction;
    ir_scattering scattering;
} plan_pass;

typedef struct {
    workspace *ws;
    const ir_graph *graph; // For its inputs and its output.
    // The back end has a load with IR_EDGE_RUN_ON, for an x that is the column plus what is the same along a row.
    bool loads_runs;
    VEC(plan_value) values;
    VEC(plan_loop) loops;
    VEC(plan_state) states;
    VEC(plan_table) tables;
    VEC(plan_grid) grids;
    VEC(plan_plane) planes;
    VEC(plan_read) reads;
    VEC(plan_pass) passes; // In running order. The last one draws the output, a plane of IR_FORMAT_DISPLAY.
} ir_plan;

static inline const plan_value *plan_get(const ir_plan *plan, plan_ref ref) { return &plan->values.items[ref.index]; }
static inline bool plan_same(plan_ref a, plan_ref b) { return a.index == b.index; }
// Whether the value's number is in its `constant`.
static inline bool plan_is_given(const plan_value *value) { return value->op == IR_CONST || value->op == IR_LITERAL; }
static inline bool plan_on_device(const plan_value *value) { return value->varies & PLAN_BY_DEVICE; }
// Whether `ref` is that constant. False for no value.
static inline bool plan_is_number(const ir_plan *plan, plan_ref ref, double number) {
    return ref.index && plan_get(plan, ref)->op == IR_CONST && plan_get(plan, ref)->constant == number;
}

// One number of a constant table.
static inline double plan_table_number(const ir_plan *plan, const plan_table *table, uint32_t entry, uint32_t channel) {
    if (table->is_packed)
        return table->packed[channel] ? table->packed[channel][entry] : 0;
    return plan_get(plan, table->entries.items[entry * table->channels + channel])->constant;
}

// The input that holds a slot, which must be one of the graph's.
const ir_input *plan_input_at(const ir_plan *plan, uint32_t slot);
// Recognises the two factors of a smoothstep. Returns t if `square` is t * t and `rest` is 3 - 2t, and otherwise no
// value.
plan_ref plan_smoothed(const ir_plan *plan, plan_ref square, plan_ref rest);

typedef struct {
    plan_ref term; // No value if the carry is not a running total.
    bool subtracts;
} plan_total;

// Recognises a carry that each step adds a term to or subtracts one from, or else leaves as it was.
plan_total plan_running_total(const ir_plan *plan, const plan_carry *carry);

// NULL for a plane that passes draw.
static inline const ir_media *plan_media(const ir_plan *plan, uint32_t plane) {
    uint32_t media = plan->planes.items[plane].media;
    return media ? &plan->graph->media.items[media - 1] : NULL;
}

// Whether the grid has one slice, whatever the canvas that the program is drawn on.
static inline bool plan_is_flat(const ir_plan *plan, const plan_grid *grid) {
    return grid->slices ? grid->slices == 1 : plan->graph->output.size.depth == 1;
}

// Whether the pass works through the texels of its sources, and draws wherever they say.
static inline bool plan_pass_strews(const plan_pass *pass) {
    return pass->kind == PLAN_PASS_SPLAT || pass->kind == PLAN_PASS_SCATTER;
}
// Whether it adds to what it has drawn, which a GPU does by blending.
static inline bool plan_pass_blends(const plan_pass *pass) {
    return pass->kind == PLAN_PASS_SPLAT || (pass->kind == PLAN_PASS_SCATTER && pass->scattering == IR_SCATTER_ADD);
}
const char *plan_pass_kind_name(plan_pass_kind kind);
// Puts the planes that a pass reads other than by its steps in `planes`, and returns how many there are.
uint32_t plan_pass_sources(const plan_pass *pass, uint32_t planes[2]);
// The first of the passes that are repeated with one that has `rounds`.
uint32_t plan_group_start(const ir_plan *plan, uint32_t last);
// The pass that can write the output. That is the last pass, unless the last would only copy a `wide` plane that the
// pass before it draws. In that case it is the pass before, and each result of the last pass is either a uniform or
// channel `part` of that plane.
const plan_pass *plan_showing_pass(const ir_plan *plan);

// For each pass, whether it only serves to show this tick: no memory depends on what it draws.
const bool *plan_passes_that_only_show(const ir_plan *plan);

// The first of a PLAN_STEP_VALUE's values; they all have the same op, index and operands.
plan_ref plan_step_value(const plan_step *step);

// Appends the values that must be worked out first: its operands and, for a loop's result, the whole loop's.
void plan_list_needs(const ir_plan *plan, const plan_value *value, plan_refs *needs);

// Orders the values that `wanted` marks into steps. If it marks a loop's result, it must mark all of that loop's
// values.
plan_steps plan_order_steps(const ir_plan *plan, const bool *wanted);

// The steps that work out some values of the tick code, constants left out. They have no guards. A root may be no
// value.
plan_steps plan_tick_steps(const ir_plan *plan, const plan_refs *roots);

// Returns NULL, or a message that says what is wrong with the plan. That is always a bug in the compiler.
const char *plan_verify(const ir_plan *plan);
