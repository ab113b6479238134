// The field graph unfolded into scalars. A term is one component of one node, at one coordinate, in one run of each
// loop around it. Derivatives are terms too, as in dual numbers, and a term is made only when something asks for it. A
// job is a set of terms that are worked out together, such as one pass.
#pragma once

#include "ir/graph.h"

// An index into the terms; 0 is none.
typedef uint32_t term_id;
typedef VEC(term_id) term_ids;

// clang-format off
typedef enum {    // index       part       args
    TERM_NUMBER,
    TERM_GIVEN,   // slot        its job
    TERM_PLACE,   // term_place
    TERM_MATHS,   // salt                   operands
    TERM_NOISE,   // salt                   x, y, z             These four have four values each,
    TERM_LOOKUP,  // its job     entries    position            and only TERM_PART takes them.
    TERM_SAMPLE,  // plane       age        x and y in texels, slice
    TERM_LOAD,    // plane       age        x and y in texels, slice
    TERM_PART,    //             which      one of those
    TERM_FROZEN,  //                        a value, whose slopes become 0
    TERM_MARK,    // grad node   axis       a coordinate that a grad moves, the other one, the loop
    TERM_LOOP,    // ir_loop     reduced    the term_scope around it
    TERM_INDEX,   //                        loop
    TERM_VAR,     // carry       component  loop; for a slope, also the variable and the direction
    TERM_RESULT,  //                        loop, variable
} term_kind;
// clang-format on

typedef enum { PLACE_X, PLACE_Y, PLACE_COLUMN, PLACE_ROW, PLACE_SLICE } term_place;

enum { TERM_PARTS = 4 };

typedef struct {
    term_kind kind;
    ir_op op;     // Of TERM_MATHS.
    ir_edge edge; // Of TERM_SAMPLE and TERM_LOAD.
    uint32_t index, part;
    term_id args[3];
    term_id z;        // Of the scope around a TERM_LOOP.
    uint32_t padding; // Always 0, since a term is looked up by its bytes.
    double number;
    // The fields above identify the term.
    bool varies;     // It differs from pixel to pixel.
    term_id inside;  // The innermost loop that it changes in.
    volta_span span; // The source of the node that first asked for it.
    // A variable's first and next values, and a loop's count and exit test. These may be later terms that read this
    // one.
    term_id init, next, count, until;
} term;

// The coordinate and the innermost loop in which a node is evaluated.
typedef struct {
    term_id x, y, loop;
    term_id z; // None, except under a warp in three dimensions.
} term_scope;

// A slot is a double that does not change during a pass. These come first, then the inputs, then the results of jobs.
enum {
    SLOT_CLOCKS = 0,
    SLOT_FIRST_TICK = IR_CLOCK_COUNT,
    SLOT_PITCH, // Two slots: the pitch of the plane being drawn.
    SLOT_INPUTS = SLOT_PITCH + 2,
};

// A plane's slots.
enum { SHAPE_SIZE = 0, SHAPE_PITCH = 2, SHAPE_MOST = 4, SHAPE_RESTART = 6, SHAPE_ROUNDS, SHAPE_SLOTS };

typedef enum {
    JOB_FILL,    // Puts each result in its slot.
    JOB_CALL,    // Likewise, then calls an extern with all slots but the first, and puts its result in the first.
    JOB_DRAW,    // Stores the results as the channels of each pixel. With an age of 1, only at a (re)start.
    JOB_SPLAT,   // Sums the capsules of two planes into another.
    JOB_SCATTER, // Sends each texel of one plane to the place that another gives.
    JOB_REDUCE,  // Reduces a plane into a slot.
} job_kind;

// Jobs that every program has. No term depends on them, so a term may use job 0 to mean none.
enum { JOB_BOUNDS, JOB_SHAPES, JOB_STATES };

typedef struct {
    uint32_t job, slot;
    ir_ref node;
    uint32_t part;
    term_id value;
} job_result;

typedef struct {
    job_kind kind;
    ir_ref node; // The store, reduction or call.
    uint32_t plane, age, slot;
    uint32_t sources[2];    // The planes of a splat or a scatter.
    uint32_t pass;          // Its number among the jobs that draw or reduce.
    const ir_table *packed; // The packed table that it stands for, which needs no slots; or NULL.
    VEC(job_result) results;
} job;

typedef struct {
    ir_ref store;
    uint32_t slots;
    uint32_t age;                // How many ticks old its history is, or 0 if nothing reads that.
    uint32_t draw_job, init_job; // Either may be none.
    const ir_memory *memory;     // Or NULL.
} unfolded_plane;

// Asks for a component of a node in a scope; or, with no node, for the slope of a term.
typedef struct {
    ir_ref node;
    uint32_t part;
    term_scope scope;
    term_id of, direction;
} question;

typedef struct {
    const ir_graph *graph;
    arena *memory;
    VEC(term) terms;
    VEC(job) jobs;
    VEC(unfolded_plane) planes; // The first is the output.
    VEC(uint32_t) states;       // A slot for each component of a state. The slot after it has the next tick's value.
    uint32_t slot_count, pass_count;
    term_id zero, x, y;
    // Used while unfolding.
    map interned, answers, claimed;
    VEC(question) questions;
    VEC(job_result) wanted;
    bool waiting; // The current question has asked another, which has no answer yet.
    uint32_t effort;
    volta_span span; // The span of the latest node that has one.
} unfolding;

// terms.c

// The pointer is valid until the next term_add.
static inline const term *term_get(const unfolding *u, term_id id) { return &u->terms.items[id]; }
// Adds a term, or finds its equal. Returns none while the unfolding is waiting.
term_id term_add(unfolding *u, term entry);
term_id term_number(unfolding *u, double value);
term_id term_given(unfolding *u, uint32_t slot, uint32_t filler);
term_id term_maths(unfolding *u, ir_op op, term_id a, term_id b, term_id c);
term_id term_part(unfolding *u, term whole, uint32_t part);
// How many of its args a term reads when it is worked out.
uint32_t term_arity(const term *entry);
// Returns the answer if it is known. Otherwise returns none, and the current question is tried again once it is known.
// This takes the place of recursion.
term_id term_ask(unfolding *u, question asked);
// Counts a unit of work, and abandons a program that takes too many.
void term_spend(unfolding *u);

// slopes.c

// A direction is u->x or u->y, for the screen's axes, or a TERM_MARK.
term_id slope_ask(unfolding *u, term_id of, term_id direction);
term_id slope_answer(unfolding *u, term_id of, term_id direction);

// unfold.c

static inline bool job_is_pass(const job *task) { return task->kind >= JOB_DRAW; }

// Unfolds all that the output depends on, in this tick or through earlier ones.
unfolding *unfold_graph(const ir_graph *graph);

// traits.c: says for each term whether a back end works it out in tick code or on the device, which decides how it is
// rounded.

typedef enum {
    // In tick code, which is exact.
    TRAIT_FIXED,   // It depends on the sizes at most.
    TRAIT_BOUNDED, // It changes from tick to tick, within bounds.
    TRAIT_GROWS,   // Time or a state takes it past any bound.
    // On the device, in single floats.
    TRAIT_PLACED, // A coordinate, scaled and shifted by fixed amounts.
    TRAIT_DEVICE,
    TRAIT_DRIFTS, // A device value plus a growing one. Tick code removes whole periods before a periodic op.
} term_trait;

static inline bool trait_on_device(term_trait trait) { return trait >= TRAIT_PLACED; }
static inline bool trait_is_unbounded(term_trait trait) { return trait == TRAIT_GROWS || trait == TRAIT_DRIFTS; }

// One for each term.
const term_trait *traits_find(const unfolding *u);
