// The span ops. A value is 32-bit fixed point, and the compiler tracks each one's binary point.
#ifndef VOLTA_VM_OPS_H
#define VOLTA_VM_OPS_H

#include <stdint.h>

// An instruction is 16-bit words: the op with a parameter `p` in its high byte; `caches`; result registers; operand
// registers; immediates. It is skipped when it has cache bits and all those caches are filled. Where there are four
// results, p has a bit for each that is wanted. An immediate `in` is an operand's point. A Bool is 0 or 1.
// clang-format off
//    id           name           results, operands, immediates, greatest p
#define VVM_OPS(X)                                                                                             \
    X(SKIP,        "skip",        0, 1, 1, 0)   /* words to pass over if the operand is 0 */                   \
    X(GATE,        "gate",        0, 1, 0, 0)   /* a NEXT, if the whole span is 0 */                           \
    X(LOOP,        "loop",        1, 1, 2, 0)   /* the index; the count; limit, words to the end of its NEXT */\
    X(UNTIL,       "until",       0, 1, 0, 0)   /* leaves the loop when the whole span is true */              \
    X(NEXT,        "next",        0, 0, 0, 0)                                                                  \
    X(COLUMN,      "column",      1, 0, 0, 0)                                                                  \
    X(ROW,         "row",         1, 0, 0, 0)                                                                  \
    X(SLICE,       "slice",       1, 0, 0, 0)                                                                  \
    X(POSITION,    "position",    1, 4, 1, 30)  /* index, count, the pitch's mantissa and point; upward */     \
    X(SHIFT_DOWN,  "shiftDown",   1, 1, 0, 31)  /* rounds; with p = 0 it is a move */                          \
    X(SHIFT_UP,    "shiftUp",     1, 1, 0, 31)  /* saturates */                                                \
    X(ADD,         "add",         1, 2, 0, 0)                                                                  \
    X(SUB,         "sub",         1, 2, 0, 0)                                                                  \
    X(ADD_SAT,     "addSat",      1, 2, 0, 0)                                                                  \
    X(SUB_SAT,     "subSat",      1, 2, 0, 0)                                                                  \
    X(MUL,         "mul",         1, 2, 0, 32)  /* shifted down by p, and rounded */                           \
    X(MUL_SAT,     "mulSat",      1, 2, 0, 32)                                                                 \
    X(MUL_ADD,     "mulAdd",      1, 3, 0, 32)                                                                 \
    X(HIGH,        "high",        1, 2, 0, 4)   /* a product's high half, shifted up by p: cheaper than MUL */ \
    X(HIGH_ADD,    "highAdd",     1, 3, 0, 4)                                                                  \
    X(RAMP,        "ramp",        1, 3, 1, 4)   /* HIGH_ADD held within 0 and 1; the result's point */         \
    X(MIX,         "mix",         1, 3, 0, 32)  /* p is the third's point */                                   \
    X(DIV,         "div",         1, 2, 2, 30)  /* from here on p is the result's point; in, in */             \
    X(MOD,         "mod",         1, 2, 0, 0)                                                                  \
    X(ABS,         "abs",         1, 1, 0, 0)                                                                  \
    X(MIN,         "min",         1, 2, 0, 0)                                                                  \
    X(MAX,         "max",         1, 2, 0, 0)                                                                  \
    X(CLAMP,       "clamp",       1, 3, 0, 0)                                                                  \
    X(FLOOR,       "floor",       1, 1, 1, 0)   /* in */                                                       \
    X(FRACT,       "fract",       1, 1, 0, 30)                                                                 \
    X(LESS,        "less",        1, 2, 0, 0)                                                                  \
    X(LESS_EQUAL,  "lessEqual",   1, 2, 0, 0)                                                                  \
    X(EQUAL,       "equal",       1, 2, 0, 0)                                                                  \
    X(SELECT,      "select",      1, 3, 0, 0)                                                                  \
    X(SMOOTH,      "smooth",      1, 1, 1, 0)   /* the smoothstep from 0 to 1, with point 28; in */            \
    X(DISC,        "disc",        1, 4, 2, 32)  /* SMOOTH of (HYPOT + c) d + 1/2, p as in MUL; in, in */   \
    X(SQRT,        "sqrt",        1, 1, 1, 30)  /* in */                                                       \
    X(CBRT,        "cbrt",        1, 1, 1, 30)  /* in */                                                       \
    X(HYPOT,       "hypot",       1, 2, 1, 30)  /* in */                                                       \
    X(EXP,         "exp",         1, 1, 1, 30)  /* in */                                                       \
    X(LOG,         "log",         1, 1, 1, 24)  /* in */                                                       \
    X(POW,         "pow",         1, 2, 2, 30)  /* in, in */                                                   \
    X(SIN,         "sin",         1, 1, 1, 28)  /* in */                                                       \
    X(COS,         "cos",         1, 1, 1, 28)  /* in */                                                       \
    X(ATAN2,       "atan2",       1, 2, 0, 29)                                                                 \
    X(RANDOM,      "random",      1, 3, 5, 0)   /* in, in, in, the salt's halves; the result has point 16 */   \
    X(NOISE,       "noise",       1, 3, 5, 28)                                                                 \
    X(SLOPES,      "noiseSlopes", 4, 3, 5, 15)  /* noise and its three slopes, with point 27 */                \
    X(LOOKUP,      "lookup",      4, 1, 2, 15)  /* in, table */                                                \
    X(SAMPLE,      "sample",      4, 3, 3, 15)  /* x and y with point 16, a whole slice; plane, age, edge */   \
    X(LOAD,        "load",        4, 3, 3, 15)  /* whole x and y */                                            \
    X(LOAD_ROW,    "loadRow",     4, 3, 3, 15)  /* a narrow offset from the column, narrow y and slice */      \
    X(STORE,       "store",       0, 1, 1, 14)  /* channel; p is the operand's point less 16, for codes */     \
    X(SHOW,        "show",        0, 4, 4, 0)   /* red, green, blue and alpha to the layer; each point less 16 */
// clang-format on

#define VVM_AS_OP(id, ...) VVM_##id,
typedef enum { VVM_OPS(VVM_AS_OP) } vvm_op;

enum { VVM_HEAD_WORDS = 2, VVM_COLUMN_CACHES = 1, VVM_SLOPES_POINT = 27, VVM_SMOOTH_POINT = 28, VVM_MOST_POINT = 30 };

// The p of a SLOPES that wants those along x and y alone, which is much cheaper.
enum { VVM_FLAT_SLOPES = 6 };

// The shape of an instruction, in either kind of code.
typedef struct {
    uint8_t results, operands, immediates, most_p;
    uint8_t words; // In all.
} vvm_shape;

extern const vvm_shape vvm_shapes[];

// NULL for an op that does not exist.
const vvm_shape *vvm_shape_of(unsigned op);
const vvm_shape *vvm_tick_shape_of(unsigned op);

#endif
