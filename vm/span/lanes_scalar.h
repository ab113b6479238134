// One number at a time: the form that a microcontroller runs. See lanes.h.
typedef uint32_t lane;

LANE_FUNCTION lane lane_of(int32_t x) { return (lane)x; }
LANE_FUNCTION lane lane_steps(void) { return 0; }
LANE_FUNCTION int32_t lane_first(lane a) { return (int32_t)a; }
LANE_FUNCTION lane lane_sar(lane a, unsigned n) { return (lane)((int32_t)a >> n); }
LANE_FUNCTION lane lane_shl(lane a, lane counts) { return counts < 32 ? a << counts : 0; }
LANE_FUNCTION lane lane_shr(lane a, lane counts) { return counts < 32 ? a >> counts : 0; }
LANE_FUNCTION lane lane_if_less(lane a, lane b, lane x, lane y) { return (int32_t)a < (int32_t)b ? x : y; }
LANE_FUNCTION lane lane_if_equal(lane a, lane b, lane x, lane y) { return a == b ? x : y; }
LANE_FUNCTION lane lane_min(lane a, lane b) { return lane_if_less(a, b, a, b); }
LANE_FUNCTION lane lane_max(lane a, lane b) { return lane_if_less(a, b, b, a); }
LANE_FUNCTION lane lane_min_unsigned(lane a, lane b) { return a < b ? a : b; }
LANE_FUNCTION lane lane_abs(lane a) { return (a ^ lane_sar(a, 31)) - lane_sar(a, 31); }
LANE_FUNCTION bool lane_all_below(lane a, lane b) { return a < b; }

// A Cortex-M0 and an ESP8266 multiply only into 32 bits, and the C compiler's routine for more takes 45 instructions.
#if defined(__ARM_ARCH_6M__) || defined(__XTENSA_CALL0_ABI__)
#define LANE_LACKS_LONG_PRODUCT
typedef struct {
    lane low, high;
} lane_factor;
LANE_FUNCTION lane_factor lane_factor_of(lane b) { return (lane_factor){b & 0xFFFF, lane_sar(b, 16)}; }

LANE_FUNCTION lane lane_high_by(lane a, lane_factor b) {
    const lane low = a & 0xFFFF, high = lane_sar(a, 16), middle = high * b.low + (low * b.low >> 16);
    return lane_sar((middle & 0xFFFF) + low * b.high, 16) + lane_sar(middle, 16) + high * b.high;
}

LANE_FUNCTION lane lane_product(lane a, lane b, uint32_t addend, unsigned n) {
    const lane low = a * b + addend;
    if (!n)
        return low;
    const lane high = lane_high_by(a, lane_factor_of(b)) + (low < addend);
    return n == 32 ? high : high << (32 - n) | low >> n;
}
#else
LANE_FUNCTION lane lane_product(lane a, lane b, uint32_t addend, unsigned n) {
    if (__builtin_constant_p(n) && !n)
        return a * b + addend;
    return (lane)((uint64_t)((int64_t)(int32_t)a * (int32_t)b + addend) >> n);
}
#endif

LANE_FUNCTION lane lane_leading_zeros(lane a) {
#ifdef __ARM_ARCH_6M__ // It has no instruction for this, and the search takes half as long as a call.
    lane zeros = 0;
#pragma GCC unroll 4
    for (unsigned step = 16; step > 1; step /= 2) {
        if (!(a >> (32 - step))) {
            a <<= step;
            zeros += step;
        }
    }
    return zeros + 1 - (a >> 31);
#else
    return (lane)__builtin_clzl(a) - (lane)(8 * (sizeof(unsigned long) - sizeof a));
#endif
}

// A Cortex-M4 has an instruction for each of these, which GCC does not find by itself.
#ifdef __ARM_FEATURE_SIMD32
#define LANE_HAS_HIGH
// The compiler cannot fold inline assembly, so native code handles a constant factor of 0 or a power of two itself.
#ifdef LANE_FOLDS_CONSTANTS
#define FOLDS(a, b) ((__builtin_constant_p(a) && !(a)) || (__builtin_constant_p(b) && !((b) & ((b)-1))))
#else
#define FOLDS(a, b) false
#endif

LANE_FUNCTION lane lane_high(lane a, lane b) {
    if (FOLDS(a, b))
        return lane_product(a, b, 0, 32);
    __asm__("smmul %0, %1, %2" : "=r"(a) : "r"(a), "r"(b));
    return a;
}

LANE_FUNCTION lane lane_high_add(lane a, lane b, lane addend) {
    if (FOLDS(a, b))
        return lane_product(a, b, 0, 32) + addend;
    __asm__("smmla %0, %1, %2, %3" : "=r"(a) : "r"(a), "r"(b), "r"(addend));
    return a;
}

LANE_FUNCTION lane lane_code(lane a) { return (lane)__builtin_arm_usat((int32_t)a, 16); }

// Each moves its pointer on by two.
#define LANE_MOVES_COUPLES
#define LANE_LOAD_COUPLE(from, first, second) \
    __asm__ volatile("ldrd %0, %1, [%2], #8" : "=r"(first), "=r"(second), "+r"(from) : : "memory")
#define LANE_STORE_COUPLE(to, first, second) \
    __asm__ volatile("strd %1, %2, [%0], #8" : "+r"(to) : "r"(first), "r"(second) : "memory")

#define LANE_PACKS_PAIRS
LANE_FUNCTION lane lane_dot(lane a, lane b, lane addend) {
    return (lane)__builtin_arm_smlad((int32_t)a, (int32_t)b, (int32_t)addend);
}
#endif

#ifndef LANE_MOVES_COUPLES
#define LANE_LOAD_COUPLE(from, first, second) ((first) = (from)[0], (second) = (from)[1], (from) += 2)
#define LANE_STORE_COUPLE(to, first, second) ((to)[0] = (first), (to)[1] = (second), (to) += 2)
#endif

LANE_FUNCTION lane lane_load(const void *texels, unsigned bytes) {
    return bytes == 2 ? *(const uint16_t *)texels : bytes == 4 ? *(const uint32_t *)texels : *(const uint8_t *)texels;
}

LANE_FUNCTION void lane_store(void *texels, unsigned bytes, lane a) {
    if (bytes == 2)
        *(uint16_t *)texels = (uint16_t)a;
    else if (bytes == 4)
        *(uint32_t *)texels = a;
    else
        *(uint8_t *)texels = (uint8_t)a;
}
