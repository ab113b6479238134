// The span ops. A value is 32 bits, of fixed point or of a float; the compiler tracks which, and each binary point.
#ifndef VOLTA_VM_OPS_H
#define VOLTA_VM_OPS_H

#include "vvm.h"

// An instruction is 16-bit words: the op with a parameter `p` in its high byte; `caches`; result registers; operand
// registers; immediates. It is skipped when it has cache bits and all those caches are filled. Where there are four
// results, p has a bit for each that is wanted. An immediate `in` is an operand's point. A Bool is 0 or 1.
// The ops whose names start with F work on floats, but for FLOOR and FRACT. An op's cost is roughly in additions on a
// vector processor. Its number is its place, so a new op goes at the end.
// clang-format off
//    id           name           results, operands, immediates, greatest p, families, role, cost
#define VVM_OPS(X)                                                                                                                        \
    X(SKIP,        "skip",        0, 1, 1, 0,  CORE,         JUMP,  1)  /* words to pass over if the operand is 0 */                      \
    X(GATE,        "gate",        0, 1, 0, 0,  CORE,         JUMP,  1)  /* a NEXT, if the whole span is 0 */                              \
    X(LOOP,        "loop",        1, 1, 2, 0,  CORE,         JUMP,  1)  /* the index; the count; limit, words to the end of its NEXT */   \
    X(UNTIL,       "until",       0, 1, 0, 0,  CORE,         JUMP,  1)  /* leaves the loop when the whole span is true */                 \
    X(NEXT,        "next",        0, 0, 0, 0,  CORE,         JUMP,  1)                                                                    \
    X(COLUMN,      "column",      1, 0, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(ROW,         "row",         1, 0, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(SLICE,       "slice",       1, 0, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(POSITION,    "position",    1, 4, 1, 30, CORE,         VALUE, 1)  /* index, count, the pitch's mantissa and point; upward */        \
    X(SHIFT_DOWN,  "shiftDown",   1, 1, 0, 31, CORE,         VALUE, 1)  /* rounds; with p = 0 it is a move */                             \
    X(SHIFT_UP,    "shiftUp",     1, 1, 0, 31, CORE,         VALUE, 1)  /* saturates */                                                   \
    X(ADD,         "add",         1, 2, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(SUB,         "sub",         1, 2, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(ADD_SAT,     "addSat",      1, 2, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(SUB_SAT,     "subSat",      1, 2, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(MUL,         "mul",         1, 2, 0, 32, CORE,         VALUE, 2)  /* shifted down by p, and rounded */                              \
    X(MUL_SAT,     "mulSat",      1, 2, 0, 32, CORE,         VALUE, 2)                                                                    \
    X(MUL_ADD,     "mulAdd",      1, 3, 0, 32, CORE,         VALUE, 2)                                                                    \
    X(HIGH,        "high",        1, 2, 0, 4,  CORE,         VALUE, 2)  /* a product's high half, shifted up by p: cheaper than MUL */    \
    X(HIGH_ADD,    "highAdd",     1, 3, 0, 4,  CORE,         VALUE, 2)                                                                    \
    X(RAMP,        "ramp",        1, 3, 1, 4,  CORE,         VALUE, 2)  /* HIGH_ADD held within 0 and 1; the result's point */            \
    X(MIX,         "mix",         1, 3, 0, 32, CORE,         VALUE, 2)  /* p is the third's point */                                      \
    X(DIV,         "div",         1, 2, 2, 30, CORE,         VALUE, 12) /* from here on p is the result's point; in, in */                \
    X(MOD,         "mod",         1, 2, 0, 0,  CORE,         VALUE, 12)                                                                   \
    X(ABS,         "abs",         1, 1, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(MIN,         "min",         1, 2, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(MAX,         "max",         1, 2, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(CLAMP,       "clamp",       1, 3, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(FLOOR,       "floor",       1, 1, 1, 0,  CORE,         VALUE, 1)  /* in */                                                          \
    X(FRACT,       "fract",       1, 1, 0, 30, CORE,         VALUE, 1)                                                                    \
    X(LESS,        "less",        1, 2, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(LESS_EQUAL,  "lessEqual",   1, 2, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(EQUAL,       "equal",       1, 2, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(SELECT,      "select",      1, 3, 0, 0,  CORE,         VALUE, 1)                                                                    \
    X(SMOOTH,      "smooth",      1, 1, 1, 0,  CORE,         VALUE, 1)  /* the smoothstep from 0 to 1, with point 28; in */               \
    X(DISC,        "disc",        1, 4, 2, 32, CORE,         VALUE, 1)  /* SMOOTH of (HYPOT + c) d + 1/2, p as in MUL; in, in */          \
    X(SQRT,        "sqrt",        1, 1, 1, 30, CORE,         VALUE, 12) /* in */                                                          \
    X(CBRT,        "cbrt",        1, 1, 1, 30, CORE,         VALUE, 12) /* in */                                                          \
    X(HYPOT,       "hypot",       1, 2, 1, 30, CORE,         VALUE, 12) /* in */                                                          \
    X(EXP,         "exp",         1, 1, 1, 30, CORE,         VALUE, 12) /* in */                                                          \
    X(LOG,         "log",         1, 1, 1, 24, CORE,         VALUE, 12) /* in */                                                          \
    X(POW,         "pow",         1, 2, 2, 30, CORE,         VALUE, 25) /* in, in */                                                      \
    X(SIN,         "sin",         1, 1, 1, 28, CORE,         VALUE, 12) /* in */                                                          \
    X(COS,         "cos",         1, 1, 1, 28, CORE,         VALUE, 12) /* in */                                                          \
    X(ATAN2,       "atan2",       1, 2, 0, 29, CORE,         VALUE, 25)                                                                   \
    X(RANDOM,      "random",      1, 3, 5, 0,  CORE,         VALUE, 6)  /* in, in, in, the salt's halves; the result has point 16 */      \
    X(NOISE,       "noise",       1, 3, 5, 28, NOISE,        VALUE, 40)                                                                   \
    X(SLOPES,      "noiseSlopes", 4, 3, 5, 15, NOISE,        VALUE, 100)/* noise and its three slopes, with point 27 */                   \
    X(LOOKUP,      "lookup",      4, 1, 2, 15, CORE,         VALUE, 12) /* in, table */                                                   \
    X(SAMPLE,      "sample",      4, 3, 3, 15, PLANES,       READ,  12) /* x and y with point 16, a whole slice; plane, age, edge */      \
    X(LOAD,        "load",        4, 3, 3, 15, PLANES,       READ,  12) /* whole x and y */                                               \
    X(LOAD_ROW,    "loadRow",     4, 3, 3, 15, PLANES,       READ,  12) /* a narrow offset from the column, narrow y and slice */         \
    X(STORE,       "store",       0, 1, 1, 14, PLANES,       WRITE, 12) /* channel; p is the operand's point less 16, for codes */        \
    X(SHOW,        "show",        0, 4, 4, 0,  CORE,         WRITE, 12) /* red, green, blue and alpha to the layer; each point less 16 */ \
    X(TO_FLOAT,    "toFloat",     1, 1, 0, 30, FLOAT,        VALUE, 1)  /* p is the operand's point */                                    \
    X(TO_FIXED,    "toFixed",     1, 1, 0, 30, FLOAT,        VALUE, 2)  /* p is the result's; rounds down, and saturates */               \
    X(FADD,        "fadd",        1, 2, 0, 0,  FLOAT,        VALUE, 1)                                                                    \
    X(FSUB,        "fsub",        1, 2, 0, 0,  FLOAT,        VALUE, 1)                                                                    \
    X(FMUL,        "fmul",        1, 2, 0, 0,  FLOAT,        VALUE, 1)                                                                    \
    X(FMUL_ADD,    "fmulAdd",     1, 3, 0, 0,  FLOAT,        VALUE, 1)  /* rounds twice */                                                \
    X(FDIV,        "fdiv",        1, 2, 0, 1,  FLOAT,        VALUE, 4)  /* with p = 1 the divisor is never 0 */                           \
    X(FMOD,        "fmod",        1, 2, 0, 0,  FLOAT,        VALUE, 6)                                                                    \
    X(FNEG,        "fneg",        1, 1, 0, 0,  FLOAT,        VALUE, 1)                                                                    \
    X(FABS,        "fabs",        1, 1, 0, 0,  FLOAT,        VALUE, 1)                                                                    \
    X(FMIN,        "fmin",        1, 2, 0, 0,  FLOAT,        VALUE, 1)                                                                    \
    X(FMAX,        "fmax",        1, 2, 0, 0,  FLOAT,        VALUE, 1)                                                                    \
    X(FCLAMP,      "fclamp",      1, 3, 0, 0,  FLOAT,        VALUE, 1)                                                                    \
    X(FFLOOR,      "ffloor",      1, 1, 0, 0,  FLOAT,        VALUE, 1)                                                                    \
    X(FFRACT,      "ffract",      1, 1, 0, 0,  FLOAT,        VALUE, 1)                                                                    \
    X(FFINITE,     "ffinite",     1, 1, 0, 0,  FLOAT,        VALUE, 1)  /* 0 for what is not finite */                                    \
    X(FLESS,       "fless",       1, 2, 0, 0,  FLOAT,        VALUE, 1)                                                                    \
    X(FLESS_EQUAL, "flessEqual",  1, 2, 0, 0,  FLOAT,        VALUE, 1)                                                                    \
    X(FEQUAL,      "fequal",      1, 2, 0, 0,  FLOAT,        VALUE, 1)                                                                    \
    X(FSQRT,       "fsqrt",       1, 1, 0, 0,  FLOAT,        VALUE, 6)                                                                    \
    X(FCBRT,       "fcbrt",       1, 1, 0, 0,  FLOAT,        VALUE, 16)                                                                   \
    X(FEXP,        "fexp",        1, 1, 0, 0,  FLOAT,        VALUE, 8)                                                                    \
    X(FLOG,        "flog",        1, 1, 0, 0,  FLOAT,        VALUE, 8)                                                                    \
    X(FPOW,        "fpow",        1, 2, 0, 0,  FLOAT,        VALUE, 18)                                                                   \
    X(FSIN,        "fsin",        1, 1, 0, 0,  FLOAT,        VALUE, 9)                                                                    \
    X(FCOS,        "fcos",        1, 1, 0, 0,  FLOAT,        VALUE, 9)                                                                    \
    X(FATAN2,      "fatan2",      1, 2, 0, 0,  FLOAT,        VALUE, 14)                                                                   \
    X(FRANDOM,     "frandom",     1, 3, 2, 0,  FLOAT,        VALUE, 8)  /* the salt's halves */                                           \
    X(FNOISE,      "fnoise",      4, 3, 2, 15, FLOAT_NOISE,  VALUE, 40) /* noise and its slopes; the salt's halves */                     \
    X(FLOOKUP,     "flookup",     4, 1, 1, 15, FLOAT,        VALUE, 12) /* a table of floats */                                           \
    X(FSAMPLE,     "fsample",     4, 3, 3, 15, FLOAT_PLANES, READ,  12) /* as SAMPLE, of any plane */
// clang-format on

#define VVM_AS_OP(id, ...) VVM_##id,
typedef enum { VVM_OPS(VVM_AS_OP) } vvm_op;
#define VVM_AS_ONE(...) +1 // NOLINT(bugprone-macro-parentheses)
enum { VVM_OP_COUNT = VVM_OPS(VVM_AS_ONE) };

// A READ takes texels from the plane that its immediates name. A WRITE puts pixels in the pass's plane or the layer.
typedef enum { VVM_ROLE_VALUE, VVM_ROLE_JUMP, VVM_ROLE_READ, VVM_ROLE_WRITE } vvm_role;

enum {
    VVM_FAMILY_FLOAT_NOISE = VVM_FAMILY_FLOAT | VVM_FAMILY_NOISE,
    VVM_FAMILY_FLOAT_PLANES = VVM_FAMILY_FLOAT | VVM_FAMILY_PLANES,
};

// Whether this build has a family. What only a missing one needs is never called, so the compiler leaves it out.
#define VVM_HAS(family) (!(VVM_FAMILY_##family & ~(VVM_FAMILIES)))

enum { VVM_HEAD_WORDS = 2, VVM_COLUMN_CACHES = 1, VVM_SLOPES_POINT = 27, VVM_SMOOTH_POINT = 28, VVM_MOST_POINT = 30 };

// The p of a SLOPES that wants those along x and y alone, which is much cheaper.
enum { VVM_FLAT_SLOPES = 6 };

// The shape of an instruction, in either kind of code.
typedef struct {
    uint8_t results, operands, immediates, most_p;
    uint8_t words; // In all.
    uint8_t families, role;
} vvm_shape;

extern const vvm_shape vvm_shapes[];

// NULL for an op that does not exist.
const vvm_shape *vvm_shape_of(unsigned op);
const vvm_shape *vvm_tick_shape_of(unsigned op);

#endif
