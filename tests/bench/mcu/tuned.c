// The baselines with the compiler's own rewrites. The main one splits sin(a + b), where a never changes at a pixel and
// b is the same along a row, into two products: sin a cos b + cos a sin b.
#include "effects.h"

typedef struct {
    lane cos, sin;
} arrow;

// What never changes, as Q28s.
static arrow plasma_slants[SIDE], plasma_rings[SIDE][SIDE], aurora_points[SIDE][SIDE];

LANE_FUNCTION arrow arrow_at(lane turns) { return (arrow){cosine(turns), sine(turns)}; }

// `length` is a Q28, and the result has `point` fraction bits, from 24 to 30.
LANE_FUNCTION arrow long_arrow_at(lane turns, lane length, unsigned point) {
    return (arrow){product(cosine(turns), length) << (point - 24), product(sine(turns), length) << (point - 24)};
}

// Adds the sine of the sum of two arrows' angles, times their lengths.
LANE_FUNCTION lane add_sine(lane sum, arrow a, arrow b) {
    return product_add(a.sin, b.cos, product_add(a.cos, b.sin, sum));
}

void tuned_prepare(void) {
    for (uint32_t row = 0; row < SIDE; row++) {
        plasma_slants[row] = arrow_at(TURNS(position_of(row), 3));
        for (uint32_t column = 0; column < SIDE; column++) {
            lane x = position_of(column), y = -position_of(row), radius = fixed_hypot(x, y, 24, 28);
            plasma_rings[row][column] = arrow_at(TURNS(radius >> 4, 6));
            aurora_points[row][column] = long_arrow_at(aurora_turns(x, y, radius), radius, 28);
        }
    }
}

// Each wave is added as a Q25, which is an eighth of it as a Q28.
void tuned_plasma(stage *s) {
    const lane phases[] = {phase_of(s->time / TAU), phase_of(-1.3 * s->time / TAU), phase_of(0.7 * s->time / TAU),
                           phase_of(-2 * s->time / TAU)};
    const arrow ring = long_arrow_at(phases[3], Q28, 29);
    struct {
        lane wave;
        arrow slant;
    } columns[SIDE];
    for (uint32_t column = 0; column < SIDE; column++) {
        columns[column].wave = Q28 / 2 + lane_sar(rough_sine(TURNS(position_of(column), 5) + phases[0]), 3);
        columns[column].slant = plasma_slants[column];
    }
    for (uint32_t row = 0; row < SIDE; row++) {
        const lane y = -position_of(row), down = lane_sar(rough_sine(TURNS(y, 4) + phases[1]), 3);
        const arrow diagonal = long_arrow_at(TURNS(y, 3) + phases[2], Q28, 29);
        for (uint32_t column = 0; column < SIDE; column++) {
            lane shade = add_sine(columns[column].wave + down, columns[column].slant, diagonal);
            paint(s, s->pixels[row][column], add_sine(shade, plasma_rings[row][column], ring));
        }
    }
}

// Each sheet turns and scales a pixel's point.
void tuned_aurora(stage *s) {
    sheet sheets[3];
    arrow turns[3], quarters[3];
    start_sheets(sheets, s->time);
    for (int k = 0; k < 3; k++) {
        turns[k] = long_arrow_at(sheets[k].turn, sheets[k].scale, 28);
        quarters[k] = (arrow){-turns[k].sin, turns[k].cos}; // A quarter turn on, so that the sine is a cosine.
    }
    for (uint32_t row = 0; row < SIDE; row++) {
        for (uint32_t column = 0; column < SIDE; column++) {
            const arrow point = aurora_points[row][column];
            lane light = 0;
#pragma GCC unroll 3
            for (int k = 0; k < 3; k++)
                light = lane_max(
                    light, sheet_light(&sheets[k], add_sine(0, point, quarters[k]), add_sine(0, point, turns[k])));
            paint(s, s->pixels[row][column], aurora_shade(light));
        }
    }
}

LANE_FUNCTION lane_codes slopes_at(trails *t, uint32_t column) {
    return noise_along(&t->flow, position_of(column), NOISE_WORDS(23, 0)).slopes;
}

void tuned_trails(stage *s) {
    static uint16_t planes[2][SIDE + 1][SIDE][CHANNELS];
    trails t;
    start_trails(&t, s, planes);
    for (uint32_t row = 0; row < SIDE; row++) {
        lane ups[3];
        bool spotted = false;
        t.flow.y = -position_of(row);
        t.flow.cell.column = Q28; // No pixel's, so that the row starts afresh.
        for (int k = 0; k < 3; k++) {
            ups[k] = -position_of(row) - t.spots[k][1];
            spotted |= lane_abs(ups[k]) <= SPOT_REACH;
        }
        for (uint32_t column = 0; column < SIDE && !spotted; column++)
            carry_trails(&t, (const lane[CHANNELS + 1]){0}, slopes_at(&t, column), column, row, s->pixels[row][column]);
        for (uint32_t column = 0; column < SIDE && spotted; column++) {
            lane ink[CHANNELS + 1] = {0};
#pragma GCC unroll 3
            for (int k = 0; k < 3; k++)
                add_spot(ink, k, position_of(column) - t.spots[k][0], ups[k]);
            carry_trails(&t, ink, slopes_at(&t, column), column, row, s->pixels[row][column]);
        }
    }
}
