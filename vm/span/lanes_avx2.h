// Eight numbers at a time, with AVX2. See lanes.h.
#include <immintrin.h>

typedef uint32_t lane __attribute__((vector_size(32)));
#define RAW(a) ((__m256i)(a))

LANE_FUNCTION lane lane_of(int32_t x) { return (lane)_mm256_set1_epi32(x); }
LANE_FUNCTION lane lane_steps(void) { return (lane){0, 1, 2, 3, 4, 5, 6, 7}; }
LANE_FUNCTION int32_t lane_first(lane a) { return (int32_t)a[0]; }
LANE_FUNCTION lane lane_sar(lane a, unsigned n) { return (lane)_mm256_srai_epi32(RAW(a), (int)n); }
LANE_FUNCTION lane lane_shl(lane a, lane counts) { return (lane)_mm256_sllv_epi32(RAW(a), RAW(counts)); }
LANE_FUNCTION lane lane_shr(lane a, lane counts) { return (lane)_mm256_srlv_epi32(RAW(a), RAW(counts)); }
LANE_FUNCTION lane lane_min(lane a, lane b) { return (lane)_mm256_min_epi32(RAW(a), RAW(b)); }
LANE_FUNCTION lane lane_max(lane a, lane b) { return (lane)_mm256_max_epi32(RAW(a), RAW(b)); }
LANE_FUNCTION lane lane_min_unsigned(lane a, lane b) { return (lane)_mm256_min_epu32(RAW(a), RAW(b)); }
LANE_FUNCTION lane lane_abs(lane a) { return (lane)_mm256_abs_epi32(RAW(a)); }

#define LANE_PACKS_PAIRS
LANE_FUNCTION lane lane_dot(lane a, lane b, lane addend) { return (lane)_mm256_madd_epi16(RAW(a), RAW(b)) + addend; }

LANE_FUNCTION bool lane_all_below(lane a, lane b) {
    return !_mm256_movemask_epi8(_mm256_cmpeq_epi32(RAW(lane_min_unsigned(a, b)), RAW(b)));
}

LANE_FUNCTION lane lane_if_less(lane a, lane b, lane x, lane y) {
    return (lane)_mm256_blendv_epi8(RAW(y), RAW(x), _mm256_cmpgt_epi32(RAW(b), RAW(a)));
}

LANE_FUNCTION lane lane_if_equal(lane a, lane b, lane x, lane y) {
    return (lane)_mm256_blendv_epi8(RAW(y), RAW(x), _mm256_cmpeq_epi32(RAW(a), RAW(b)));
}

LANE_FUNCTION lane lane_product(lane a, lane b, uint32_t addend, unsigned n) {
    typedef uint64_t wide __attribute__((vector_size(32)));
    wide even = (wide)_mm256_mul_epi32(RAW(a), RAW(b)) + addend;
    wide odd = (wide)_mm256_mul_epi32(_mm256_shuffle_epi32(RAW(a), 0xF5), _mm256_shuffle_epi32(RAW(b), 0xF5)) + addend;
    if (!__builtin_constant_p(n) || n != 32)
        odd = (wide)_mm256_sllv_epi64(RAW(odd), _mm256_set1_epi64x(32 - n));
    return (lane)_mm256_blend_epi32(_mm256_srlv_epi64(RAW(even), _mm256_set1_epi64x(n)), RAW(odd), 0xAA);
}

// The exponent of the number as a float. Clearing the bit below the first keeps it from rounding up to the next.
LANE_FUNCTION lane lane_leading_zeros(lane a) { return 158 - ((lane)_mm256_cvtepi32_ps(RAW(a & ~(a >> 1))) >> 23); }

LANE_FUNCTION lane lane_gather(const void *base, lane byte_offsets) {
    return (lane)_mm256_i32gather_epi32(base, RAW(byte_offsets), 1);
}

LANE_FUNCTION lane lane_pick(lane a, lane places) { return (lane)_mm256_permutevar8x32_epi32(RAW(a), RAW(places)); }

LANE_FUNCTION lane lane_load(const void *texels, unsigned bytes) {
    return (lane)(bytes == 2   ? _mm256_cvtepu16_epi32(_mm_loadu_si128(texels))
                  : bytes == 4 ? _mm256_loadu_si256(texels)
                               : _mm256_cvtepu8_epi32(_mm_loadl_epi64(texels)));
}

LANE_FUNCTION void lane_store(void *texels, unsigned bytes, lane a) {
    __m128i halves = _mm_packus_epi32(_mm256_castsi256_si128(RAW(a)), _mm256_extracti128_si256(RAW(a), 1));
    if (bytes == 2)
        _mm_storeu_si128(texels, halves);
    else if (bytes == 4)
        _mm256_storeu_si256(texels, RAW(a));
    else
        _mm_storel_epi64(texels, _mm_packus_epi16(halves, halves));
}

LANE_FUNCTION lane lane_pick_of_two(lane a, lane b, lane places) {
    return (lane)_mm256_blendv_ps((__m256)lane_pick(a, places), (__m256)lane_pick(b, places), (__m256)(places << 28));
}

typedef __m256 floats;
#define FLOAT_CHOICE(a, b, relation, x, y) \
    (lane) _mm256_blendv_ps((floats)(y), (floats)(x), _mm256_cmp_ps((floats)(a), (floats)(b), relation))

LANE_FUNCTION lane float_sqrt(lane a) { return (lane)_mm256_sqrt_ps((floats)a); }
LANE_FUNCTION lane float_floor(lane a) { return (lane)_mm256_floor_ps((floats)a); }
LANE_FUNCTION lane float_min(lane a, lane b) { return (lane)_mm256_min_ps((floats)b, (floats)a); }
LANE_FUNCTION lane float_max(lane a, lane b) { return (lane)_mm256_max_ps((floats)b, (floats)a); }
LANE_FUNCTION lane float_if_less(lane a, lane b, lane x, lane y) { return FLOAT_CHOICE(a, b, _CMP_LT_OQ, x, y); }

LANE_FUNCTION lane float_if_less_equal(lane a, lane b, lane x, lane y) { return FLOAT_CHOICE(a, b, _CMP_LE_OQ, x, y); }

LANE_FUNCTION lane float_if_equal(lane a, lane b, lane x, lane y) { return FLOAT_CHOICE(a, b, _CMP_EQ_OQ, x, y); }
