// Plasma, aurora and trails by hand, as a firmware's author would write them over the VM's own primitives. Each draws
// the same picture as its program, into 16-bit linear RGB.
#pragma once

#define VVM_LANES 1
#define LANE_INLINE_ALL // The baselines spend flash on speed wherever they can.
#include "real.h"
#include "span/noise.h"
#include "span/short.h"
#include "span/show.h"
#include "span/texels.h"

enum { SIDE = 64, CHANNELS = 3, Q24 = 1 << 24, Q28 = 1 << 28 };
// A palette's entries, and the point of a position among them that is a Q28 from 0 to 1.
enum { PALETTE_LENGTH = 65, PALETTE_POINT = 22 };

typedef struct {
    uint16_t pixels[SIDE][SIDE][CHANNELS];
    const uint16_t *palette; // The program's own, one channel after another.
    unsigned tick;
    double time, dt;
} stage;

// Plain: what changes once a frame is worked out once a frame. Tuned: also what changes once a row or a column, and
// every rewrite that the compiler makes. tuned_prepare fills its tables of what never changes.
void plain_plasma(stage *s), plain_aurora(stage *s), plain_trails(stage *s);
void tuned_plasma(stage *s), tuned_aurora(stage *s), tuned_trails(stage *s), tuned_prepare(void);

#define TAU 6.283185307179586
#define FIXED(x, point) ((lane)(int32_t)((x) * (1 << (point))))

// The baselines get their sines and products here, so that they can be given the cheapest that the VM has. A sine is a
// Q28, from Q32 turns. A product is the high half of the whole one.
LANE_FUNCTION lane sine(lane turns) { return fixed_sine(turns); }
// Plasma can take the short sine, which the compiler gives it too.
LANE_FUNCTION lane rough_sine(lane turns) { return lane_sar(short_sine(turns), 2); }
LANE_FUNCTION lane cosine(lane turns) { return sine(turns + (1U << 30)); }
LANE_FUNCTION lane product(lane a, lane b) { return lane_high(a, b); }
LANE_FUNCTION lane product_add(lane a, lane b, lane addend) { return lane_high_add(a, b, addend); }

// A pixel's x, as a Q24; a row's y is its negative.
LANE_FUNCTION lane position_of(uint32_t i) { return (2 * i + 1 - SIDE) * (Q24 / SIDE); }

static inline lane phase_of(double turns) { return (lane)((turns - vvm_floor(turns)) * 4294967296.0); }

// `factor` times a Q24, as the turns of that many radians.
#define TURNS(q24, factor) lane_product(q24, FIXED((factor) / TAU, 30), 0, 22)

LANE_FUNCTION void paint(const stage *s, uint16_t *pixel, lane shade) {
    const lane at = lane_up_to(shade, Q28) >> (PALETTE_POINT - 12);
    const palette_mix by = palette_mix_of(at & 4095);
#pragma GCC unroll 3
    for (size_t k = 0; k < CHANNELS; k++)
        pixel[k] = (uint16_t)(palette_mixed(s->palette + k * (PALETTE_LENGTH + 1) + (at >> 12), by) >> 12);
}

// A noise of the program's, with its coordinates' points and its seed's salt. It keeps its cell from call to call.
#define MIXED(h) VVM_HASH_MIX(h)
#define SALT(seed) MIXED(MIXED(MIXED((seed) + 0x68E31DA4U)))
#define NOISE_WORDS(point, salt) ((const uint16_t[]){point, point, 20, (uint16_t)(salt), (uint16_t)((salt) >> 16)})

static inline void start_noise(noise_cell *cell, uint32_t seed, double depth) {
    uint32_t salt = SALT(seed);
    noise_start(cell, Q28, FIXED(depth - 1024 * vvm_floor(depth / 1024), 20), NOISE_WORDS(0, salt));
}

typedef struct {
    noise_cell bends[2], octaves[2];
    lane turn, scale;
} sheet;

static inline void start_sheets(sheet sheets[3], double time) {
    for (uint32_t k = 0; k < 3; k++) {
        start_noise(&sheets[k].bends[0], 10 + k, 0.2 * time);
        start_noise(&sheets[k].bends[1], 20 + k, 0.2 * time);
        start_noise(&sheets[k].octaves[0], k, 0.2 * time);
        start_noise(&sheets[k].octaves[1], k + 1013, 0.4 * time);
        sheets[k].turn = phase_of((0.01 + 0.007 * k) * time);
        sheets[k].scale = FIXED(1.5 + 0.5 * k, 28);
    }
}

// The pixel's own part of the aurora's angle, in turns.
LANE_FUNCTION lane aurora_turns(lane x, lane y, lane radius) {
    return fixed_turns(fixed_atan2(y, x), 29) + lane_product(radius, FIXED(0.15, 30), 0, 26);
}

// A noise from 0 to 1, as a Q27, from a Q28 about 0.
LANE_FUNCTION lane unit_noise(lane value, lane gain) { return lane_up_to(product_add(value, gain, 1 << 26), 1 << 27); }

// A sheet's light, as a Q27, at a point of its own that is a Q24.
LANE_FUNCTION lane sheet_light(sheet *each, lane x, lane y) {
    lane bent[] = {x, y};
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++)
        bent[k] = product_add(unit_noise(noise_value(&each->bends[k], x, y, NOISE_WORDS(24, 0)), FIXED(0.95 * 2, 30)),
                              FIXED(0.8, 29), bent[k]);
    lane sum = noise_value(&each->octaves[0], bent[0], bent[1], NOISE_WORDS(24, 0)) +
               lane_sar(noise_value(&each->octaves[1], bent[0], bent[1], NOISE_WORDS(23, 0)), 1);
    return unit_noise(sum, FIXED(0.95 / 1.5 * 2, 30));
}

LANE_FUNCTION lane aurora_shade(lane light) { return fixed_smooth(product(light - (1 << 26), FIXED(1 / 0.3, 29)), 24); }

typedef struct {
    lane spots[3][2]; // Q24.
    lane fade;        // Q30.
    lane drift;       // Texels upstream for each unit of slope, as a Q21.
    noise_line flow;
    const uint16_t *last;
    uint16_t *next;
} trails;

static inline void start_trails(trails *t, const stage *s, uint16_t planes[2][SIDE + 1][SIDE][CHANNELS]) {
    for (int k = 0; k < 3; k++) {
        t->spots[k][0] = product(sine(phase_of(((0.9 + 0.31 * k) * s->time + k) / TAU)), FIXED(0.7, 28));
        t->spots[k][1] = product(sine(phase_of((0.7 + 0.23 * k) * s->time / TAU + 0.25)), FIXED(0.7, 28));
    }
    t->fade = FIXED(vvm_exp(-1.3862943611198906 * s->dt), 30);
    t->drift = FIXED(-0.3 * 0.95 * 2 * s->dt * SIDE / 2, 21);
    start_noise(&t->flow.cell, 0, 0.3 * s->time);
    t->last = planes[s->tick & 1][0][0];
    t->next = planes[~s->tick & 1][0][0];
}

// Beyond this in x or in y, a spot covers nothing.
#define SPOT_REACH FIXED(0.06 + 1.2 / SIDE, 24)

// Adds spot `k` to the ink, whose last is the coverage; Q28.
LANE_FUNCTION void add_spot(lane ink[CHANNELS + 1], int k, lane across, lane up) {
    if (lane_max(lane_abs(across), lane_abs(up)) > SPOT_REACH)
        return;
    lane cover = fixed_smooth(lane_mul(SPOT_REACH - fixed_hypot(across, up, 24, 24), FIXED(SIDE / 2.4, 24), 24), 24);
    for (int c = 0; c < CHANNELS; c++)
        ink[c] += c == k ? cover : cover / 5;
    ink[CHANNELS] = lane_min(ink[CHANNELS] + cover, Q28);
}

// Lays the ink over the last frame, read where the flow comes from, in both the next frame and the pixel.
LANE_FUNCTION void carry_trails(trails *t, const lane ink[CHANNELS + 1], lane_codes slopes, uint32_t column,
                                uint32_t row, uint16_t *pixel) {
    lane x = lane_up_to(product_add(slopes.second, t->drift, column << 16), (SIDE - 1) << 16);
    lane y = lane_up_to(product_add(slopes.first, t->drift, row << 16), (SIDE - 1) << 16);
    const uint16_t *upper = t->last + (size_t)((y >> 16) * SIDE + (x >> 16)) * CHANNELS,
                   *lower = upper + (size_t)SIDE * CHANNELS;
    weights by = weigh(x, y);
    lane keep = product(t->fade, (Q28 - ink[CHANNELS]) << 2) << 2;
#pragma GCC unroll 3
    for (int c = 0; c < CHANNELS; c++) {
        lane old =
            blend_codes((lane_codes){upper[c], upper[CHANNELS + c]}, (lane_codes){lower[c], lower[CHANNELS + c]}, by);
        *t->next++ = pixel[c] = (uint16_t)to_code(ink[c] + (product(old, keep) << 2), 12);
    }
}
