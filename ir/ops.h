// The op table. The field graph and the plan share the maths ops, and each has its own ops for structure.
// docs/ops.md defines each op. The rows of a table may be in any order. The columns are those of ir_op_info.
#pragma once

#include "ir/cost.h"

#include <stdbool.h>
#include <stdint.h>

// clang-format off
// Pure functions of their operands, applied to each component.
//    id          name         arity, rule, work,         traits,                                    symbol, period
#define IR_MATHS_OPS(X)                                                                                                      \
    X(ADD,        "add",       2, SAME,    FLOAT,        IR_COMMUTES | IR_TAKES_LARGE,              "+",  0)                 \
    X(SUB,        "sub",       2, SAME,    FLOAT,        IR_TAKES_LARGE,                            "-",  0)                 \
    X(MUL,        "mul",       2, SAME,    FLOAT,        IR_COMMUTES | IR_TAKES_LARGE,              "*",  0)                 \
    X(DIV,        "div",       2, SAME,    FLOAT_ROOT,   IR_TAKES_LARGE,                            "/",  0)                 \
    X(MOD,        "mod",       2, SAME,    FLOAT_ROOT,   IR_BOUNDED,                                "%",  0)                 \
    X(NEG,        "neg",       1, SAME,    PLAIN,        IR_TAKES_LARGE | IR_EXACT,                 NULL, 0)                 \
    X(ABS,        "abs",       1, SAME,    PLAIN,        IR_TAKES_LARGE | IR_EXACT,                 NULL, 0)                 \
    X(MIN,        "min",       2, SAME,    CLAMP,        IR_TAKES_LARGE | IR_EXACT,                 NULL, 0)                 \
    X(MAX,        "max",       2, SAME,    CLAMP,        IR_TAKES_LARGE | IR_EXACT,                 NULL, 0)                 \
    X(FLOOR,      "floor",     1, SAME,    CLAMP,        IR_MONOTONE | IR_EXACT | IR_STEPPED,       NULL, 0)                 \
    X(FRACT,      "fract",     1, SAME,    FLOAT,        IR_BOUNDED,                                NULL, 1)                 \
    X(MIX,        "mix",       3, SAME,    FLOAT,        0,                                         NULL, 0)                 \
    X(SQRT,       "sqrt",      1, SAME,    FLOAT_ROOT,   IR_MONOTONE,                               NULL, 0)                 \
    X(CBRT,       "cbrt",      1, SAME,    FLOAT_POWER,  IR_MONOTONE,                               NULL, 0)                 \
    X(EXP,        "exp",       1, SAME,    FLOAT_CURVE,  IR_MONOTONE,                               NULL, 0)                 \
    X(LOG,        "log",       1, SAME,    FLOAT_CURVE,  IR_MONOTONE,                               NULL, 0)                 \
    X(POW,        "pow",       2, SAME,    FLOAT_POWER,  0,                                         NULL, 0)                 \
    X(SIN,        "sin",       1, SAME,    FLOAT_WAVE,   IR_BOUNDED,                                NULL, IR_TAU)            \
    X(COS,        "cos",       1, SAME,    FLOAT_WAVE,   IR_BOUNDED,                                NULL, IR_TAU)            \
    X(ATAN2,      "atan2",     2, SAME,    FLOAT_POWER,  IR_BOUNDED,                                NULL, 0)                 \
    X(HYPOT,      "hypot",     2, SAME,    FLOAT_ROOT,   IR_COMMUTES,                               NULL, 0)                 \
    X(LESS,       "less",      2, COMPARE, CLAMP,        IR_BOUNDED | IR_TAKES_LARGE,               "<",  0)                 \
    X(LESS_EQUAL, "lessEqual", 2, COMPARE, CLAMP,        IR_BOUNDED | IR_TAKES_LARGE,               "<=", 0)                 \
    X(EQUAL,      "equal",     2, COMPARE, CLAMP,        IR_COMMUTES | IR_BOUNDED | IR_TAKES_LARGE, "==", 0)                 \
    X(AND,        "and",       2, LOGIC,   PLAIN,        IR_COMMUTES | IR_BOUNDED,                  "&&", 0)                 \
    X(OR,         "or",        2, LOGIC,   PLAIN,        IR_COMMUTES | IR_BOUNDED,                  "||", 0)                 \
    X(NOT,        "not",       1, LOGIC,   PLAIN,        IR_BOUNDED,                                NULL, 0)                 \
    X(SELECT,     "select",    3, CHOOSE,  PLAIN,        IR_TAKES_LARGE,                            NULL, 0)                 \
    X(NOISE,      "noise",     3, LATTICE, FLOAT_NOISE,  IR_BOUNDED | IR_HAS_PARTS,                 NULL, IR_LATTICE_PERIOD) \
    X(RANDOM,     "random",    3, LATTICE, FLOAT_RANDOM, IR_BOUNDED | IR_STEPPED,                   NULL, IR_RANDOM_PERIOD)

// The other ops that both the graph and the plan have. For most, `index` names an entry of a table, such as the inputs.
#define IR_SHARED_OPS(X)                                                        \
    X(CONST,      "const",     0, OWN, PLAIN,        0)                         \
    X(CLOCK,      "clock",     0, OWN, PLAIN,        0)                         \
    X(INPUT,      "input",     0, OWN, PLAIN,        0)                         \
    X(STATE,      "state",     1, OWN, PLAIN,        0)                         \
    X(ARGUMENT,   "argument",  2, OWN, PLAIN,        0)                         \
    X(CALL,       "call",      1, OWN, PLAIN,        0)                         \
    X(COLUMN,     "column",    0, OWN, PLAIN,        0)                         \
    X(ROW,        "row",       0, OWN, PLAIN,        0)                         \
    X(SLICE,      "slice",     0, OWN, PLAIN,        IR_STEPPED)                \
    X(LOOKUP,     "lookup",    1, OWN, FLOAT_LOOKUP, IR_HAS_PARTS)              \
    X(SAMPLE,     "sample",    2, OWN, FLOAT_SAMPLE, IR_HAS_PARTS)              \
    X(LOAD,       "load",      2, OWN, LOAD,         IR_STEPPED | IR_HAS_PARTS) \
    X(LOOP_INDEX, "loopIndex", 0, OWN, PLAIN,        IR_STEPPED)                \
    X(LOOP_VAR,   "loopVar",   0, OWN, PLAIN,        0)                         \
    X(LOOP,       "loop",      0, OWN, JUMP,         0)

// Ops that only the field graph has. Fusion removes them all.
#define IR_GRAPH_OPS(X)                      \
    X(PACK,    "pack",    4, OWN,  PLAIN, 0) \
    X(PART,    "part",    1, OWN,  PLAIN, 0) \
    X(UV,      "uv",      0, OWN,  PLAIN, 0) \
    X(Z,       "z",       1, OWN,  PLAIN, 0) \
    X(PITCH,   "pitch",   0, OWN,  PLAIN, 0) \
    X(WARP,    "warp",    2, OWN,  PLAIN, 0) \
    X(DDX,     "ddx",     1, SAME, PLAIN, 0) \
    X(DDY,     "ddy",     1, SAME, PLAIN, 0) \
    X(GRAD,    "grad",    1, OWN,  PLAIN, 0) \
    X(STORE,   "store",   4, OWN,  PLAIN, 0) \
    X(HISTORY, "history", 0, OWN,  PLAIN, 0) \
    X(REDUCE,  "reduce",  1, OWN,  PLAIN, 0) \
    X(SPLAT,   "splat",   4, OWN,  PLAIN, 0) \
    X(SCATTER, "scatter", 4, OWN,  PLAIN, 0) \
    X(MEDIA,   "media",   3, OWN,  PLAIN, 0) \
    X(CANVAS,  "canvas",  0, OWN,  PLAIN, 0) \
    X(UNIT,    "unit",    4, OWN,  PLAIN, 0) \
    X(TAP,     "tap",     0, OWN,  PLAIN, 0)

// Ops that only the plan has.
#define IR_PLAN_OPS(OP)                      \
    OP(X,       "x",       0, OWN, PLAIN, 0) \
    OP(Y,       "y",       0, OWN, PLAIN, 0) \
    OP(MARK,    "mark",    1, OWN, PLAIN, 0) \
    OP(LITERAL, "literal", 0, OWN, PLAIN, 0)

#define IR_OPS(X) IR_MATHS_OPS(X) IR_SHARED_OPS(X) IR_GRAPH_OPS(X) IR_PLAN_OPS(X)

// What the host tells a program about its time and its canvas. The `index` of an IR_CLOCK is one of these.
//    id         name
#define IR_CLOCKS(X)          \
    X(TICK,     "tick")       \
    X(TIME,     "time")       \
    X(DT,       "dt")         \
    X(WIDTH,    "width")      \
    X(HEIGHT,   "height")     \
    X(DEPTH,    "depth")      \
    X(EXTENT_X, "extentX")    \
    X(EXTENT_Y, "extentY")    \
    X(PIXEL,    "pixel")
// clang-format on

#define IR_AS_ENUM(id, ...) IR_##id,
typedef enum { IR_OPS(IR_AS_ENUM) } ir_op;

#define IR_AS_ONE(...) +1 // NOLINT(bugprone-macro-parentheses)
enum {
    IR_MATHS_OP_COUNT = IR_MATHS_OPS(IR_AS_ONE),
    IR_FIRST_GRAPH_OP = IR_MATHS_OP_COUNT IR_SHARED_OPS(IR_AS_ONE),
    IR_FIRST_PLAN_OP = IR_FIRST_GRAPH_OP IR_GRAPH_OPS(IR_AS_ONE),
    IR_OP_COUNT = IR_OPS(IR_AS_ONE),
};

// `case IR_ANY_PLAN_OP:` covers every row of that table, so that a switch needs no default.
// clang-format off
#define IR_ANY_MATHS_OP  0 ... IR_MATHS_OP_COUNT - 1
#define IR_ANY_SHARED_OP IR_MATHS_OP_COUNT ... IR_FIRST_GRAPH_OP - 1
#define IR_ANY_GRAPH_OP  IR_FIRST_GRAPH_OP ... IR_FIRST_PLAN_OP - 1
#define IR_ANY_PLAN_OP   IR_FIRST_PLAN_OP ... IR_OP_COUNT - 1
// clang-format on

#define IR_AS_CLOCK(id, name) IR_CLOCK_##id,
typedef enum { IR_CLOCKS(IR_AS_CLOCK) } ir_clock;
enum { IR_CLOCK_COUNT = IR_CLOCKS(IR_AS_ONE) };

typedef enum {
    IR_RULE_SAME,    // The operands and result have one type. A Float operand applies to every component.
    IR_RULE_COMPARE, // Floats to a Bool.
    IR_RULE_LOGIC,   // Bools to a Bool.
    IR_RULE_CHOOSE,  // A Bool, then two of the result's type.
    IR_RULE_LATTICE, // Three Floats to a Float; `index` is the seed.
    IR_RULE_OWN,
} ir_rule;

// Facts about an op that passes rely on. tests/ir/maths.c checks those that numbers can show.
typedef enum {
    IR_COMMUTES = 1,    // Swapping its operands changes neither its value nor, as it would for min and max, its slope.
    IR_MONOTONE = 2,    // It has one operand, and never falls as that operand rises.
    IR_BOUNDED = 4,     // Its result stays within bounds however large its first operand grows.
    IR_TAKES_LARGE = 8, // It does not need the low bits of a large operand, as a sine or a fraction does.
    IR_EXACT = 16,      // It never rounds: given floats, its result is a float.
    IR_STEPPED = 32,    // Its slope is 0 wherever it has one.
    IR_HAS_PARTS = 64,  // One evaluation gives up to four values, which differ in their `part`.
} ir_trait;

typedef struct {
    const char *name;
    uint8_t arity;
    ir_rule rule;
    work_kind work;     // The kind of work that it counts as in the cost model.
    unsigned traits;    // A set of ir_trait.
    const char *symbol; // The infix operator that writes it, or NULL.
    double period;      // Adding this to any operand leaves the result as it was. 0 if the op is not periodic.
} ir_op_info;

const ir_op_info *ir_op_describe(ir_op op);
static inline bool ir_op_is(ir_op op, ir_trait trait) { return ir_op_describe(op)->traits & trait; }
const char *ir_clock_name(ir_clock clock);
// These two may have one operand more than their arity: the slice to read, in place of the one being drawn.
static inline bool ir_op_reads_plane(ir_op op) { return op == IR_SAMPLE || op == IR_LOAD; }
static inline bool ir_op_names_loop(ir_op op) { return op == IR_LOOP_INDEX || op == IR_LOOP_VAR || op == IR_LOOP; }
static inline bool ir_op_is_maths(ir_op op) { return (int)op < IR_MATHS_OP_COUNT; }

// How a plane holds a value.
typedef enum {
    IR_FORMAT_FLOAT,    // 32 bits, unclipped; what is not finite is stored as 0.
    IR_FORMAT_WIDE,     // min(floor(65536 v), 65535); code k loads as k / 65536, except that 65535 loads as 1.
    IR_FORMAT_PORTABLE, // floor(255 v + 1/2) within 0 to 255; code k loads as k / 255.
    IR_FORMAT_DISPLAY,  // The output: clipped, and encoded as the host asks.
} ir_format;

// What a read beyond a plane's last texel finds. IR_EDGE_RUN_ON is only for a load from row 0: x runs on through the
// rows that follow, and the plane is transparent before its first texel and after its last. No program names it.
typedef enum { IR_EDGE_TRANSPARENT, IR_EDGE_CLAMP, IR_EDGE_REPEAT, IR_EDGE_MIRROR, IR_EDGE_RUN_ON } ir_edge;

typedef enum { IR_REDUCE_MEAN, IR_REDUCE_MAX, IR_REDUCE_MIN } ir_reduction;

// What a scatter does with the values that reach one texel: it sums them, or keeps the last.
typedef enum { IR_SCATTER_ADD, IR_SCATTER_REPLACE } ir_scattering;

// The bytes of one channel of a texel. The display counts as 8-bit.
uint32_t ir_format_bytes(ir_format format);
const char *ir_format_name(ir_format format);
// The names that a program uses. Each list ends with NULL.
extern const char *const ir_edge_names[], *const ir_reduction_names[], *const ir_scattering_names[];
static inline const char *ir_edge_name(ir_edge edge) { return edge == IR_EDGE_RUN_ON ? "run-on" : ir_edge_names[edge]; }
static inline const char *ir_reduction_name(ir_reduction reduction) { return ir_reduction_names[reduction]; }
