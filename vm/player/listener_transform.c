// The Fourier transform of the latest sound, in 16-bit integers, since a Cortex-M0 multiplies those in one instruction.
// The samples are first scaled up to fill the 16 bits, so a quiet sound is measured as finely as a loud one.
//
// During the transform, a complex number is one word: its real part plus 65536 times its imaginary part. One addition
// then adds both parts. After the first stage no part is larger than ONE, and no later stage raises the largest
// magnitude, so neither part overflows.
#include "listener_parts.h"

// A Cortex-M0 has only eight registers for arithmetic. A loop is faster in a function of its own, where its caller's
// variables do not compete for them, and the steps of a loop must not be calls, even at -Os.
#define LOOP static __attribute__((noinline))
#define STEP static inline __attribute__((always_inline))

enum { QUARTER_TURN = VVM_RECENT_SAMPLES / 4, POINT = 14, ONE = 1 << POINT, SMALLEST_SIZE = 64 };

_Static_assert(2 * VVM_MOST_BINS * VVM_HIGHEST_SAMPLE_RATE / VVM_DESKTOP_RATE <= VVM_RECENT_SAMPLES,
               "the longest window fits");

// round((ONE - 1) * sin(i / QUARTER_TURN * pi / 2)). A weight therefore stays below ONE.
static const uint16_t sines[QUARTER_TURN + 1] = {
    0,     50,    101,   151,   201,   251,   302,   352,   402,   452,   503,   553,   603,   653,   703,   754,
    804,   854,   904,   954,   1005,  1055,  1105,  1155,  1205,  1255,  1305,  1356,  1406,  1456,  1506,  1556,
    1606,  1656,  1706,  1756,  1806,  1856,  1906,  1956,  2005,  2055,  2105,  2155,  2205,  2255,  2304,  2354,
    2404,  2454,  2503,  2553,  2603,  2652,  2702,  2751,  2801,  2850,  2900,  2949,  2999,  3048,  3098,  3147,
    3196,  3245,  3295,  3344,  3393,  3442,  3491,  3540,  3590,  3639,  3688,  3737,  3785,  3834,  3883,  3932,
    3981,  4029,  4078,  4127,  4175,  4224,  4273,  4321,  4370,  4418,  4466,  4515,  4563,  4611,  4659,  4708,
    4756,  4804,  4852,  4900,  4948,  4996,  5044,  5091,  5139,  5187,  5234,  5282,  5330,  5377,  5425,  5472,
    5519,  5567,  5614,  5661,  5708,  5755,  5802,  5849,  5896,  5943,  5990,  6037,  6083,  6130,  6177,  6223,
    6270,  6316,  6362,  6409,  6455,  6501,  6547,  6593,  6639,  6685,  6731,  6777,  6822,  6868,  6914,  6959,
    7005,  7050,  7095,  7141,  7186,  7231,  7276,  7321,  7366,  7411,  7456,  7500,  7545,  7590,  7634,  7679,
    7723,  7767,  7811,  7856,  7900,  7944,  7988,  8031,  8075,  8119,  8162,  8206,  8249,  8293,  8336,  8379,
    8423,  8466,  8509,  8552,  8594,  8637,  8680,  8722,  8765,  8807,  8850,  8892,  8934,  8976,  9018,  9060,
    9102,  9144,  9185,  9227,  9268,  9310,  9351,  9392,  9433,  9475,  9515,  9556,  9597,  9638,  9678,  9719,
    9759,  9800,  9840,  9880,  9920,  9960,  10000, 10040, 10079, 10119, 10158, 10198, 10237, 10276, 10315, 10354,
    10393, 10432, 10471, 10509, 10548, 10586, 10625, 10663, 10701, 10739, 10777, 10815, 10852, 10890, 10927, 10965,
    11002, 11039, 11076, 11113, 11150, 11187, 11224, 11260, 11297, 11333, 11369, 11405, 11441, 11477, 11513, 11549,
    11585, 11620, 11655, 11691, 11726, 11761, 11796, 11831, 11865, 11900, 11934, 11969, 12003, 12037, 12071, 12105,
    12139, 12173, 12206, 12240, 12273, 12306, 12339, 12372, 12405, 12438, 12471, 12503, 12536, 12568, 12600, 12632,
    12664, 12696, 12728, 12759, 12791, 12822, 12853, 12884, 12915, 12946, 12977, 13008, 13038, 13069, 13099, 13129,
    13159, 13189, 13219, 13248, 13278, 13307, 13336, 13365, 13394, 13423, 13452, 13481, 13509, 13538, 13566, 13594,
    13622, 13650, 13678, 13705, 13733, 13760, 13787, 13814, 13841, 13868, 13895, 13921, 13948, 13974, 14000, 14026,
    14052, 14078, 14104, 14129, 14154, 14180, 14205, 14230, 14255, 14279, 14304, 14328, 14353, 14377, 14401, 14425,
    14449, 14472, 14496, 14519, 14542, 14565, 14588, 14611, 14634, 14656, 14679, 14701, 14723, 14745, 14767, 14788,
    14810, 14831, 14853, 14874, 14895, 14916, 14936, 14957, 14977, 14998, 15018, 15038, 15058, 15078, 15097, 15117,
    15136, 15155, 15174, 15193, 15212, 15230, 15249, 15267, 15285, 15303, 15321, 15339, 15356, 15374, 15391, 15408,
    15425, 15442, 15459, 15475, 15492, 15508, 15524, 15540, 15556, 15572, 15587, 15603, 15618, 15633, 15648, 15663,
    15678, 15692, 15706, 15721, 15735, 15749, 15762, 15776, 15790, 15803, 15816, 15829, 15842, 15855, 15867, 15880,
    15892, 15904, 15916, 15928, 15940, 15951, 15963, 15974, 15985, 15996, 16007, 16017, 16028, 16038, 16048, 16058,
    16068, 16078, 16088, 16097, 16106, 16115, 16124, 16133, 16142, 16150, 16159, 16167, 16175, 16183, 16191, 16198,
    16206, 16213, 16220, 16227, 16234, 16241, 16247, 16254, 16260, 16266, 16272, 16278, 16283, 16289, 16294, 16299,
    16304, 16309, 16314, 16318, 16323, 16327, 16331, 16335, 16339, 16342, 16346, 16349, 16352, 16355, 16358, 16361,
    16363, 16366, 16368, 16370, 16372, 16374, 16375, 16377, 16378, 16379, 16380, 16381, 16382, 16382, 16383, 16383,
    16383};

// Sets each bit that differs from the one below it in any of the words.
LOOP uint32_t changing_bits(const uint32_t *words, uint32_t count) {
    uint32_t changes = 0;
    while (count--)
        changes |= words[count] ^ words[count] << 1;
    return changes;
}

// Returns a number whose highest bit is that of the largest magnitude in the latest samples. It is 0 in silence.
static uint32_t bits_in_use(const vvm_microphone *microphone, uint32_t length) {
    const uint32_t start = (microphone->heard - length) % VVM_RECENT_SAMPLES,
                   room = (VVM_RECENT_SAMPLES - start + 1) / 2;
    const uint32_t pairs = (start % 2 + length + 1) / 2, before_wrap = pairs < room ? pairs : room;
    const uint32_t changes = changing_bits(microphone->recent_pairs + start / 2, before_wrap) |
                             changing_bits(microphone->recent_pairs, pairs - before_wrap);
    return ((changes | changes >> 16) & 0xFFFF) >> 1;
}

// Writes the first half of a window and its middle, with ONE for full weight. The second half is their mirror image.
LOOP void make_window(int16_t *weights, uint32_t length, vvm_window window) {
    const uint32_t step = ((2U * QUARTER_TURN << 16) - 1) / length;
    const int16_t *end = weights + length / 2 + 1;
    uint32_t place = 0;
    for (int16_t *at = weights; at != end; at++, place += step) {
        const uint16_t *pair = sines + (place >> 16);
        const uint32_t sine = 2U * pair[0] + ((uint32_t)(pair[1] - pair[0]) * (uint16_t)place >> 15);
        *at = (int16_t)(sine * sine >> 16);
    }
    // That was Hann's window, h. Blackman's is 0.36 h + 0.64 h^2.
    for (int16_t *at = weights; window != VVM_WINDOW_HANN && at != end; at++)
        *at = (int16_t)(window == VVM_WINDOW_RECTANGLE ? ONE : *at * (23593 + (*at * 41943 >> POINT)) >> 16);
}

// Replaces the half window in `out` with the weighted samples, shifted down.
LOOP void apply_window(int16_t *out, uint32_t length, const int16_t *ring, uint32_t start, int32_t shift) {
    uint32_t early = start, late = start + length;
    *out = (int16_t)(ring[early % VVM_RECENT_SAMPLES] * *out >> shift);
    for (int16_t *low = out + 1, *high = out + length - 1; low <= high; low++, high--) {
        const int32_t weight = (uint16_t)*low;
        *low = (int16_t)(ring[++early % VVM_RECENT_SAMPLES] * weight >> shift);
        *high = (int16_t)(ring[--late % VVM_RECENT_SAMPLES] * weight >> shift);
    }
}

STEP void swap(uint32_t *a, uint32_t *b) {
    const uint32_t kept = *a;
    *a = *b;
    *b = kept;
}

// Moves each word to the index that has its own index's bits in reverse order. Each step deals with the four indices
// that differ only in their lowest and highest bits.
LOOP void reverse_bits(uint32_t *words, uint32_t count) {
    const uint32_t half = count / 2;
    for (uint32_t i = 0, reversed = 0; i < half; i += 2) {
        swap(words + i + 1, words + reversed + half);
        if (i < reversed) {
            swap(words + i, words + reversed);
            swap(words + i + half + 1, words + reversed + half + 1);
        }
        uint32_t bit = half / 2;
        for (; reversed & bit; bit /= 2)
            reversed ^= bit;
        reversed |= bit;
    }
}

STEP int32_t real_of(uint32_t word) { return (int16_t)word; }
STEP int32_t imaginary_of(uint32_t word) { return (int32_t)(word - (uint32_t)real_of(word)) >> 16; }
STEP uint32_t word_of(int32_t real, int32_t imaginary) { return (uint32_t)real + ((uint32_t)imaginary << 16); }

typedef struct {
    int32_t cosine, sine;
} twiddle;

// The angle is less than three quarter turns.
STEP twiddle twiddle_at(uint32_t angle) {
    const int32_t sine = sines[angle % QUARTER_TURN], cosine = sines[QUARTER_TURN - angle % QUARTER_TURN];
    return angle < QUARTER_TURN       ? (twiddle){cosine, sine}
           : angle < 2 * QUARTER_TURN ? (twiddle){-sine, cosine}
                                      : (twiddle){-cosine, -sine};
}

// Turns a number clockwise, and divides it by 4, rounding down.
STEP uint32_t turn(uint32_t word, const twiddle *by) {
    const int32_t real = real_of(word), imaginary = imaginary_of(word);
    return word_of((real * by->cosine + imaginary * by->sine) >> 16, (imaginary * by->cosine - real * by->sine) >> 16);
}

// The radix-4 butterflies of one stage that share their twiddle factors. They divide by 4.
LOOP void combine_fours(uint32_t *first, uint32_t count, uint32_t quarter, const twiddle by[3]) {
    for (uint32_t done = 0; done != count; done += 4 * quarter) {
        uint32_t *at = first + done;
        const uint32_t b = turn(at[2 * quarter], &by[0]), d = turn(at[3 * quarter], &by[2]);
        const uint32_t odd_sum = b + d, odd_turned = word_of(imaginary_of(b - d), -real_of(b - d));
        const uint32_t c = turn(at[quarter], &by[1]), a = word_of(real_of(*at) >> 2, imaginary_of(*at) >> 2);
        at[0] = a + c + odd_sum + word_of(2, 2); // Only in this sum do the four roundings down not cancel.
        at[quarter] = a - c + odd_turned;
        at[2 * quarter] = a + c - odd_sum;
        at[3 * quarter] = a - c - odd_turned;
    }
}

// A count that is not a power of 4 needs one radix-2 stage. That does not divide, so the numbers must start halved.
static bool needs_pairs(uint32_t count) { return count & 0xAAAAAAAA; }

// Transforms complex numbers, and divides them by their count.
LOOP void transform_complex(uint32_t *words, uint32_t count) {
    reverse_bits(words, count);
    for (uint32_t *at = words, *end = words + (needs_pairs(count) ? count : 0); at != end; at += 2) {
        const uint32_t a = at[0], b = at[1];
        at[0] = a + b;
        at[1] = a - b;
    }
    for (uint32_t quarter = needs_pairs(count) ? 2 : 1; quarter < count; quarter *= 4) {
        for (uint32_t i = 0, angle = 0, step = QUARTER_TURN / quarter; i < quarter; i++, angle += step) {
            const twiddle by[] = {twiddle_at(angle), twiddle_at(2 * angle), twiddle_at(3 * angle)};
            combine_fours(words + i, count, quarter, by);
        }
    }
}

// The even samples were transformed as real parts and the odd ones as imaginary parts. This separates the two
// transforms, and joins them into that of the whole sound.
LOOP void join_halves(vvm_transform *out, uint32_t count) {
    const uint32_t step = 2 * QUARTER_TURN / count;
    out->words[count] = out->words[0];
    for (uint32_t low = 0, high = count, angle = 0; low <= high; low++, high--, angle += step) {
        const uint32_t a = out->words[low], b = out->words[high];
        const int32_t odd_real = imaginary_of(a) + imaginary_of(b), odd_imaginary = real_of(b) - real_of(a);
        const int32_t sine = sines[angle], cosine = sines[QUARTER_TURN - angle];
        const int32_t turned_real = (odd_real * cosine + odd_imaginary * sine) >> POINT;
        const int32_t turned_imaginary = (odd_imaginary * cosine - odd_real * sine) >> POINT;
        const int32_t real = (real_of(a) + real_of(b) + turned_real + 1) >> 1;
        const int32_t imaginary = (imaginary_of(a) - imaginary_of(b) + turned_imaginary + 1) >> 1;
        out->bins[low] = (vvm_bin){(int16_t)real, (int16_t)imaginary};
        out->bins[high] = (vvm_bin){(int16_t)(real - turned_real), (int16_t)(turned_imaginary - imaginary)};
    }
}

const vvm_transform *vvm_microphone_transform(vvm_microphone *microphone, uint32_t bins, vvm_window window) {
    vvm_transform *out = &microphone->transform;
    const uint32_t length = (2 * bins * microphone->rate + VVM_DESKTOP_RATE / 2) / VVM_DESKTOP_RATE;
    if (out->length == length && out->window == window && out->heard == microphone->heard)
        return out;
    out->length = length;
    out->window = window;
    out->heard = microphone->heard;
    for (out->size = SMALLEST_SIZE; out->size < length;)
        out->size *= 2;

    const uint32_t count = out->size / 2;
    uint32_t bits = bits_in_use(microphone, length);
    for (uint32_t i = bits ? length / 2 : 0; i <= count; i++)
        out->words[i] = 0;
    if (!bits)
        return out;
    // The samples are multiplied by 2^boost, which brings them up to ONE. A tapered window allows twice that, since the
    // first stage adds samples from half the size apart, whose weights together are less than ONE.
    int32_t boost = window == VVM_WINDOW_RECTANGLE ? -1 : 0;
    for (; bits < ONE; bits *= 2)
        boost++;
    make_window(out->samples, length, window);
    apply_window(out->samples, length, microphone->recent, microphone->heard - length,
                 POINT - boost + needs_pairs(count));
    // A pair of samples is now a word, to within a rounding error in its imaginary part.
    transform_complex(out->words, count);
    join_halves(out, count);
    out->exponent = -boost;
    for (uint32_t left = count; left > 1; left /= 2)
        out->exponent++;
    return out;
}
