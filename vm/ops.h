// The span ops, each of which works on a run of pixels in one row. A value is 32 bits, of fixed point or a float. The
// VM does not know which: the compiler tracks that, and each binary point.
#pragma once

#include "tick.h"
#include "vvm.h"

// An instruction is a run of 16-bit words:
//     the op, with a parameter `p` in its high byte
//     the caches that it helps to fill, as bits; it is skipped once all of them are filled
//     its result registers; an op with four writes only those whose bits are set in p
//     its operand registers
//     its immediates
// Unless docs/bytecode.md says otherwise for an op, p is the result's binary point and the immediates are the
// operands'. A Bool is 0 or 1. Ops whose names start with F work on floats, except FLOOR and FRACT.
//
// An op's number in an image is its place in this table, so a new op goes at the end. The columns are: its id; the
// name of its C functions in span/; its name in a listing; its counts of results, operands and immediates; its greatest
// p; the families that a VM needs for it; its vvm_role; its vvm_check; its kind of work in ir/cost.h; its traits.
// clang-format off
#define VVM_OPS(X)                                                                                                    \
    X(SKIP,        skip,        "skip",        0, 1, 1, 0,  CORE,         JUMP,  NONE,    JUMP,         0)            \
    X(GATE,        gate,        "gate",        0, 1, 0, 0,  CORE,         JUMP,  NONE,    JUMP,         0)            \
    X(LOOP,        loop,        "loop",        1, 1, 2, 0,  CORE,         JUMP,  NONE,    JUMP,         0)            \
    X(UNTIL,       until,       "until",       0, 1, 0, 0,  CORE,         JUMP,  NONE,    JUMP,         0)            \
    X(NEXT,        next,        "next",        0, 0, 0, 0,  CORE,         JUMP,  NONE,    JUMP,         0)            \
    X(COLUMN,      column,      "column",      1, 0, 0, 0,  CORE,         PLACE, NONE,    PLAIN,        VVM_WIDE)     \
    X(ROW,         row,         "row",         1, 0, 0, 0,  CORE,         PLACE, NONE,    PLAIN,        0)            \
    X(SLICE,       slice,       "slice",       1, 0, 0, 0,  CORE,         PLACE, NONE,    PLAIN,        0)            \
    X(POSITION,    position,    "position",    1, 4, 1, 30, CORE,         PURE,  POINTS,  PRODUCT,      0)            \
    X(SHIFT_DOWN,  shift_down,  "shiftDown",   1, 1, 0, 31, CORE,         PURE,  NONE,    PLAIN,        0)            \
    X(SHIFT_UP,    shift_up,    "shiftUp",     1, 1, 0, 31, CORE,         PURE,  NONE,    SATURATE,     0)            \
    X(ADD,         add,         "add",         1, 2, 0, 0,  CORE,         PURE,  NONE,    SUM,          VVM_COMMUTES) \
    X(SUB,         sub,         "sub",         1, 2, 0, 0,  CORE,         PURE,  NONE,    SUM,          0)            \
    X(ADD_SAT,     add_sat,     "addSat",      1, 2, 0, 0,  CORE,         PURE,  NONE,    SATURATE,     0)            \
    X(SUB_SAT,     sub_sat,     "subSat",      1, 2, 0, 0,  CORE,         PURE,  NONE,    SATURATE,     0)            \
    X(MUL,         mul,         "mul",         1, 2, 0, 32, CORE,         PURE,  NONE,    PRODUCT,      VVM_COMMUTES) \
    X(MUL_SAT,     mul_sat,     "mulSat",      1, 2, 0, 32, CORE,         PURE,  NONE,    PRODUCT,      0)            \
    X(MUL_ADD,     mul_add,     "mulAdd",      1, 3, 0, 32, CORE,         PURE,  NONE,    PRODUCT,      VVM_COMMUTES) \
    X(HIGH,        high,        "high",        1, 2, 0, 16, CORE,         PURE,  NONE,    HIGH,         VVM_COMMUTES) \
    X(HIGH_ADD,    high_add,    "highAdd",     1, 3, 0, 16, CORE,         PURE,  NONE,    HIGH,         VVM_COMMUTES) \
    X(RAMP,        ramp,        "ramp",        1, 3, 1, 16, CORE,         PURE,  POINTS,  HIGH,         VVM_COMMUTES) \
    X(MIX,         mix,         "mix",         1, 3, 0, 32, CORE,         PURE,  NONE,    PRODUCT,      0)            \
    X(DIV,         div,         "div",         1, 2, 2, 30, CORE,         PURE,  POINTS,  ROOT,         0)            \
    X(MOD,         mod,         "mod",         1, 2, 0, 0,  CORE,         PURE,  NONE,    ROOT,         0)            \
    X(ABS,         abs,         "abs",         1, 1, 0, 0,  CORE,         PURE,  NONE,    PLAIN,        0)            \
    X(MIN,         min,         "min",         1, 2, 0, 0,  CORE,         PURE,  NONE,    PLAIN,        VVM_COMMUTES) \
    X(MAX,         max,         "max",         1, 2, 0, 0,  CORE,         PURE,  NONE,    PLAIN,        VVM_COMMUTES) \
    X(CLAMP,       clamp,       "clamp",       1, 3, 0, 0,  CORE,         PURE,  NONE,    CLAMP,        0)            \
    X(FLOOR,       floor,       "floor",       1, 1, 1, 0,  CORE,         PURE,  POINTS,  PLAIN,        0)            \
    X(FRACT,       fract,       "fract",       1, 1, 0, 30, CORE,         PURE,  NONE,    PLAIN,        0)            \
    X(LESS,        less,        "less",        1, 2, 0, 0,  CORE,         PURE,  NONE,    PLAIN,        0)            \
    X(LESS_EQUAL,  less_equal,  "lessEqual",   1, 2, 0, 0,  CORE,         PURE,  NONE,    PLAIN,        0)            \
    X(EQUAL,       equal,       "equal",       1, 2, 0, 0,  CORE,         PURE,  NONE,    PLAIN,        0)            \
    X(SELECT,      select,      "select",      1, 3, 0, 0,  CORE,         PURE,  NONE,    PLAIN,        0)            \
    X(SMOOTH,      smooth,      "smooth",      1, 1, 1, 0,  CORE,         PURE,  POINTS,  CLAMP,        0)            \
    X(DISC,        disc,        "disc",        1, 4, 2, 32, CORE,         PURE,  POINTS,  CLAMP,        0)            \
    X(SQRT,        sqrt,        "sqrt",        1, 1, 1, 30, CORE,         PURE,  POINTS,  ROOT,         0)            \
    X(CBRT,        cbrt,        "cbrt",        1, 1, 1, 30, CORE,         PURE,  POINTS,  ROOT,         0)            \
    X(HYPOT,       hypot,       "hypot",       1, 2, 1, 30, CORE,         PURE,  POINTS,  ROOT,         0)            \
    X(EXP,         exp,         "exp",         1, 1, 1, 30, CORE,         PURE,  POINTS,  CURVE,        0)            \
    X(LOG,         log,         "log",         1, 1, 1, 24, CORE,         PURE,  POINTS,  CURVE,        0)            \
    X(POW,         pow,         "pow",         1, 2, 2, 30, CORE,         PURE,  POINTS,  POWER,        0)            \
    X(SIN,         sin,         "sin",         1, 1, 1, 28, CORE,         PURE,  POINTS,  WAVE,         0)            \
    X(COS,         cos,         "cos",         1, 1, 1, 28, CORE,         PURE,  POINTS,  WAVE,         0)            \
    X(ATAN2,       atan2,       "atan2",       1, 2, 0, 29, CORE,         PURE,  NONE,    POWER,        0)            \
    X(TILED,       tiled,       "tiled",       1, 3, 5, 0,  CORE,         PURE,  POINTS,  RANDOM,       0)            \
    X(NOISE,       noise,       "noise",       1, 3, 5, 28, NOISE,        NOISE, POINTS,  NOISE,        0)            \
    X(SLOPES,      slopes,      "noiseSlopes", 4, 3, 5, 15, NOISE,        NOISE, POINTS,  SLOPES,       0)            \
    X(LOOKUP,      lookup,      "lookup",      4, 1, 2, 15, CORE,         TABLE, TABLE,   LOOKUP,       0)            \
    X(SAMPLE,      sample,      "sample",      4, 3, 3, 15, PLANES,       READ,  PLANE,   SAMPLE,       0)            \
    X(LOAD,        load,        "load",        4, 3, 3, 15, PLANES,       READ,  PLANE,   LOAD,         0)            \
    X(LOAD_ROW,    load_row,    "loadRow",     4, 3, 3, 15, PLANES,       READ,  PLANE,   LOAD_ROW,     VVM_WIDE)     \
    X(STORE,       store,       "store",       0, 1, 1, 14, PLANES,       WRITE, CHANNEL, STORE,        0)            \
    X(SHOW,        show,        "show",        0, 4, 4, 0,  CORE,         WRITE, COLOUR,  STORE,        0)            \
    X(TO_FLOAT,    to_float,    "toFloat",     1, 1, 0, 30, FLOAT,        PURE,  NONE,    FLOAT,        0)            \
    X(TO_FIXED,    to_fixed,    "toFixed",     1, 1, 0, 30, FLOAT,        PURE,  NONE,    FLOAT,        0)            \
    X(FADD,        fadd,        "fadd",        1, 2, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT,        0)            \
    X(FSUB,        fsub,        "fsub",        1, 2, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT,        0)            \
    X(FMUL,        fmul,        "fmul",        1, 2, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT,        0)            \
    X(FMUL_ADD,    fmul_add,    "fmulAdd",     1, 3, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT,        0)            \
    X(FDIV,        fdiv,        "fdiv",        1, 2, 0, 1,  FLOAT,        PURE,  NONE,    FLOAT_ROOT,   0)            \
    X(FMOD,        fmod,        "fmod",        1, 2, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT_ROOT,   0)            \
    X(FNEG,        fneg,        "fneg",        1, 1, 0, 0,  FLOAT,        PURE,  NONE,    PLAIN,        0)            \
    X(FABS,        fabs,        "fabs",        1, 1, 0, 0,  FLOAT,        PURE,  NONE,    PLAIN,        0)            \
    X(FMIN,        fmin,        "fmin",        1, 2, 0, 0,  FLOAT,        PURE,  NONE,    CLAMP,        0)            \
    X(FMAX,        fmax,        "fmax",        1, 2, 0, 0,  FLOAT,        PURE,  NONE,    CLAMP,        0)            \
    X(FCLAMP,      fclamp,      "fclamp",      1, 3, 0, 0,  FLOAT,        PURE,  NONE,    CLAMP,        0)            \
    X(FFLOOR,      ffloor,      "ffloor",      1, 1, 0, 0,  FLOAT,        PURE,  NONE,    CLAMP,        0)            \
    X(FFRACT,      ffract,      "ffract",      1, 1, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT,        0)            \
    X(FFINITE,     ffinite,     "ffinite",     1, 1, 0, 0,  FLOAT,        PURE,  NONE,    PLAIN,        0)            \
    X(FLESS,       fless,       "fless",       1, 2, 0, 0,  FLOAT,        PURE,  NONE,    CLAMP,        0)            \
    X(FLESS_EQUAL, fless_equal, "flessEqual",  1, 2, 0, 0,  FLOAT,        PURE,  NONE,    CLAMP,        0)            \
    X(FEQUAL,      fequal,      "fequal",      1, 2, 0, 0,  FLOAT,        PURE,  NONE,    CLAMP,        0)            \
    X(FSQRT,       fsqrt,       "fsqrt",       1, 1, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT_ROOT,   0)            \
    X(FCBRT,       fcbrt,       "fcbrt",       1, 1, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT_POWER,  0)            \
    X(FEXP,        fexp,        "fexp",        1, 1, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT_CURVE,  0)            \
    X(FLOG,        flog,        "flog",        1, 1, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT_CURVE,  0)            \
    X(FPOW,        fpow,        "fpow",        1, 2, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT_POWER,  0)            \
    X(FSIN,        fsin,        "fsin",        1, 1, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT_WAVE,   0)            \
    X(FCOS,        fcos,        "fcos",        1, 1, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT_WAVE,   0)            \
    X(FATAN2,      fatan2,      "fatan2",      1, 2, 0, 0,  FLOAT,        PURE,  NONE,    FLOAT_POWER,  0)            \
    X(FTILED,      ftiled,      "ftiled",      1, 3, 2, 0,  FLOAT,        PURE,  NONE,    FLOAT_RANDOM, 0)            \
    X(FNOISE,      fnoise,      "fnoise",      4, 3, 2, 15, FLOAT_NOISE,  NOISE, NONE,    FLOAT_NOISE,  0)            \
    X(FLOOKUP,     flookup,     "flookup",     4, 1, 1, 15, FLOAT,        TABLE, FLOATS,  FLOAT_LOOKUP, 0)            \
    X(FSAMPLE,     fsample,     "fsample",     4, 3, 3, 15, FLOAT_PLANES, READ,  PLANE,   FLOAT_SAMPLE, 0)            \
    X(RANDOM,      random,      "random",      1, 4, 5, 1,  CORE,         PURE,  POINTS,  RANDOM,       0)            \
    X(FRANDOM,     frandom,     "frandom",     1, 4, 2, 0,  FLOAT,        PURE,  NONE,    FLOAT_RANDOM, 0)            \
    X(LOAD_RUN,    load_run,    "loadRun",     4, 1, 3, 15, PLANES,       READ,  PLANE,   LOAD_ROW,     VVM_WIDE)     \
    X(SHORT_SIN,   short_sin,   "shortSin",    1, 1, 2, 0,  SPEED,        PURE,  POINTS,  SHORT_WAVE,   0)            \
    X(SHORT_DIV,   short_div,   "shortDiv",    1, 2, 2, 30, SPEED,        PURE,  POINTS,  SHORT_ROOT,   0)            \
    X(SHORT_HYPOT, short_hypot, "shortHypot",  1, 2, 1, 30, SPEED,        PURE,  POINTS,  SHORT_ROOT,   VVM_COMMUTES) \
    X(SOLID_NOISE, solid_noise, "solidNoise",  1, 3, 5, 28, NOISE,        NOISE, POINTS,  SOLID_NOISE,  0)            \
    X(TABLE_SIN,   table_sin,   "tableSin",    1, 1, 1, 0,  SPEED,        PURE,  NONE,    TABLE_WAVE,   0)
// clang-format on

// The ops that have a quick form in span/quick.h or span/quick_texels.h.
// clang-format off
#define VVM_QUICK_OPS(X)                                                                                               \
    X(COLUMN, column) X(ROW, row) X(SHIFT_DOWN, shift_down) X(SHIFT_UP, shift_up) X(ADD, add) X(SUB, sub)              \
    X(ADD_SAT, add_sat) X(MUL, mul) X(MUL_ADD, mul_add) X(HIGH, high) X(HIGH_ADD, high_add) X(RAMP, ramp) X(ABS, abs)  \
    X(MIN, min) X(MAX, max) X(CLAMP, clamp) X(FLOOR, floor) X(FRACT, fract) X(LESS, less) X(LESS_EQUAL, less_equal)    \
    X(EQUAL, equal) X(SELECT, select) X(LOOKUP, lookup) X(LOAD_ROW, load_row) X(STORE, store) X(SHOW, show)            \
    X(SHORT_SIN, short_sin) X(TABLE_SIN, table_sin) X(SHORT_DIV, short_div) X(SHORT_HYPOT, short_hypot)    \
    X(LOAD, load)
// clang-format on

#define VVM_AS_OP(id, ...) VVM_##id,
typedef enum { VVM_OPS(VVM_AS_OP) } vvm_op;
#define VVM_AS_ONE(...) +1 // NOLINT(bugprone-macro-parentheses)
enum { VVM_OP_COUNT = VVM_OPS(VVM_AS_ONE), VVM_TICK_OP_COUNT = VVM_TICK_OPS(VVM_AS_ONE) };

typedef enum {
    VVM_ROLE_PURE,  // A function of its operands alone, which span/ defines as pure_NAME.
    VVM_ROLE_JUMP,  // Chooses the next instruction.
    VVM_ROLE_PLACE, // Gives the pixel's column, row or slice.
    VVM_ROLE_NOISE, // Keeps the current lattice cell from one pixel to the next.
    VVM_ROLE_TABLE, // Reads the table that an immediate names.
    VVM_ROLE_READ,  // Reads the plane that an immediate names.
    VVM_ROLE_WRITE, // Writes pixels to the pass's plane or to the layer. In tick code, it sets a state or calls the
                    // host.
} vvm_role;

// What the verifier requires of a span op's immediates.
typedef enum {
    VVM_CHECK_NONE,
    VVM_CHECK_POINTS,  // The first three are binary points. Any more are a salt.
    VVM_CHECK_PLANE,   // A plane, an age and an edge.
    VVM_CHECK_TABLE,   // A binary point and a table.
    VVM_CHECK_FLOATS,  // A table of 32-bit entries.
    VVM_CHECK_CHANNEL, // A channel of the pass's plane.
    VVM_CHECK_COLOUR,  // Binary points, each less 16.
} vvm_check;

typedef enum {
    VVM_COMMUTES = 1, // Its first two operands may be swapped, and it is quickest with a wide one first.
    VVM_WIDE = 2,     // Its result differs along the span even if no operand does.
} vvm_trait;

// With a constant trait this folds to a few comparisons, so the column takes no flash.
static inline __attribute__((always_inline)) bool vvm_op_is(vvm_op op, vvm_trait trait) {
#define VVM_AS_TEST(id, function, name, results, operands, immediates, most_p, families, role, check, work, traits) \
    || ((traits)&trait && op == VVM_##id)
    return false VVM_OPS(VVM_AS_TEST);
}

enum {
    VVM_FAMILY_FLOAT_NOISE = VVM_FAMILY_FLOAT | VVM_FAMILY_NOISE,
    VVM_FAMILY_FLOAT_PLANES = VVM_FAMILY_FLOAT | VVM_FAMILY_PLANES,
};

// Whether this build has a family of ops. Code for a missing family is never called, so the C compiler leaves it out.
#define VVM_HAS(family) (!(VVM_FAMILY_##family & ~(VVM_FAMILIES)))

enum { VVM_HEAD_WORDS = 2, VVM_COLUMN_CACHES = 1, VVM_SLOPES_POINT = 27, VVM_SMOOTH_POINT = 28, VVM_MOST_POINT = 30 };

// SHORT_SIN takes an angle with at least so many fraction bits. It and TABLE_SIN give a result with exactly so many.
enum { VVM_SHORT_SIN_LEAST_POINT = 15, VVM_SHORT_SIN_POINT = 30 };

#define VVM_TURNS_IN_RADIAN 0x28BE60DB9391054AU // 1 / tau, as a Q64.

// The p of a SLOPES that asks only for the slopes along x and y, which is much cheaper.
enum { VVM_FLAT_SLOPES = 6 };

// The columns of an op that the VM needs at run time, in span code or in tick code.
typedef struct {
    uint8_t results, operands, immediates, most_p;
    uint8_t words;     // Its whole length.
    uint8_t check : 3; // A vvm_check, or in tick code a vvm_tick_check.
    uint8_t role : 3;
    uint8_t families;
} vvm_shape;

extern const vvm_shape vvm_shapes[], vvm_tick_shapes[];

// NULL for an op that does not exist.
const vvm_shape *vvm_shape_of(unsigned op);
const vvm_shape *vvm_tick_shape_of(unsigned op);
