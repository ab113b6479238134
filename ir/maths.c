#include "ir/maths.h"

#include <assert.h>
#include <math.h>

static uint32_t mix_bits(uint32_t h) { return (h ^ h >> 16) * IR_HASH_MIX; }

// The lattice cell that holds `x`, within one period.
static uint32_t cell_of(double x) {
    double cell = floor(x) - IR_LATTICE_PERIOD * floor(x / IR_LATTICE_PERIOD);
    return cell >= 0 && cell < IR_LATTICE_PERIOD ? (uint32_t)cell : 0;
}

static uint32_t hash_cell(uint32_t salt, uint32_t x, uint32_t y, uint32_t z) {
    const uint32_t wrap = IR_LATTICE_PERIOD - 1;
    return mix_bits((x & wrap) * IR_HASH_X ^ (y & wrap) * IR_HASH_Y ^ (z & wrap) * IR_HASH_Z ^ salt);
}

uint32_t ir_salt(double seed) {
    double whole = fmod(floor(seed), 4294967296.0);
    uint32_t bits = isfinite(whole) ? (uint32_t)(int64_t)whole : 0;
    return mix_bits(mix_bits(mix_bits(bits + 0x68E31DA4U)));
}

// Signed bits as a number in [-1, 1).
static double slope_bits(uint32_t bits) { return (bits ^ 0x80000000U) / 2147483648.0 - 1; }

void ir_noise(uint32_t salt, double x, double y, double z, double out[4]) {
    const double at[3] = {x, y, z};
    double offset[3], fade[3], fade_slope[3];
    uint32_t cell[3];
    for (int axis = 0; axis < 3; axis++) {
        double t = offset[axis] = at[axis] - floor(at[axis]);
        cell[axis] = cell_of(at[axis]);
        fade[axis] = t * t * t * (t * (6 * t - 15) + 10);
        fade_slope[axis] = 30 * t * t * (t - 1) * (t - 1);
    }
    out[0] = out[1] = out[2] = out[3] = 0;
    for (uint32_t corner = 0; corner < 8; corner++) {
        const uint32_t far[3] = {corner & 1, corner >> 1 & 1, corner >> 2};
        uint32_t h = hash_cell(salt, cell[0] + far[0], cell[1] + far[1], cell[2] + far[2]);
        const double slope[3] = {slope_bits(h), slope_bits(h << 16), slope_bits(h << 8)};
        double height = 0, weight[3];
        for (int axis = 0; axis < 3; axis++) {
            height += slope[axis] * (offset[axis] - far[axis]);
            weight[axis] = far[axis] ? fade[axis] : 1 - fade[axis];
        }
        out[0] += height * weight[0] * weight[1] * weight[2];
        for (int axis = 0; axis < 3; axis++) {
            double change = far[axis] ? fade_slope[axis] : -fade_slope[axis];
            out[1 + axis] +=
                (slope[axis] * weight[axis] + height * change) * weight[(axis + 1) % 3] * weight[(axis + 2) % 3];
        }
    }
}

static double noise_part(uint32_t salt, uint32_t part, double x, double y, double z) {
    double parts[4];
    ir_noise(salt, x, y, z, parts);
    return parts[part];
}

// Sixteen bits, which every back end holds exactly.
static double random_cell(uint32_t salt, double x, double y, double z) {
    return (mix_bits(hash_cell(salt, cell_of(x), cell_of(y), cell_of(z))) >> 16) / 65536.0;
}

static double power(double base, double exponent) {
    if (base > 0)
        return fmin(pow(base, exponent), exp(IR_LARGEST_EXPONENT));
    return exponent > 0 ? 0 : exponent < 0 ? IR_QUOTIENT_BY_ZERO : 1;
}

double ir_evaluate(ir_op op, uint32_t index, uint32_t part, double a, double b, double c) {
    switch (op) {
    case IR_ADD: return a + b;
    case IR_SUB: return a - b;
    case IR_MUL: return a * b;
    case IR_DIV: return b != 0 ? a / b : IR_QUOTIENT_BY_ZERO * ((a > 0) - (a < 0));
    case IR_MOD: return b != 0 ? a - b * floor(a / b) : 0;
    case IR_NEG: return -a;
    case IR_ABS: return fabs(a);
    case IR_MIN: return b < a ? b : a;
    case IR_MAX: return a < b ? b : a;
    case IR_FLOOR: return floor(a);
    case IR_FRACT: return a - floor(a);
    case IR_MIX: return a + (b - a) * c;
    case IR_SQRT: return a > 0 ? sqrt(a) : 0;
    case IR_CBRT: return cbrt(a);
    case IR_EXP: return exp(fmin(a, IR_LARGEST_EXPONENT));
    case IR_LOG: return log(fmax(a, IR_SMALLEST_LOGARITHM));
    case IR_POW: return power(a, b);
    case IR_SIN: return sin(a);
    case IR_COS: return cos(a);
    case IR_ATAN2: return atan2(a + 0.0, b + 0.0); // Adding 0 turns -0 into 0, which fixed point cannot tell apart.
    case IR_HYPOT: return sqrt(a * a + b * b);
    case IR_LESS: return a < b;
    case IR_LESS_EQUAL: return a <= b;
    case IR_EQUAL: return a == b;
    case IR_AND: return a != 0 && b != 0;
    case IR_OR: return a != 0 || b != 0;
    case IR_NOT: return a == 0;
    case IR_SELECT: return a != 0 ? b : c;
    case IR_NOISE: return noise_part(index, part, a, b, c);
    case IR_RANDOM: return random_cell(index, a, b, c);
    case IR_ANY_SHARED_OP:
    case IR_ANY_GRAPH_OP:
    case IR_ANY_PLAN_OP: break;
    }
    assert(!"not a maths op");
    return 0;
}

// Flattened, so that each case is a tight loop around its own line of ir_evaluate.
__attribute__((flatten)) void ir_evaluate_many(ir_op op, uint32_t index, uint32_t count, const double *a,
                                               const double *b, const double *c, double *restrict out) {
#define AS_LOOP(id, name, arity, rule)                                 \
    case IR_##id:                                                      \
        for (uint32_t i = 0; i < count; i++)                           \
            out[i] = ir_evaluate(IR_##id, index, 0, a[i], b[i], c[i]); \
        return;
    switch (op) {
        IR_MATHS_OPS(AS_LOOP)
    case IR_ANY_SHARED_OP:
    case IR_ANY_GRAPH_OP:
    case IR_ANY_PLAN_OP: assert(!"not a maths op");
    }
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

double ir_srgb_encode(double linear) {
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

double ir_srgb_decode(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}
