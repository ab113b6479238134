// The constants are those of ITU-R BT.2100, and the level of white is that of BT.2408.
#include "runtime/media/colour.h"

#include "ir/maths.h"

#include <math.h>

#define WHITE_NITS 203.0 // The brightness of a sheet of paper in HDR. It is 1 before highlights are compressed.
#define PEAK_NITS 1000.0 // The display that phones grade for.
#define KNEE 0.5F        // HDR light below this is left as it is.

// The cofactor of one element of a matrix.
static double cofactor(double m[3][3], int row, int column) {
    const int r1 = (row + 1) % 3, r2 = (row + 2) % 3, c1 = (column + 1) % 3, c2 = (column + 2) % 3;
    return m[r1][c1] * m[r2][c2] - m[r1][c2] * m[r2][c1];
}

// Solves m × out = vector.
static void solve(double m[3][3], const double vector[3], double out[3]) {
    const double determinant = m[0][0] * cofactor(m, 0, 0) + m[0][1] * cofactor(m, 0, 1) + m[0][2] * cofactor(m, 0, 2);
    for (int i = 0; i < 3; i++)
        out[i] = (vector[0] * cofactor(m, 0, i) + vector[1] * cofactor(m, 1, i) + vector[2] * cofactor(m, 2, i)) /
                 determinant;
}

// Each column is a primary's X, Y and Z, scaled so that the three add up to the white D65.
static void matrix_to_xyz(const double xy[3][2], double out[3][3]) {
    static const double white[3] = {0.3127 / 0.3290, 1, (1 - 0.3127 - 0.3290) / 0.3290};
    for (int i = 0; i < 3; i++) {
        out[0][i] = xy[i][0];
        out[1][i] = xy[i][1];
        out[2][i] = 1 - xy[i][0] - xy[i][1];
    }
    double scales[3];
    solve(out, white, scales);
    for (int i = 0; i < 9; i++)
        out[i / 3][i % 3] *= scales[i % 3];
}

void colour_set_primaries(colour_space *space, const double xy[3][2]) {
    static const double srgb_primaries[3][2] = {{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}};
    double own[3][3], srgb[3][3], column[3];
    matrix_to_xyz(xy, own);
    matrix_to_xyz(srgb_primaries, srgb);
    for (int i = 0; i < 3; i++) {
        solve(srgb, (const double[]){own[0][i], own[1][i], own[2][i]}, column);
        space->primaries[i] = (colour_pixel){(float)column[0], (float)column[1], (float)column[2], 0};
    }
    space->has_matrix = true;
}

static double pq_nits(double code) {
    const double power = pow(code, 32.0 / 2523);
    return 10000 * pow(fmax(power - 107.0 / 128, 0) / (2413.0 / 128 - 2392.0 / 128 * power), 8192.0 / 1305);
}

static double hlg_scene_light(double code) {
    return code <= 0.5 ? code * code / 3 : (exp((code - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

double colour_decode(colour_curve curve, double code) {
    switch (curve) {
    case CURVE_SRGB: return ir_srgb_decode(code);
    case CURVE_LINEAR: break;
    case CURVE_GAMMA_22: return pow(code, 2.2);
    case CURVE_GAMMA_28: return pow(code, 2.8);
    case CURVE_PQ: return pq_nits(code) / WHITE_NITS;
    case CURVE_HLG: return hlg_scene_light(code);
    }
    return code;
}

// HLG records the light of the scene, which a display shows with its luminance raised to the power 1.2.
static float hlg_display_gain(colour_pixel scene) {
    return (float)(PEAK_NITS / WHITE_NITS) * powf(0.2627F * scene[0] + 0.6780F * scene[1] + 0.0593F * scene[2], 0.2F);
}

// Bends the light above the knee so that the peak comes to 1. One gain serves all three channels, so hues are kept.
static float highlight_gain(float brightest) {
    if (brightest <= KNEE)
        return 1;
    const float peak = ((float)(PEAK_NITS / WHITE_NITS) - KNEE) / (1 - KNEE), above = (brightest - KNEE) / (1 - KNEE);
    const float bent = above < peak ? above * (1 + above / (peak * peak)) / (1 + above) : 1;
    return (KNEE + (1 - KNEE) * bent) / brightest;
}

static colour_pixel clip(colour_pixel light) {
    const colour_pixel one = {1, 1, 1, 1};
    return (colour_pixel)(((colour_codes)light & (light > 0) & (light < one)) | ((colour_codes)one & (light >= one)));
}

// Each step has a loop of its own, so that the processor can work on many pixels at once.
void colour_convert(const colour_space *space, colour_pixel *pixels, size_t count) {
    const bool is_hdr = space->curve == CURVE_PQ || space->curve == CURVE_HLG;
    const colour_pixel *const end = pixels + count;
    const colour_pixel red = space->primaries[0], green = space->primaries[1], blue = space->primaries[2];
    const colour_pixel colour = {1, 1, 1, 0}, alpha = {0, 0, 0, 1};
    for (colour_pixel *at = pixels; space->curve == CURVE_HLG && at < end; at++)
        *at *= hlg_display_gain(*at) * colour + alpha;
    for (colour_pixel *at = pixels; space->has_matrix && at < end; at++)
        *at = (*at)[0] * red + (*at)[1] * green + (*at)[2] * blue + *at * alpha;
    for (colour_pixel *at = pixels; is_hdr && at < end; at++) {
        const float brighter = (*at)[0] > (*at)[1] ? (*at)[0] : (*at)[1];
        *at *= highlight_gain(brighter > (*at)[2] ? brighter : (*at)[2]) * colour + alpha;
    }
    for (colour_pixel *at = pixels; (is_hdr || space->has_matrix) && at < end; at++)
        *at = clip(*at);
}
