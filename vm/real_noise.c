// Noise and `random` of doubles. The rules at the top of real.h and real.c hold here too.
#include "lattice.h"
#include "real.h"

// The hash of the lattice point at the whole numbers `below`, or of the neighbour that the bits of `corner` name.
static uint32_t hash_corner(uint32_t salt, const uint32_t below[3], unsigned corner) {
    static const uint32_t factors[] = {VVM_HASH_X, VVM_HASH_Y, VVM_HASH_Z};
    for (unsigned axis = 0; axis < 3; axis++)
        salt ^= ((below[axis] + (corner >> axis & 1)) & VVM_LATTICE_MASK) * factors[axis];
    return VVM_HASH_MIX(salt);
}

static uint32_t cell_of(double whole) { return vvm_exponent_of(whole) < 51 ? vvm_low_bits(whole) : 0; }

static void find_cell(const double at[3], uint32_t below[3], double offsets[3]) {
    for (unsigned axis = 0; axis < 3; axis++) {
        const double whole = vvm_floor(at[axis]);
        below[axis] = cell_of(whole);
        offsets[axis] = at[axis] - whole;
    }
}

// Sixteen bits, which every back end holds exactly.
double vvm_random_of_cell(uint32_t salt, const uint32_t cells[3], uint32_t mask) {
    static const uint32_t factors[] = {VVM_HASH_X, VVM_HASH_Y, VVM_HASH_Z};
    for (unsigned axis = 0; axis < 3; axis++)
        salt ^= (VVM_CELL_CODE(cells[axis], 0U - (cells[axis] >> 31)) & mask) * factors[axis];
    const uint32_t hash = VVM_HASH_MIX(salt);
    return (VVM_HASH_MIX(hash) >> 16) / 65536.0;
}

double vvm_random(uint32_t salt, const double at[3], uint32_t mask) {
    uint32_t cells[3];
    for (unsigned axis = 0; axis < 3; axis++)
        cells[axis] = cell_of(vvm_floor(at[axis]));
    return vvm_random_of_cell(salt, cells, mask);
}

void vvm_noise(uint32_t salt, const double at[3], double parts[4], unsigned count) {
    static const uint8_t slope_shifts[] = {0, 16, 8};
    uint32_t below[3];
    double offsets[3], fades[3], fade_slopes[3];
    unsigned weightless = 0; // A bit for each axis whose far corners add nothing.
    find_cell(at, below, offsets);
    for (unsigned axis = 0; axis < 3; axis++) {
        const double t = offsets[axis];
        fades[axis] = t * t * t * (t * (6 * t - 15) + 10);
        fade_slopes[axis] = count > 1 ? 30 * t * t * (t - 1) * (t - 1) : 0;
        weightless |= (unsigned)(count == 1 && !vvm_is_not_zero(t)) << axis;
    }
    for (unsigned part = 0; part < 4; part++)
        parts[part] = 0;
    for (unsigned corner = 0; corner < 8; corner++) {
        if (corner & weightless)
            continue;
        const uint32_t hash = hash_corner(salt, below, corner);
        double height = 0, weights[3], weighted_slopes[3], weight_slopes[3];
        for (unsigned axis = 0; axis < 3; axis++) {
            const unsigned side = corner >> axis & 1;
            const double slope = (int32_t)(hash << slope_shifts[axis]) / 2147483648.0;
            height += slope * (offsets[axis] - side);
            weights[axis] = side ? fades[axis] : 1 - fades[axis];
            weighted_slopes[axis] = count > 1 ? slope * weights[axis] : 0;
            weight_slopes[axis] = side ? fade_slopes[axis] : -fade_slopes[axis];
        }
        for (unsigned part = 0; part < count; part++) {
            double weight = 1;
            for (unsigned axis = 0; axis < 3; axis++)
                weight *= axis + 1 == part ? 1 : weights[axis];
            parts[part] += weight * (part ? weighted_slopes[part - 1] + height * weight_slopes[part - 1] : height);
        }
    }
}
