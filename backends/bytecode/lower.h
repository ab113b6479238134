// What the stages from a plan's passes to span code share.
#ifndef VOLTA_BACKENDS_BYTECODE_LOWER_H
#define VOLTA_BACKENDS_BYTECODE_LOWER_H

#include "backends/bytecode/bytecode.h"
#include "backends/bytecode/code.h"
#include "ir/range.h"
#include "vm/image.h"

enum { SAMPLE_POINT = 16, CAPSULE_POINT = 16 };

typedef enum { FLOAT_NEEDLESS, FLOAT_UNBOUNDED, FLOAT_LARGE, FLOAT_MAGNIFIED } float_cause;
typedef struct {
    float_cause cause;
    plan_ref culprit; // What magnifies its rounding.
} float_need;

// Where each value's binary point could go, and which values are floats instead.
typedef struct {
    const ir_plan *plan;
    range_envelope envelope;
    double canvas_extent; // The most that a canvas has. The envelope's is that of any plane.
    plan_range *ranges;
    uint8_t *finest;    // The most fraction bits that are worth having.
    uint8_t *wished;    // The most that anything uses.
    bool *for_sampling; // It is a term of a sample's position.
    bool *tight;        // Its range is about what it really covers, and not an overestimate.
    float_need *needs;  // It, and whatever reads it, must be a float.
    bool *meet_badly;   // Its operands are fine apart, but share no binary point that would do.
    bool *floats;       // Its op works in floats.
    bool *fine;         // It is fixed point, but noise or a palette as they usually come would be too coarse.
    bool *float_planes, *float_tables;
} point_map;

// points.c
point_map points_choose(const ir_plan *plan, range_envelope envelope);
// Fills in `wished` and `for_sampling`, once it is known which values are floats.
void points_wish(point_map *points);
// The most fraction bits, up to `most`, with which a range fits 32 bits; it may be negative.
int points_fitting(plan_range range, int most);
// As points_fitting for a value, but never so few that a range which is merely loose spoils it: it saturates instead.
int points_room(const point_map *points, plan_ref ref, int most);
int points_of_channel(const point_map *points, uint32_t plane, uint32_t channel);

// How a maths op behaves in fixed point.
typedef struct {
    const char *magnifier; // What a diagnostic calls the op when it magnifies a rounding error; or NULL.
    unsigned aligned;      // Bit i is set if operand i must be shifted to a binary point that they all share.
    bool must_hold;        // A constant operand must fit that point. For other ops it may saturate.
    bool splits;           // It parts a number into whole steps and a remainder.
    bool approximate;      // It is a polynomial, whose own error is larger than its result's rounding.
    bool carries;          // An error in either of its first two operands builds up if the result is fed back.
} fixed_rules;
fixed_rules points_rules(ir_op op);

// precision.c: both fill in what the map says of floats. The second is for a canvas with at most so many pixels.
void precision_all_floats(point_map *points);
void precision_choose(point_map *points, uint32_t most_pixels);

// reasons.c
bytecode_reasons reasons_list(const point_map *points);

// A value in a register. Wherever a point is asked for or given, VVM_FLOAT means a float.
typedef struct {
    uint32_t reg;
    int point;
} fixed;

typedef struct {
    vvm_table record;
    uint8_t points[4];
    uint8_t thinning; // It keeps one in 2 to this power of the plan's entries.
} lowered_table;

typedef struct {
    const ir_plan *plan;
    arena *memory;
    bool only_counted; // The image will draw nothing: it stands in for a GPU's shaders in the profiler.
    point_map points;
    code_registers registers;
    // The uniforms.
    plan_refs exports;
    VEC(uint8_t) export_points;
    VEC(int32_t) literals;
    map uniforms;
    // The tables, by the plan's index. All are lowered before the first pass.
    lowered_table *tables;
    VEC(uint8_t) data;
    // The pass in hand.
    code_list code;
    fixed *held;       // By value.
    uint32_t *indices; // The register of each loop's index.
    struct {
        uint32_t reg, scope;
    } * squares; // By value: the sum that a float length is the root of.
    map conversions;
    code_instruction context; // Its `varies`, `unit` and `guard` go to whatever is emitted.
    uint32_t depth;           // Of loops.
    uint32_t scope;           // Changes wherever a register that has been written might not have been.
} lowering;

// uniforms.c
uint32_t uniform_literal(lowering *l, int32_t bits);
uint32_t uniform_of(lowering *l, plan_ref ref, int point);
// The mantissa's register; the next one holds its point.
uint32_t uniform_floating(lowering *l, plan_ref ref);
const lowered_table *uniform_table(lowering *l, uint32_t index);
// Adds some channels of a still, as bits, to the data. Returns the byte at which they start.
uint32_t uniform_still(lowering *l, const ir_media *still, unsigned channels);

// watches.c: fills in all but the track, unless the input does not follow notes.
bool watch_of_input(const ir_graph *graph, const ir_input *input, vvm_watch *out);

// emit.c
// Emits an instruction with one result, in a new register, which it returns.
uint32_t emit_op(lowering *l, code_instruction instruction);
void emit_instruction(lowering *l, code_instruction instruction);
uint32_t emit_register(lowering *l);
// A value with its point moved to `point`; in fixed point, wherever its point is or is best; and as it is held, or if
// it is a uniform, with `point`.
uint32_t emit_at(lowering *l, plan_ref ref, int point);
fixed emit_any(lowering *l, plan_ref ref);
fixed emit_held(lowering *l, plan_ref ref, int point);
uint32_t emit_shift(lowering *l, fixed from, int point);
// The negation varies with what `like` does, so that it is hoisted as far.
uint32_t emit_negated(lowering *l, uint32_t reg, plan_ref like);

// lower_maths.c
fixed lower_maths(lowering *l, plan_ref ref);
code_instruction lower_lattice(lowering *l, const plan_value *value, vvm_op op);

// lower_floats.c. `index` is the register of the position's column or row.
uint32_t lower_float_maths(lowering *l, plan_ref ref);
fixed lower_float_position(lowering *l, const plan_value *value, uint32_t index);
code_instruction lower_float_op(lowering *l, const plan_value *value, vvm_op op);

// lower_edges.c: a product as one instruction if it is a smoothstep, and otherwise no register.
fixed lower_edge(lowering *l, const plan_value *product);

// lower_waves.c: a sine or cosine from those of its angle's two terms, if they can be kept; otherwise no register.
fixed lower_angle_sum(lowering *l, plan_ref wave);
// Whether they can. The term that is the same along a row comes second.
bool lower_parts_angle(const lowering *l, const plan_value *wave, plan_ref terms[2]);
// One term's sine or cosine. A uniform is taken with `point`.
uint32_t lower_shared_wave(lowering *l, plan_ref angle, vvm_op op, int point);

// lower.c: leaves the pass's instructions in l->code.
void lower_pass(lowering *l, const plan_pass *pass);

// peephole.c: merges neighbours into one instruction, and drops those whose results nothing uses.
void peephole_run(lowering *l);

// caches.c: chooses the values that are kept for each column and each position, and counts them.
void caches_choose(lowering *l, uint16_t *columns, uint16_t *positions);

#endif
