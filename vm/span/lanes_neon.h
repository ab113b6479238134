// Four numbers at a time, with the NEON of a 64-bit Arm. See lanes.h.
#include <arm_neon.h>

typedef uint32x4_t lane;
#define SIGNED(a) vreinterpretq_s32_u32(a)
#define UNSIGNED(a) vreinterpretq_u32_s32(a)

LANE_FUNCTION lane lane_of(int32_t x) { return vdupq_n_u32((uint32_t)x); }
LANE_FUNCTION lane lane_steps(void) { return (lane){0, 1, 2, 3}; }
LANE_FUNCTION int32_t lane_first(lane a) { return (int32_t)a[0]; }
LANE_FUNCTION lane lane_sar(lane a, unsigned n) { return UNSIGNED(SIGNED(a) >> (int)n); }
LANE_FUNCTION lane lane_min(lane a, lane b) { return UNSIGNED(vminq_s32(SIGNED(a), SIGNED(b))); }
LANE_FUNCTION lane lane_max(lane a, lane b) { return UNSIGNED(vmaxq_s32(SIGNED(a), SIGNED(b))); }
LANE_FUNCTION lane lane_min_unsigned(lane a, lane b) { return vminq_u32(a, b); }
LANE_FUNCTION lane lane_abs(lane a) { return UNSIGNED(vabsq_s32(SIGNED(a))); }
LANE_FUNCTION bool lane_all_below(lane a, lane b) { return !vmaxvq_u32(vcgeq_u32(a, b)); }
LANE_FUNCTION lane lane_leading_zeros(lane a) { return vclzq_u32(a); }
LANE_FUNCTION lane lane_if_equal(lane a, lane b, lane x, lane y) { return vbslq_u32(vceqq_u32(a, b), x, y); }
LANE_FUNCTION lane lane_if_less(lane a, lane b, lane x, lane y) {
    return vbslq_u32(vcltq_s32(SIGNED(a), SIGNED(b)), x, y);
}

// The instruction reads only a count's low byte, with a sign that gives the direction.
LANE_FUNCTION lane lane_shl(lane a, lane counts) { return vshlq_u32(a, SIGNED(vminq_u32(counts, lane_of(32)))); }
LANE_FUNCTION lane lane_shr(lane a, lane counts) { return vshlq_u32(a, -SIGNED(vminq_u32(counts, lane_of(32)))); }

LANE_FUNCTION lane lane_product(lane a, lane b, uint32_t addend, unsigned n) {
    const int64x2_t start = vdupq_n_s64(addend);
    int64x2_t low = vmlal_s32(start, vget_low_s32(SIGNED(a)), vget_low_s32(SIGNED(b)));
    int64x2_t high = vmlal_high_s32(start, SIGNED(a), SIGNED(b));
    if (__builtin_constant_p(n) && n == 32)
        return vuzp2q_u32(vreinterpretq_u32_s64(low), vreinterpretq_u32_s64(high));
    return vuzp1q_u32(vreinterpretq_u32_s64(low >> (int)n), vreinterpretq_u32_s64(high >> (int)n));
}

LANE_FUNCTION lane lane_gather(const void *base, lane byte_offsets) {
    uint32_t words[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        VVM_COPY(&words[i], (const uint8_t *)base + byte_offsets[i], sizeof *words);
    return (lane){words[0], words[1], words[2], words[3]};
}

LANE_FUNCTION lane lane_pick(lane a, lane places) {
    return vreinterpretq_u32_u8(
        vqtbl1q_u8(vreinterpretq_u8_u32(a), vreinterpretq_u8_u32(places * 0x04040404 + 0x03020100)));
}

LANE_FUNCTION lane lane_load(const void *texels, unsigned bytes) {
    const uint8_t *codes = texels;
    return bytes == 2   ? vmovl_u16(vld1_u16(texels))
           : bytes == 4 ? vld1q_u32(texels)
                        : (lane){codes[0], codes[1], codes[2], codes[3]};
}

LANE_FUNCTION void lane_store(void *texels, unsigned bytes, lane a) {
    uint16x4_t halves = vmovn_u32(a);
    uint32_t codes = vreinterpret_u32_u8(vmovn_u16(vcombine_u16(halves, halves)))[0];
    if (bytes == 2)
        vst1_u16(texels, halves);
    else if (bytes == 4)
        vst1q_u32(texels, a);
    else
        VVM_COPY(texels, &codes, sizeof codes);
}

LANE_FUNCTION lane lane_pick_of_two(lane a, lane b, lane places) {
    const uint8x16x2_t both = {{vreinterpretq_u8_u32(a), vreinterpretq_u8_u32(b)}};
    return vreinterpretq_u32_u8(vqtbl2q_u8(both, vreinterpretq_u8_u32(places * 0x04040404 + 0x03020100)));
}

typedef float32x4_t floats;

LANE_FUNCTION lane float_sqrt(lane a) { return (lane)vsqrtq_f32((floats)a); }
LANE_FUNCTION lane float_floor(lane a) { return (lane)vrndmq_f32((floats)a); }
LANE_FUNCTION lane float_if_less(lane a, lane b, lane x, lane y) {
    return vbslq_u32(vcltq_f32((floats)a, (floats)b), x, y);
}

LANE_FUNCTION lane float_if_less_equal(lane a, lane b, lane x, lane y) {
    return vbslq_u32(vcleq_f32((floats)a, (floats)b), x, y);
}

LANE_FUNCTION lane float_if_equal(lane a, lane b, lane x, lane y) {
    return vbslq_u32(vceqq_f32((floats)a, (floats)b), x, y);
}

// NEON's own minimum and maximum treat a NaN in another way.
LANE_FUNCTION lane float_min(lane a, lane b) { return float_if_less(b, a, b, a); }
LANE_FUNCTION lane float_max(lane a, lane b) { return float_if_less(a, b, b, a); }
