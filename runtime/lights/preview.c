#include "runtime/lights/preview.h"

#include <math.h>
#include <string.h>

enum { MOST_SIDE = 128, UNLIT = 22, GROUND = 6, TURN_SECONDS = 20, STRIP_ROW = 64, MANY_LIGHTS = 16384 };
#define TILT 0.3        // Radians that the eye is above a turning model.
#define DENSE_PITCH 1.2 // Lights that are closer than this many pixels are drawn as squares, which is much quicker.

bool preview_suits(const compile_map *wiring, ir_size size) {
    return wiring->count || wiring->serpentine || size.depth > 1 || size.height == 1 || size.width == 1 ||
           (size.width <= MOST_SIDE && size.height <= MOST_SIDE);
}

static size_t count_of(const preview_subject *subject) {
    const ir_size size = subject->size;
    return subject->wiring->count ? subject->wiring->count : (size_t)size.width * size.height * size.depth;
}

// A long strip is shown in rows.
static compile_point place_of(const preview_subject *subject, size_t light) {
    if (subject->wiring->count)
        return subject->wiring->points[light];
    const ir_size size = subject->size;
    const bool wraps = size.height * size.depth == 1 && size.width > 2 * STRIP_ROW;
    size_t width = wraps ? STRIP_ROW : size.width, row = light / width, column = light % width;
    column = subject->wiring->serpentine && row % 2 && !wraps ? width - 1 - column : column;
    size_t slice = wraps ? 0 : row / size.height;
    return (compile_point){.at = {(double)column, -(double)(wraps ? 2 * row : row % size.height), (double)slice}};
}

typedef struct {
    double middle[3], scale, radius;
    bool is_dense;
    double across[3], up[3]; // The screen's axes among the lights'.
} viewpoint;

static viewpoint frame_lights(const preview_subject *subject, double seconds, const picture *out) {
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY}, span[3];
    for (size_t i = 0; i < count_of(subject); i++) {
        compile_point point = place_of(subject, i);
        for (int axis = 0; axis < 3 && !point.dark; axis++) {
            low[axis] = point.at[axis] < low[axis] ? point.at[axis] : low[axis];
            high[axis] = point.at[axis] > high[axis] ? point.at[axis] : high[axis];
        }
    }
    viewpoint view = {0};
    for (int axis = 0; axis < 3; axis++) {
        view.middle[axis] = low[axis] / 2 + high[axis] / 2;
        span[axis] = high[axis] - low[axis];
    }
    const bool deep = span[2] > 0;
    const double turn = deep ? 0.5 + IR_TAU * seconds / TURN_SECONDS : 0, tilt = deep ? TILT : 0;
    const double wide = hypot(span[0], span[2]), tall = span[1] * cos(tilt) + wide * sin(tilt),
                 count = (double)count_of(subject);
    double pitch = subject->wiring->count ? fmax(0.6 * sqrt(wide * tall / count), fmax(wide, tall) / count) : 1;
    pitch = pitch > 0 ? pitch : 1;
    view.scale = 0.94 * fmin(out->width / (wide + pitch), out->height / (tall + pitch));
    view.radius = fmax((deep && !subject->wiring->count ? 0.22 : 0.42) * pitch * view.scale, 0.7);
    view.is_dense = count > MANY_LIGHTS && pitch * view.scale < DENSE_PITCH;
    memcpy(view.across, (const double[]){cos(turn), 0, sin(turn)}, sizeof view.across);
    memcpy(view.up, (const double[]){sin(tilt) * sin(turn), cos(tilt), -sin(tilt) * cos(turn)}, sizeof view.up);
    return view;
}

// An LED's light is in proportion to its sample, and a screen's is not.
static void colour_of(const preview_subject *subject, size_t light, const uint8_t *codes, uint8_t rgb[3]) {
    unsigned levels[VVM_WHITE + 1] = {0};
    for (unsigned i = 0; i < subject->layer->channels; i++)
        levels[subject->layer->order[i]] = subject->samples[light * subject->layer->channels + i];
    for (int i = VVM_RED; i <= VVM_BLUE; i++)
        rgb[i] = codes[levels[i] + levels[VVM_WHITE] < UINT8_MAX ? levels[i] + levels[VVM_WHITE] : UINT8_MAX];
    if (!(rgb[0] | rgb[1] | rgb[2]))
        memset(rgb, UNLIT, 3);
}

// Where two lights overlap the brighter shows, so they need no sorting.
static void brighten(uint8_t *pixel, const uint8_t rgb[3]) {
    for (int i = 0; i < 3; i++)
        pixel[i] = rgb[i] > pixel[i] ? rgb[i] : pixel[i];
}

// Rounds down to a whole number from 0 to `most`.
static uint32_t clipped(double place, uint32_t most) { return place >= most ? most : place > 0 ? (uint32_t)place : 0; }

static void draw_disc(const picture *out, double x, double y, double radius, const uint8_t rgb[3]) {
    const double reach = radius + 0.5;
    const uint32_t right = clipped(x + reach + 1, out->width), bottom = clipped(y + reach + 1, out->height);
    for (uint32_t row = clipped(y - reach, bottom); row < bottom; row++) {
        for (uint32_t column = clipped(x - reach, right); column < right; column++) {
            const double dx = column + 0.5 - x, dy = row + 0.5 - y, square = dx * dx + dy * dy;
            if (!(square < reach * reach))
                continue;
            const double cover = reach - sqrt(square);
            uint8_t covered[3];
            for (int i = 0; i < 3; i++)
                covered[i] = (uint8_t)(cover < 1 ? rgb[i] * cover : rgb[i]);
            brighten(picture_at(out, column, row), covered);
        }
    }
}

// It is two pixels across, so that a dense matrix has no gaps.
static void draw_square(const picture *out, double x, double y, const uint8_t rgb[3]) {
    const uint32_t left = clipped(x - 0.5, out->width - 2), top = clipped(y - 0.5, out->height - 2);
    for (uint32_t corner = 0; corner < 4; corner++)
        brighten(picture_at(out, left + corner % 2, top + corner / 2), rgb);
}

void preview_draw(const preview_subject *subject, double seconds, const picture *out) {
    uint8_t codes[UINT8_MAX + 1];
    for (int level = 0; level <= UINT8_MAX; level++)
        codes[level] = (uint8_t)lround(255 * ir_srgb_encode(level / 255.0));
    for (size_t i = 0; i < picture_pixels(out); i++)
        memcpy(out->rgba + 4 * i, (const uint8_t[]){GROUND, GROUND, GROUND, UINT8_MAX}, 4);
    const viewpoint view = frame_lights(subject, seconds, out);
    for (size_t light = 0; light < count_of(subject); light++) {
        const compile_point point = place_of(subject, light);
        double x = out->width / 2.0, y = out->height / 2.0;
        for (int axis = 0; axis < 3; axis++) {
            x += view.scale * view.across[axis] * (point.at[axis] - view.middle[axis]);
            y -= view.scale * view.up[axis] * (point.at[axis] - view.middle[axis]);
        }
        uint8_t rgb[3];
        colour_of(subject, light, codes, rgb);
        if (!point.dark && view.is_dense)
            draw_square(out, x, y, rgb);
        else if (!point.dark)
            draw_disc(out, x, y, view.radius, rgb);
    }
}
