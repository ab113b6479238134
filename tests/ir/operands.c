#include "tests/ir/operands.h"

#include "ir/base/vec.h"
#include "vm/real.h"

#include <float.h>
#include <math.h>

// Each is also used with a minus sign.
static const double awkward[] = {0,
                                 DBL_TRUE_MIN,
                                 1e-310,
                                 DBL_MIN,
                                 1e-160,
                                 1e-20,
                                 0.25,
                                 1.0 / 3,
                                 0.5,
                                 1 - DBL_EPSILON / 2,
                                 1,
                                 1 + DBL_EPSILON,
                                 1.5,
                                 1.5707963267948966,
                                 2,
                                 3.141592653589793,
                                 4,
                                 27,
                                 64,
                                 65,
                                 80,
                                 81,
                                 700,
                                 745,
                                 1023.5,
                                 1024,
                                 0x1p31,
                                 0x1p32,
                                 0x1p50 - 1,
                                 0x1p50,
                                 0x1p51 - 0.25,
                                 0x1p51,
                                 0x1p52 - 0.5,
                                 0x1p52,
                                 0x1p63,
                                 1e160,
                                 0x1p1023,
                                 DBL_MAX,
                                 INFINITY,
                                 NAN};

enum { AWKWARD = 2 * COUNT_OF(awkward) };

static double awkward_at(uint64_t place) {
    return place % 2 ? -awkward[place % AWKWARD / 2] : awkward[place % AWKWARD / 2];
}

static uint64_t next_bits(uint64_t *state) {
    *state = *state * 0xD1342543DE82EF95U + 1;
    return *state ^ *state >> 32;
}

static double next_number(uint64_t *state) {
    const uint64_t kind = next_bits(state) % 8, bits = next_bits(state);
    const double fraction = (double)(bits >> 11) * 0x1p-52 - 1;
    switch (kind) {
    case 0: return vvm_from_bits(bits);
    case 1: return awkward_at(bits);
    case 2: return round(fraction * 300) / 4;
    case 3: return ldexp(fraction, (int)(bits % 128) - 64);
    case 4: return fraction * 100;
    default: return fraction * 4;
    }
}

void operands_fill(uint64_t seed, uint32_t count, double *a, double *b, double *c) {
    for (uint32_t i = 0; i < count; i++) {
        a[i] = i < AWKWARD * AWKWARD ? awkward_at(i) : next_number(&seed);
        b[i] = i < AWKWARD * AWKWARD ? awkward_at(i / AWKWARD) : next_number(&seed);
        c[i] = next_number(&seed);
    }
}

bool operands_same_bits(double a, double b) { return isnan(a) ? isnan(b) : vvm_bits_of(a) == vvm_bits_of(b); }
