// One float at a time, with a floating-point unit or with the compiler's routines in its place. See float_lanes.h.
typedef float floats;

LANE_FUNCTION floats lane_to_floats(lane a) { return vvm_bits_float(a); }
LANE_FUNCTION lane floats_to_lane(floats a) { return vvm_float_bits(a); }
LANE_FUNCTION lane float_from_int(lane a) { return floats_to_lane((float)(int32_t)a); }
LANE_FUNCTION lane float_to_int(lane a) { return (lane)(int32_t)lane_to_floats(a); }

#if defined(__SSE__) || defined(__ARM_FP) || defined(__riscv_flen)
#define FLOAT_HOLDS(a, relation, b) (lane_to_floats(a) relation lane_to_floats(b))
#else
// Comparing bits takes a fifth of the instructions that the compiler's routine does.
LANE_FUNCTION int32_t float_rank(lane a) { return (int32_t)lane_with_sign(a & INT32_MAX, a); }
#define FLOAT_HOLDS(a, relation, b) \
    (float_rank(a) relation float_rank(b) && (a) << 1 <= 0xFF000000U && (b) << 1 <= 0xFF000000U)
#endif

#define FLOAT_CHOICE(name, relation) \
    LANE_FUNCTION lane name(lane a, lane b, lane x, lane y) { return FLOAT_HOLDS(a, relation, b) ? x : y; }
FLOAT_CHOICE(float_if_less, <)
FLOAT_CHOICE(float_if_less_equal, <=)
FLOAT_CHOICE(float_if_equal, ==)

LANE_FUNCTION lane float_min(lane a, lane b) { return float_if_less(b, a, b, a); }
LANE_FUNCTION lane float_max(lane a, lane b) { return float_if_less(a, b, b, a); }

LANE_SHARED lane float_floor(lane a) {
    const int exponent = (int)(a >> 23 & 0xFF) - 127;
    if (exponent < 0)
        return float_if_less(a, 0, floats_to_lane(-1), a & 0x80000000U);
    const lane fraction = exponent < 23 ? 0x7FFFFFU >> exponent : 0;
    return (a >> 31 ? a + fraction : a) & ~fraction;
}

// `a` is not negative, and is a number.
LANE_SHARED lane float_sqrt(lane a) {
#if defined(__SSE__) || (defined(__arm__) && defined(__ARM_FP) && __ARM_FP & 4)
    float x = lane_to_floats(a);
#ifdef __SSE__
    __asm__("sqrtss %0, %0" : "+x"(x));
#else
    __asm__("vsqrt.f32 %0, %0" : "+t"(x));
#endif
    return floats_to_lane(x);
#else
    if (!(a << 1) || a >= 0x7F800000U)
        return a;
    int exponent = (int)(a >> 23);
    lane rest = (a & 0x7FFFFF) | (exponent ? 0x800000 : 0), root = 0;
    for (exponent += !exponent; rest < 0x800000; exponent--)
        rest <<= 1;
    // Long division in base 4 gives 25 bits. A root never lies halfway between two floats, so the last one rounds it.
    rest <<= exponent & 1 ? 1 : 2;
    for (lane bit = 1U << 24; bit; bit >>= 1, rest <<= 1) {
        if (2 * root + bit <= rest) {
            rest -= 2 * root + bit;
            root += bit;
        }
    }
    return ((lane)((exponent + 127) / 2 - 1) << 23) + ((root + 1) >> 1);
#endif
}
