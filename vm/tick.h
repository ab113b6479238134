// Tick code: the part of a program that runs once a tick, in IEEE doubles with the same bits on every processor.
// The VM runs it before its passes, and so does a host that draws with shaders.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// clang-format off
// An instruction is 16-bit words: the op, a result register if it has one, its operands, then its immediates (`in`).
// An op's number in an image is its place in this table, so a new op goes at the end. The columns are: its id; its name
// in a listing; its counts of results, operands and immediates; its family; its vvm_role; its vvm_tick_check;
// its kind of work in ir/cost.h.
#define VVM_TICK_OPS(X)                                                                                                       \
    X(MOVE,       "move",      1, 1, 0, CORE,  PURE,  NONE,     TICK_PLAIN)                                                    \
    X(CLOCK,      "clock",     1, 0, 1, CORE,  PURE,  CLOCK,    TICK_PLAIN)                                                    \
    X(INPUT,      "input",     1, 0, 1, CORE,  PURE,  INPUT,    TICK_PLAIN)                                                    \
    X(STATE,      "state",     1, 1, 1, CORE,  PURE,  STATE,    TICK_PLAIN) /* operand: its value on the first tick */         \
    X(KEEP,       "keep",      0, 1, 1, CORE,  WRITE, STATE,    TICK_PLAIN) /* sets a state for the next tick */               \
    X(EXPORT,     "export",    0, 1, 1, CORE,  WRITE, EXPORT,   TICK_EXPORT) /* sets a uniform */                              \
    X(ARGUMENT,   "argument",  0, 1, 1, CORE,  WRITE, ARGUMENT, TICK_PLAIN) /* sets an argument of the next CALL */            \
    X(CALL,       "call",      1, 0, 1, CORE,  WRITE, EXTERN,   TICK_PLAIN)                                                    \
    X(LOOP,       "loop",      1, 1, 2, CORE,  JUMP,  NONE,     TICK_PLAIN) /* as in span code */                              \
    X(UNTIL,      "until",     0, 1, 0, CORE,  JUMP,  NONE,     TICK_PLAIN)                                                    \
    X(NEXT,       "next",      0, 0, 0, CORE,  JUMP,  NONE,     TICK_PLAIN)                                                    \
    X(ADD,        "add",       1, 2, 0, CORE,  PURE,  NONE,     TICK_SUM)                                                      \
    X(SUB,        "sub",       1, 2, 0, CORE,  PURE,  NONE,     TICK_SUM)                                                      \
    X(MUL,        "mul",       1, 2, 0, CORE,  PURE,  NONE,     TICK_SUM)                                                      \
    X(DIV,        "div",       1, 2, 0, CORE,  PURE,  NONE,     TICK_SUM)                                                      \
    X(MOD,        "mod",       1, 2, 0, CORE,  PURE,  NONE,     TICK_CURVE)                                                    \
    X(NEG,        "neg",       1, 1, 0, CORE,  PURE,  NONE,     TICK_PLAIN)                                                    \
    X(ABS,        "abs",       1, 1, 0, CORE,  PURE,  NONE,     TICK_PLAIN)                                                    \
    X(MIN,        "min",       1, 2, 0, CORE,  PURE,  NONE,     TICK_PLAIN)                                                    \
    X(MAX,        "max",       1, 2, 0, CORE,  PURE,  NONE,     TICK_PLAIN)                                                    \
    X(FLOOR,      "floor",     1, 1, 0, CORE,  PURE,  NONE,     TICK_SUM)                                                      \
    X(FRACT,      "fract",     1, 1, 0, CORE,  PURE,  NONE,     TICK_SUM)                                                      \
    X(MIX,        "mix",       1, 3, 0, CORE,  PURE,  NONE,     TICK_SUM)                                                      \
    X(SQRT,       "sqrt",      1, 1, 0, CORE,  PURE,  NONE,     TICK_WAVE)                                                     \
    X(CBRT,       "cbrt",      1, 1, 0, CORE,  PURE,  NONE,     TICK_POWER)                                                    \
    X(EXP,        "exp",       1, 1, 0, CORE,  PURE,  NONE,     TICK_CURVE)                                                    \
    X(LOG,        "log",       1, 1, 0, CORE,  PURE,  NONE,     TICK_CURVE)                                                    \
    X(POW,        "pow",       1, 2, 0, CORE,  PURE,  NONE,     TICK_POWER)                                                    \
    X(SIN,        "sin",       1, 1, 0, CORE,  PURE,  NONE,     TICK_WAVE)                                                     \
    X(COS,        "cos",       1, 1, 0, CORE,  PURE,  NONE,     TICK_WAVE)                                                     \
    X(ATAN2,      "atan2",     1, 2, 0, CORE,  PURE,  NONE,     TICK_POWER)                                                    \
    X(HYPOT,      "hypot",     1, 2, 0, CORE,  PURE,  NONE,     TICK_WAVE)                                                     \
    X(LESS,       "less",      1, 2, 0, CORE,  PURE,  NONE,     TICK_PLAIN)                                                    \
    X(LESS_EQUAL, "lessEqual", 1, 2, 0, CORE,  PURE,  NONE,     TICK_PLAIN)                                                    \
    X(EQUAL,      "equal",     1, 2, 0, CORE,  PURE,  NONE,     TICK_PLAIN)                                                    \
    X(AND,        "and",       1, 2, 0, CORE,  PURE,  NONE,     TICK_PLAIN)                                                    \
    X(OR,         "or",        1, 2, 0, CORE,  PURE,  NONE,     TICK_PLAIN)                                                    \
    X(NOT,        "not",       1, 1, 0, CORE,  PURE,  NONE,     TICK_PLAIN)                                                    \
    X(SELECT,     "select",    1, 3, 0, CORE,  PURE,  NONE,     TICK_PLAIN)                                                    \
    X(NOISE,      "noise",     1, 3, 3, NOISE, PURE,  PART,     TICK_POWER) /* in: the salt's low and high halves, the part */ \
    X(TILED,      "tiled",     1, 3, 2, CORE,  PURE,  NONE,     TICK_CURVE) /* RANDOM with a period of 1,024 cells */          \
    X(RANDOM,     "random",    1, 3, 2, CORE,  PURE,  NONE,     TICK_CURVE) /* in: the salt's halves */                        \
    X(WAVE,       "wave",      1, 3, 0, SPEED, PURE,  NONE,     TICK_SHORT_WAVE) /* sin(tau a) b + c, to eight digits */
// clang-format on

#define VVM_AS_TICK_OP(id, ...) VVM_TICK_##id,
typedef enum { VVM_TICK_OPS(VVM_AS_TICK_OP) } vvm_tick_op;

// What a tick op's last immediate selects, so that the verifier can check that it exists.
typedef enum {
    VVM_TICK_CHECK_NONE,
    VVM_TICK_CHECK_CLOCK,
    VVM_TICK_CHECK_INPUT,
    VVM_TICK_CHECK_STATE,
    VVM_TICK_CHECK_EXPORT,
    VVM_TICK_CHECK_ARGUMENT,
    VVM_TICK_CHECK_EXTERN,
    VVM_TICK_CHECK_PART, // Of noise: its value, or one of its three slopes.
} vvm_tick_check;

enum {
    VVM_CLOCKS = 9,             // Tick, time, dt, width, height, depth, the two extents, and the pixel's size.
    VVM_TICK_CONSTANT = 0x8000, // An operand with this bit names a constant, and otherwise a register.
    VVM_LOOP_DEPTH = 16,
};

typedef struct {
    const uint16_t *code;
    uint32_t words;
    const uint8_t *constants; // Doubles, aligned to four bytes.
    uint16_t constant_count, register_count, input_count, state_count, export_count, extern_count;
} vvm_tick_program;

typedef struct {
    const double *clocks, *inputs;
    double *registers;
    double *states; // A NaN marks a state that has no value from a previous tick.
    void (*export)(void *user, uint16_t slot, double value);
    void *user;
    double (*call)(void *user, uint16_t function, const double *arguments);
    const volatile int *cancel; // As in vvm_config: once it is set, the run ends at a loop's next step. May be NULL.
} vvm_tick_machine;

// Resets every state, so that the next run gives each its first value.
void vvm_tick_reset(double *states, uint32_t count);

// The program must have been verified, or come from the compiler.
void vvm_tick_run(const vvm_tick_program *program, const vvm_tick_machine *machine);
