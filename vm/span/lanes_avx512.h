// Sixteen numbers at a time, with AVX-512 F, CD and BW. See lanes.h.
#include <immintrin.h>

typedef uint32_t lane __attribute__((vector_size(64)));
#define RAW(a) ((__m512i)(a))

LANE_FUNCTION lane lane_of(int32_t x) { return (lane)_mm512_set1_epi32(x); }
LANE_FUNCTION lane lane_steps(void) { return (lane){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}; }
LANE_FUNCTION int32_t lane_first(lane a) { return (int32_t)a[0]; }
LANE_FUNCTION lane lane_sar(lane a, unsigned n) { return (lane)_mm512_srai_epi32(RAW(a), n); }
LANE_FUNCTION lane lane_shl(lane a, lane counts) { return (lane)_mm512_sllv_epi32(RAW(a), RAW(counts)); }
LANE_FUNCTION lane lane_shr(lane a, lane counts) { return (lane)_mm512_srlv_epi32(RAW(a), RAW(counts)); }
LANE_FUNCTION lane lane_min(lane a, lane b) { return (lane)_mm512_min_epi32(RAW(a), RAW(b)); }
LANE_FUNCTION lane lane_max(lane a, lane b) { return (lane)_mm512_max_epi32(RAW(a), RAW(b)); }
LANE_FUNCTION lane lane_min_unsigned(lane a, lane b) { return (lane)_mm512_min_epu32(RAW(a), RAW(b)); }
LANE_FUNCTION lane lane_abs(lane a) { return (lane)_mm512_abs_epi32(RAW(a)); }
LANE_FUNCTION bool lane_all_below(lane a, lane b) { return !_mm512_cmpge_epu32_mask(RAW(a), RAW(b)); }
LANE_FUNCTION lane lane_leading_zeros(lane a) { return (lane)_mm512_lzcnt_epi32(RAW(a)); }

#define LANE_PACKS_PAIRS
LANE_FUNCTION lane lane_dot(lane a, lane b, lane addend) { return (lane)_mm512_madd_epi16(RAW(a), RAW(b)) + addend; }

LANE_FUNCTION lane lane_if_less(lane a, lane b, lane x, lane y) {
    return (lane)_mm512_mask_blend_epi32(_mm512_cmplt_epi32_mask(RAW(a), RAW(b)), RAW(y), RAW(x));
}

LANE_FUNCTION lane lane_if_equal(lane a, lane b, lane x, lane y) {
    return (lane)_mm512_mask_blend_epi32(_mm512_cmpeq_epi32_mask(RAW(a), RAW(b)), RAW(y), RAW(x));
}

// The even and the odd places are multiplied apart, and one permutation picks a half of each product.
LANE_FUNCTION lane lane_product(lane a, lane b, uint32_t addend, unsigned n) {
    typedef uint64_t wide __attribute__((vector_size(64)));
    const lane high_halves = {1, 17, 3, 19, 5, 21, 7, 23, 9, 25, 11, 27, 13, 29, 15, 31};
    wide even = (wide)_mm512_mul_epi32(RAW(a), RAW(b)) + addend;
    wide odd = (wide)_mm512_mul_epi32(_mm512_shuffle_epi32(RAW(a), _MM_PERM_DDBB),
                                      _mm512_shuffle_epi32(RAW(b), _MM_PERM_DDBB)) +
               addend;
    if (!__builtin_constant_p(n) || n != 32) {
        __m512i up = _mm512_set1_epi64(32 - n);
        even = (wide)_mm512_sllv_epi64(RAW(even), up);
        odd = (wide)_mm512_sllv_epi64(RAW(odd), up);
    }
    return (lane)_mm512_permutex2var_epi32(RAW(even), RAW(high_halves), RAW(odd));
}

// Without optimisation GCC's gather is a macro, which passes its own unsigned mask as a signed number.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
LANE_FUNCTION lane lane_gather(const void *base, lane byte_offsets) {
    return (lane)_mm512_i32gather_epi32(RAW(byte_offsets), base, 1);
}
#pragma GCC diagnostic pop

LANE_FUNCTION lane lane_pick(lane a, lane places) { return (lane)_mm512_permutexvar_epi32(RAW(places), RAW(a)); }

LANE_FUNCTION lane lane_load(const void *texels, unsigned bytes) {
    return (lane)(bytes == 2   ? _mm512_cvtepu16_epi32(_mm256_loadu_si256(texels))
                  : bytes == 4 ? _mm512_loadu_si512(texels)
                               : _mm512_cvtepu8_epi32(_mm_loadu_si128(texels)));
}

LANE_FUNCTION void lane_store(void *texels, unsigned bytes, lane a) {
    if (bytes == 2)
        _mm256_storeu_si256(texels, _mm512_cvtepi32_epi16(RAW(a)));
    else if (bytes == 4)
        _mm512_storeu_si512(texels, RAW(a));
    else
        _mm_storeu_si128(texels, _mm512_cvtepi32_epi8(RAW(a)));
}

LANE_FUNCTION lane lane_pick_of_two(lane a, lane b, lane places) {
    return (lane)_mm512_permutex2var_epi32(RAW(a), RAW(places), RAW(b));
}

typedef __m512 floats;
#define FLOAT_CHOICE(a, b, relation, x, y) \
    (lane) _mm512_mask_blend_epi32(_mm512_cmp_ps_mask((floats)(a), (floats)(b), relation), RAW(y), RAW(x))

LANE_FUNCTION lane float_sqrt(lane a) { return (lane)_mm512_sqrt_ps((floats)a); }
LANE_FUNCTION lane float_floor(lane a) { return (lane)_mm512_floor_ps((floats)a); }
LANE_FUNCTION lane float_min(lane a, lane b) { return (lane)_mm512_min_ps((floats)b, (floats)a); }
LANE_FUNCTION lane float_max(lane a, lane b) { return (lane)_mm512_max_ps((floats)b, (floats)a); }
LANE_FUNCTION lane float_if_less(lane a, lane b, lane x, lane y) { return FLOAT_CHOICE(a, b, _CMP_LT_OQ, x, y); }

LANE_FUNCTION lane float_if_less_equal(lane a, lane b, lane x, lane y) { return FLOAT_CHOICE(a, b, _CMP_LE_OQ, x, y); }

LANE_FUNCTION lane float_if_equal(lane a, lane b, lane x, lane y) { return FLOAT_CHOICE(a, b, _CMP_EQ_OQ, x, y); }
