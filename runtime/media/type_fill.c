// Computes one pixel of a colour glyph: the gradients of OpenType's COLR table, and the blend modes that it takes from
// the W3C's "Compositing and Blending".
#include "runtime/media/type_art.h"

// Finds the last of the circles, from the first centre at 0 to the second at 1, that passes through the point.
static double along_circles(const type_layer *fill, double x, double y, double dx, double dy) {
    const double radius = fill->sizes[0], growth = fill->sizes[1] - radius;
    const double a = dx * dx + dy * dy - growth * growth, b = x * dx + y * dy + radius * growth,
                 c = x * x + y * y - radius * radius;
    const double root = sqrt(b * b - a * c);
    const double one = a == 0 ? c / (2 * b) : (b + root) / a, other = a == 0 ? one : (b - root) / a;
    return fmax(radius + one * growth >= 0 ? one : NAN, radius + other * growth >= 0 ? other : NAN);
}

// The point's position on the gradient's line of colours. It is NaN where the gradient draws nothing.
static double position_of(const type_layer *fill, double x, double y) {
    const double dx = fill->points[1][0] - fill->points[0][0], dy = fill->points[1][1] - fill->points[0][1];
    x -= fill->points[0][0];
    y -= fill->points[0][1];
    if (fill->kind == TYPE_LINEAR)
        return (x * dx + y * dy) / (dx * dx + dy * dy);
    if (fill->kind == TYPE_RADIAL)
        return along_circles(fill, x, y, dx, dy);
    const double half_turns = atan2(y, x) / acos(-1);
    return (half_turns + (half_turns < 0 ? 2 : 0) - fill->sizes[0]) / (fill->sizes[1] - fill->sizes[0]);
}

type_colour type_fill_at(const type_layer *fill, double x, double y) {
    const type_stop *stop = fill->stops.items, *last = stop + fill->stops.count - 1;
    if (fill->kind == TYPE_SOLID)
        return stop->colour;
    double at = position_of(fill, x, y);
    if (fill->extend != FT_COLR_PAINT_EXTEND_PAD && stop != last) {
        const double span = last->offset - stop->offset, laps = (at - stop->offset) / span;
        at = stop->offset +
             span * (fill->extend == FT_COLR_PAINT_EXTEND_REPEAT ? laps - floor(laps) : fabs(remainder(laps, 2)));
    }
    if (isnan(at))
        return (type_colour){0};
    if (at < stop->offset || at >= last->offset)
        return at < stop->offset ? stop->colour : last->colour;
    while (at >= stop[1].offset)
        stop++;
    const float share = (float)((at - stop->offset) / (stop[1].offset - stop->offset));
    type_colour mixed = stop->colour;
    for (int c = 0; c < 4; c++)
        mixed.rgba[c] += share * (stop[1].colour.rgba[c] - mixed.rgba[c]);
    return mixed;
}

static float hard_light(float s, float b) { return s <= 0.5F ? 2 * s * b : 1 - 2 * (1 - s) * (1 - b); }

static float soft_light(float s, float b) {
    const float lifted = b <= 0.25F ? ((16 * b - 12) * b + 4) * b : sqrtf(b);
    return b + (2 * s - 1) * (s <= 0.5F ? b * (1 - b) : lifted - b);
}

static float blend_channel(FT_Composite_Mode mode, float s, float b) {
    switch (mode) {
    case FT_COLR_COMPOSITE_SCREEN: return s + b - s * b;
    case FT_COLR_COMPOSITE_OVERLAY: return hard_light(b, s);
    case FT_COLR_COMPOSITE_DARKEN: return fminf(s, b);
    case FT_COLR_COMPOSITE_LIGHTEN: return fmaxf(s, b);
    case FT_COLR_COMPOSITE_COLOR_DODGE: return b <= 0 ? 0 : s >= 1 ? 1 : fminf(1, b / (1 - s));
    case FT_COLR_COMPOSITE_COLOR_BURN: return b >= 1 ? 1 : s <= 0 ? 0 : 1 - fminf(1, (1 - b) / s);
    case FT_COLR_COMPOSITE_HARD_LIGHT: return hard_light(s, b);
    case FT_COLR_COMPOSITE_SOFT_LIGHT: return soft_light(s, b);
    case FT_COLR_COMPOSITE_DIFFERENCE: return fabsf(s - b);
    case FT_COLR_COMPOSITE_EXCLUSION: return s + b - 2 * s * b;
    default: return s * b;
    }
}

static float least_of(const float *rgb) { return fminf(rgb[0], fminf(rgb[1], rgb[2])); }
static float most_of(const float *rgb) { return fmaxf(rgb[0], fmaxf(rgb[1], rgb[2])); }
static float luminosity_of(const float *rgb) { return 0.3F * rgb[0] + 0.59F * rgb[1] + 0.11F * rgb[2]; }

// Takes the hue, the saturation and the luminosity each from one of the two colours.
static void blend_together(FT_Composite_Mode mode, const float *s, const float *b, float *out) {
    const float *hue = mode == FT_COLR_COMPOSITE_HSL_HUE || mode == FT_COLR_COMPOSITE_HSL_COLOR ? s : b;
    const float *vivid = mode == FT_COLR_COMPOSITE_HSL_SATURATION || mode == FT_COLR_COMPOSITE_HSL_COLOR ? s : b;
    const float light = luminosity_of(mode == FT_COLR_COMPOSITE_HSL_LUMINOSITY ? s : b);
    const float range = most_of(hue) - least_of(hue), gain = range > 0 ? (most_of(vivid) - least_of(vivid)) / range : 0;
    for (int c = 0; c < 3; c++)
        out[c] = (hue[c] - luminosity_of(hue)) * gain;
    const float below = -least_of(out), above = most_of(out);
    const float fit = fminf(below > light ? light / below : 1, above > 1 - light ? (1 - light) / above : 1);
    for (int c = 0; c < 3; c++)
        out[c] = light + out[c] * fit;
}

type_colour type_blend(FT_Composite_Mode mode, type_colour source, type_colour backdrop) {
    const float *s = source.rgba, *b = backdrop.rgba, sa = s[3], ba = b[3];
    type_colour out;
    if (mode <= FT_COLR_COMPOSITE_PLUS) {
        // How much of the source and of the backdrop each of Porter and Duff's operators keeps, in the table's order.
        const float shares[][2] = {{0, 0},       {1, 0},           {0, 1},      {1, 1 - sa}, {1 - ba, 1},
                                   {ba, 0},      {0, sa},          {1 - ba, 0}, {0, 1 - sa}, {ba, 1 - sa},
                                   {1 - ba, sa}, {1 - ba, 1 - sa}, {1, 1}};
        for (int c = 0; c < 4; c++)
            out.rgba[c] = fminf(shares[mode][0] * s[c] + shares[mode][1] * b[c], 1);
        return out;
    }
    float plain[2][3], mixed[3];
    for (int c = 0; c < 3; c++) {
        plain[0][c] = sa > 0 ? s[c] / sa : 0;
        plain[1][c] = ba > 0 ? b[c] / ba : 0;
        mixed[c] = blend_channel(mode, plain[0][c], plain[1][c]);
    }
    if (mode >= FT_COLR_COMPOSITE_HSL_HUE)
        blend_together(mode, plain[0], plain[1], mixed);
    for (int c = 0; c < 4; c++)
        out.rgba[c] = s[c] * (1 - ba) + b[c] * (1 - sa) + sa * ba * (c < 3 ? mixed[c] : 1);
    return out;
}
