// The op table. The field graph and the plan share the maths ops, and each has its own ops for structure.
// docs/ops.md defines each one.
#ifndef VOLTA_IR_OPS_H
#define VOLTA_IR_OPS_H

#include <stdbool.h>
#include <stdint.h>

// clang-format off
// Pure functions of their operands, applied to each component.
//    id          name         arity  typing rule
#define IR_MATHS_OPS(X)                      \
    X(ADD,        "add",        2, SAME)     \
    X(SUB,        "sub",        2, SAME)     \
    X(MUL,        "mul",        2, SAME)     \
    X(DIV,        "div",        2, SAME)     \
    X(MOD,        "mod",        2, SAME)     \
    X(NEG,        "neg",        1, SAME)     \
    X(ABS,        "abs",        1, SAME)     \
    X(MIN,        "min",        2, SAME)     \
    X(MAX,        "max",        2, SAME)     \
    X(FLOOR,      "floor",      1, SAME)     \
    X(FRACT,      "fract",      1, SAME)     \
    X(MIX,        "mix",        3, SAME)     \
    X(SQRT,       "sqrt",       1, SAME)     \
    X(CBRT,       "cbrt",       1, SAME)     \
    X(EXP,        "exp",        1, SAME)     \
    X(LOG,        "log",        1, SAME)     \
    X(POW,        "pow",        2, SAME)     \
    X(SIN,        "sin",        1, SAME)     \
    X(COS,        "cos",        1, SAME)     \
    X(ATAN2,      "atan2",      2, SAME)     \
    X(HYPOT,      "hypot",      2, SAME)     \
    X(LESS,       "less",       2, COMPARE)  \
    X(LESS_EQUAL, "lessEqual",  2, COMPARE)  \
    X(EQUAL,      "equal",      2, COMPARE)  \
    X(AND,        "and",        2, LOGIC)    \
    X(OR,         "or",         2, LOGIC)    \
    X(NOT,        "not",        1, LOGIC)    \
    X(SELECT,     "select",     3, CHOOSE)   \
    X(NOISE,      "noise",      3, LATTICE)  \
    X(RANDOM,     "random",     3, LATTICE)

// Ops of both forms whose `index` names an entry of one of the form's tables.
#define IR_SHARED_OPS(X)                     \
    X(CONST,      "const",      0, OWN)      \
    X(CLOCK,      "clock",      0, OWN)      \
    X(INPUT,      "input",      0, OWN)      \
    X(STATE,      "state",      1, OWN)      \
    X(ARGUMENT,   "argument",   2, OWN)      \
    X(CALL,       "call",       1, OWN)      \
    X(COLUMN,     "column",     0, OWN)      \
    X(ROW,        "row",        0, OWN)      \
    X(SLICE,      "slice",      0, OWN)      \
    X(LOOKUP,     "lookup",     1, OWN)      \
    X(SAMPLE,     "sample",     2, OWN)      \
    X(LOAD,       "load",       2, OWN)      \
    X(LOOP_INDEX, "loopIndex",  0, OWN)      \
    X(LOOP_VAR,   "loopVar",    0, OWN)      \
    X(LOOP,       "loop",       0, OWN)

// Ops of the field graph alone: fusion leaves none of them.
#define IR_GRAPH_OPS(X)                      \
    X(PACK,       "pack",       4, OWN)      \
    X(PART,       "part",       1, OWN)      \
    X(UV,         "uv",         0, OWN)      \
    X(PITCH,      "pitch",      0, OWN)      \
    X(WARP,       "warp",       2, OWN)      \
    X(DDX,        "ddx",        1, SAME)     \
    X(DDY,        "ddy",        1, SAME)     \
    X(GRAD,       "grad",       1, OWN)      \
    X(STORE,      "store",      4, OWN)      \
    X(HISTORY,    "history",    0, OWN)      \
    X(REDUCE,     "reduce",     1, OWN)      \
    X(SPLAT,      "splat",      4, OWN)      \
    X(MEDIA,      "media",      3, OWN)      \
    X(CANVAS,     "canvas",     0, OWN)      \
    X(TAP,        "tap",        0, OWN)

// Ops of the plan alone.
#define IR_PLAN_OPS(OP)                      \
    OP(X,         "x",          0, OWN)      \
    OP(Y,         "y",          0, OWN)      \
    OP(MARK,      "mark",       1, OWN)      \
    OP(LITERAL,   "literal",    0, OWN)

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

#define IR_AS_ENUM(id, name, arity, rule) IR_##id,
typedef enum { IR_OPS(IR_AS_ENUM) } ir_op;

#define IR_AS_ONE(...) +1 // NOLINT(bugprone-macro-parentheses)
enum {
    IR_MATHS_OP_COUNT = IR_MATHS_OPS(IR_AS_ONE),
    IR_FIRST_GRAPH_OP = IR_MATHS_OP_COUNT IR_SHARED_OPS(IR_AS_ONE),
    IR_FIRST_PLAN_OP = IR_FIRST_GRAPH_OP IR_GRAPH_OPS(IR_AS_ONE),
    IR_OP_COUNT = IR_OPS(IR_AS_ONE),
};

// `case IR_ANY_PLAN_OP:` gives a switch a whole family, so that it needs no default.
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
    IR_RULE_SAME,    // Operands of one type, or Floats, which spread; the result has that type.
    IR_RULE_COMPARE, // Floats to a Bool.
    IR_RULE_LOGIC,   // Bools to a Bool.
    IR_RULE_CHOOSE,  // A Bool, then two of the result's type.
    IR_RULE_LATTICE, // Three Floats to a Float; `index` is the seed.
    IR_RULE_OWN,
} ir_rule;

typedef struct {
    const char *name;
    uint8_t arity;
    ir_rule rule;
} ir_op_info;

const ir_op_info *ir_op_describe(ir_op op);
const char *ir_clock_name(ir_clock clock);
// These may have one operand more than their arity: the slice to read, in place of the one being drawn.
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

// What a read beyond a plane's last texel finds.
typedef enum { IR_EDGE_TRANSPARENT, IR_EDGE_CLAMP, IR_EDGE_REPEAT, IR_EDGE_MIRROR } ir_edge;

typedef enum { IR_REDUCE_MEAN, IR_REDUCE_MAX, IR_REDUCE_MIN } ir_reduction;

// Of one channel; the display is taken as 8-bit.
uint32_t ir_format_bytes(ir_format format);
const char *ir_format_name(ir_format format);
// As a program spells them. Each ends at a NULL.
extern const char *const ir_edge_names[], *const ir_reduction_names[];
static inline const char *ir_edge_name(ir_edge edge) { return ir_edge_names[edge]; }
static inline const char *ir_reduction_name(ir_reduction reduction) { return ir_reduction_names[reduction]; }

#endif
