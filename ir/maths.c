#include "ir/maths.h"

// The VM's library is compiled into this file, so that its functions can be vectorised along the reference's rows.
#define VVM_REAL static inline
#include "vm/real.c"       // NOLINT(bugprone-suspicious-include)
#include "vm/real_noise.c" // NOLINT(bugprone-suspicious-include)

#include <assert.h>
#include <math.h>

double vvm_root(double x) { return sqrt(x); }

static uint32_t mix_bits(uint32_t h) { return VVM_HASH_MIX(h); }

uint32_t ir_salt(double seed) {
    double whole = fmod(floor(seed), 4294967296.0);
    uint32_t bits = isfinite(whole) ? (uint32_t)(int64_t)whole : 0;
    return mix_bits(mix_bits(mix_bits(bits + 0x68E31DA4U)));
}

__attribute__((flatten)) void ir_noise(uint32_t salt, double x, double y, double z, double out[4]) {
    vvm_noise(salt, (const double[]){x, y, z}, out, 4);
}

static double noise_part(uint32_t salt, uint32_t part, double x, double y, double z) {
    double parts[4];
    ir_noise(salt, x, y, z, parts);
    return parts[part];
}

double ir_evaluate(ir_op op, uint32_t index, uint32_t part, double a, double b, double c) {
    switch (op) {
    case IR_ADD: return a + b;
    case IR_SUB: return a - b;
    case IR_MUL: return a * b;
    case IR_DIV: return vvm_divide(a, b);
    case IR_MOD: return vvm_modulo(a, b);
    case IR_NEG: return -a;
    case IR_ABS: return fabs(a);
    case IR_MIN: return b < a ? b : a;
    case IR_MAX: return a < b ? b : a;
    case IR_FLOOR: return vvm_floor(a);
    case IR_FRACT: return a - vvm_floor(a);
    case IR_MIX: return a + (b - a) * c;
    case IR_SQRT: return vvm_sqrt(a);
    case IR_CBRT: return vvm_cbrt(a);
    case IR_EXP: return vvm_exp(a);
    case IR_LOG: return vvm_log(a);
    case IR_POW: return vvm_pow(a, b);
    case IR_SIN: return vvm_sin(a, 0);
    case IR_COS: return vvm_sin(a, 1);
    case IR_ATAN2: return vvm_atan2(a, b);
    case IR_HYPOT: return vvm_hypot(a, b);
    case IR_LESS: return a < b;
    case IR_LESS_EQUAL: return a <= b;
    case IR_EQUAL: return a == b;
    case IR_AND: return a != 0 && b != 0;
    case IR_OR: return a != 0 || b != 0;
    case IR_NOT: return a == 0;
    case IR_SELECT: return a != 0 ? b : c;
    case IR_NOISE: return noise_part(index, part, a, b, c);
    case IR_RANDOM: return vvm_random(index, (const double[]){a, b, c}, UINT32_MAX);
    case IR_ANY_SHARED_OP:
    case IR_ANY_GRAPH_OP:
    case IR_ANY_PLAN_OP: break;
    }
    assert(!"not a maths op");
    return 0;
}

// The choices in vvm_pow cannot be vectorised, so its usual way is taken for the whole row and the exceptions redone.
static void power_of_many(uint32_t count, const double *x, const double *power, double *restrict out) {
    for (uint32_t i = 0; i < count; i++)
        out[i] = power_by_logarithm(x[i], power[i]);
    for (uint32_t i = 0; i < count; i++)
        if (!(x[i] > 0) || power[i] == 0.5 || is_multiplied_out(power[i]))
            out[i] = vvm_pow(x[i], power[i]);
}

static void evaluate_row(ir_op op, uint32_t index, uint32_t count, const double *a, const double *b, const double *c,
                         double *restrict out) {
#define AS_LOOP(id, ...)                                               \
    case IR_##id:                                                      \
        for (uint32_t i = 0; i < count; i++)                           \
            out[i] = ir_evaluate(IR_##id, index, 0, a[i], b[i], c[i]); \
        return;
    if (op == IR_POW && count && !is_multiplied_out(*b) && *b != 0.5) {
        power_of_many(count, a, b, out);
        return;
    }
    switch (op) {
        IR_MATHS_OPS(AS_LOOP)
    case IR_ANY_SHARED_OP:
    case IR_ANY_GRAPH_OP:
    case IR_ANY_PLAN_OP: assert(!"not a maths op");
    }
}

// Both of these are flattened, so that each case is a tight loop around its own line of ir_evaluate. Wider vectors
// do the same arithmetic, and give the same bits.
#ifdef __x86_64__
__attribute__((flatten, target("avx2"))) static void evaluate_row_avx2(ir_op op, uint32_t index, uint32_t count,
                                                                       const double *a, const double *b,
                                                                       const double *c, double *restrict out) {
    evaluate_row(op, index, count, a, b, c, out);
}
#endif

__attribute__((flatten)) void ir_evaluate_many(ir_op op, uint32_t index, uint32_t count, const double *a,
                                               const double *b, const double *c, double *restrict out) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        evaluate_row_avx2(op, index, count, a, b, c, out);
        return;
    }
#endif
    evaluate_row(op, index, count, a, b, c, out);
}

void ir_read_clocks(ir_size canvas, ir_moment now, double clocks[IR_CLOCK_COUNT]) {
    const uint32_t sides[] = {canvas.width, canvas.height, canvas.depth};
    uint32_t shortest = 1;
    for (int i = 0; i < 3; i++)
        if (sides[i] > 1 && (shortest == 1 || sides[i] < shortest))
            shortest = sides[i];
    clocks[IR_CLOCK_TICK] = now.tick;
    clocks[IR_CLOCK_TIME] = now.time;
    clocks[IR_CLOCK_DT] = now.dt;
    clocks[IR_CLOCK_WIDTH] = canvas.width;
    clocks[IR_CLOCK_HEIGHT] = canvas.height;
    clocks[IR_CLOCK_DEPTH] = canvas.depth;
    clocks[IR_CLOCK_EXTENT_X] = (double)canvas.width / shortest;
    clocks[IR_CLOCK_EXTENT_Y] = (double)canvas.height / shortest;
    clocks[IR_CLOCK_PIXEL] = 2.0 / shortest;
}

// x to the 5/12, for x from 0.003 to 1. The reference needs it for every channel that it shows, and vvm_pow takes
// several times as long. With t the fourth root of x, it is t^2 times the inverse cube root of t.
static double five_twelfths_power(double x) {
    const double square = sqrt(x), t = sqrt(square);
    double inverse = (2.19 - 3.132 * t) + square * (3.138 - 1.198 * t); // Within 0.6%.
    for (int step = 0; step < 2; step++) { // Each step triples the number of correct digits.
        const double error = 1 - t * inverse * (inverse * inverse);
        inverse += inverse * error * (1.0 / 3 + 2.0 / 9 * error);
    }
    return square * inverse;
}

double ir_srgb_encode(double linear) {
    if (linear <= 0.0031308)
        return 12.92 * linear;
    return 1.055 * (linear <= 1 ? five_twelfths_power(linear) : vvm_pow(linear, 1 / 2.4)) - 0.055;
}

double ir_srgb_decode(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : vvm_pow((encoded + 0.055) / 1.055, 2.4);
}
