#include "effects.h"

void plain_plasma(stage *s) {
    const lane phases[] = {phase_of(s->time / TAU), phase_of(-1.3 * s->time / TAU), phase_of(0.7 * s->time / TAU),
                           phase_of(-2 * s->time / TAU)};
    for (uint32_t row = 0; row < SIDE; row++) {
        for (uint32_t column = 0; column < SIDE; column++) {
            lane x = position_of(column), y = -position_of(row);
            lane waves = rough_sine(TURNS(x, 5) + phases[0]) + rough_sine(TURNS(y, 4) + phases[1]) +
                         rough_sine(TURNS(x + y, 3) + phases[2]) +
                         rough_sine(TURNS(fixed_hypot(x, y, 24, 24), 6) + phases[3]);
            paint(s, s->pixels[row][column], Q28 / 2 + lane_sar(waves, 3));
        }
    }
}

void plain_aurora(stage *s) {
    sheet sheets[3];
    start_sheets(sheets, s->time);
    for (uint32_t row = 0; row < SIDE; row++) {
        for (uint32_t column = 0; column < SIDE; column++) {
            lane x = position_of(column), y = -position_of(row), radius = fixed_hypot(x, y, 24, 28);
            lane turns = aurora_turns(x, y, radius), light = 0;
            for (sheet *each = sheets; each != sheets + 3; each++) {
                lane reach = product(radius, each->scale) << 4, angle = turns + each->turn;
                light = lane_max(light, sheet_light(each, product(cosine(angle), reach), product(sine(angle), reach)));
            }
            paint(s, s->pixels[row][column], aurora_shade(light));
        }
    }
}

void plain_trails(stage *s) {
    static uint16_t planes[2][SIDE + 1][SIDE][CHANNELS];
    trails t;
    start_trails(&t, s, planes);
    for (uint32_t row = 0; row < SIDE; row++) {
        for (uint32_t column = 0; column < SIDE; column++) {
            lane ink[CHANNELS + 1] = {0};
#pragma GCC unroll 3
            for (int k = 0; k < 3; k++)
                add_spot(ink, k, position_of(column) - t.spots[k][0], -position_of(row) - t.spots[k][1]);
            lane_codes slopes =
                noise_gradient(&t.flow.cell, position_of(column), -position_of(row), NOISE_WORDS(23, 0));
            carry_trails(&t, ink, slopes, column, row, s->pixels[row][column]);
        }
    }
}
