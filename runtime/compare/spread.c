#include "runtime/compare/spread.h"

#include <stdlib.h>
#include <string.h>

// The surroundings of a pixel are its tile and the eight around it.
enum { TILES = 16, LEAST_TILE_SIDE = 4 };

typedef struct spread_pixel {
    uint8_t low[4], high[4];
    bool scattered; // A channel has had three values, so the pixel does not just fall on one side of a border.
} spread_pixel;

spread spread_new(arena *memory, const picture *like, unsigned limit) {
    return (spread){like->width, like->height, tolerance_channels(like, like), limit,
                    ARENA_NEW(memory, spread_pixel, picture_pixels(like))};
}

void spread_start(spread *self, const picture *exact) {
    for (size_t i = 0; i < picture_pixels(exact); i++) {
        spread_pixel *pixel = &self->pixels[i];
        pixel->scattered = false;
        for (int channel = 0; channel < self->channels; channel++)
            pixel->low[channel] = pixel->high[channel] = (uint8_t)tolerance_code(exact->rgba + 4 * i, channel);
    }
}

void spread_add(spread *self, const picture *nudged) {
    for (size_t i = 0; i < picture_pixels(nudged); i++) {
        spread_pixel *pixel = &self->pixels[i];
        for (int channel = 0; channel < self->channels; channel++) {
            const int code = tolerance_code(nudged->rgba + 4 * i, channel), low = pixel->low[channel],
                      high = pixel->high[channel];
            pixel->scattered |= high - low > 1 && abs(code - low) > 1 && abs(code - high) > 1;
            pixel->low[channel] = (uint8_t)(code < low ? code : low);
            pixel->high[channel] = (uint8_t)(code > high ? code : high);
        }
    }
}

static int width_of(const spread *self, const spread_pixel *pixel) {
    int widest = 0;
    for (int channel = 0; channel < self->channels; channel++)
        if (pixel->high[channel] - pixel->low[channel] > widest)
            widest = pixel->high[channel] - pixel->low[channel];
    return widest;
}

size_t spread_count_moved(const spread *self) {
    size_t count = 0;
    for (size_t i = 0; i < (size_t)self->width * self->height; i++)
        count += width_of(self, &self->pixels[i]) > (int)self->limit;
    return count;
}

static bool holds(const spread *self, const spread_pixel *pixel, const uint8_t *rgba, int margin) {
    for (int channel = 0; channel < self->channels; channel++) {
        const int code = tolerance_code(rgba, channel);
        if (code < pixel->low[channel] - margin || code > pixel->high[channel] + margin)
            return false;
    }
    return true;
}

static uint8_t excuse_for(const spread *self, const spread_pixel *pixel, const uint8_t *want, const uint8_t *got) {
    const int width = width_of(self, pixel), limit = (int)self->limit;
    int apart = 0;
    for (int channel = 0; channel < self->channels && width; channel++) {
        const int difference = abs(tolerance_code(want, channel) - tolerance_code(got, channel));
        apart = difference > apart ? difference : apart;
    }
    // A small difference at a steady pixel gets no margin, or the mean could never fail.
    const bool steady = apart <= limit && width <= limit;
    int margin = steady ? 0 : limit;
    // One more draw of a chaotic pixel falls outside n others two times in n + 1, but seldom by their whole width.
    if (pixel->scattered && width > limit)
        margin += width;
    if (!apart || !holds(self, pixel, want, margin) || !holds(self, pixel, got, margin))
        return PIXEL_UNEXCUSED;
    return steady ? PIXEL_ROUNDED : PIXEL_SENSITIVE;
}

size_t spread_excuse(const spread *self, const picture *want, const picture *got, uint8_t *excused) {
    size_t count = 0;
    for (size_t i = 0; i < picture_pixels(want); i++) {
        excused[i] = excuse_for(self, &self->pixels[i], want->rgba + 4 * i, got->rgba + 4 * i);
        count += excused[i] != PIXEL_UNEXCUSED;
    }
    return count;
}

void spread_excuse_surroundings(const spread *self, uint8_t *excused) {
    const size_t longer = self->width > self->height ? self->width : self->height;
    const size_t side = longer / TILES < LEAST_TILE_SIDE ? LEAST_TILE_SIDE : longer / TILES + 1;
    const size_t count = (size_t)self->width * self->height;
    bool near[TILES + 2][TILES + 2] = {{false}}; // With a border of one tile.
    for (size_t i = 0; i < count; i++)
        for (size_t down = 0; down < 3 && width_of(self, &self->pixels[i]) > 1; down++)
            memset(&near[i / self->width / side + down][i % self->width / side], true, 3);
    for (size_t i = 0; i < count; i++)
        if (near[i / self->width / side + 1][i % self->width / side + 1])
            excused[i] = PIXEL_SENSITIVE;
}
