// Makes a contact sheet: a grid of frames of one size, with a caption under each.
#include "runtime/media/picture.h"

#include "runtime/media/type.h"

#include <math.h>
#include <string.h>

enum { ACROSS = 4, GAP = 4, CAPTION = 12, LEAST_WIDTH = 128, LEAST_HEIGHT = 16, GROUND = 32 };

static void put_caption(arena *memory, const picture *sheet, uint32_t left, uint32_t top, uint32_t width,
                        const char *words) {
    ir_asset type = {0};
    type_set_small(memory, &(compile_text){words, .align = 0.5, .glyph = -1}, &type);
    uint16_t *texels = ARENA_NEW(memory, uint16_t, (size_t)IR_MEDIA_CHANNELS * width * CAPTION);
    type.paint(type.subject, memory, &(ir_view){width, CAPTION, .pitch = {1, 1}}, texels);
    for (uint32_t i = 0; i < width * CAPTION; i++)
        if (texels[(size_t)IR_MEDIA_CHANNELS * i])
            memset(picture_at(sheet, left + i % width, top + i / width), UINT8_MAX, 4);
}

// Lights are enlarged by a whole factor.
picture sheet_compose(arena *memory, const picture *frames, const char *const *captions, uint32_t count) {
    const uint32_t across = (LEAST_WIDTH + frames->width - 1) / frames->width;
    const uint32_t scale = across * frames->height > 4 * LEAST_WIDTH ? 1 : across,
                   tall = frames->height == 1 ? LEAST_HEIGHT : scale;
    const uint32_t width = (uint32_t)fmax(scale * frames->width, LEAST_WIDTH / 2.0), height = tall * frames->height;
    picture sheet = picture_new(memory, ACROSS * (width + GAP) + GAP,
                                (count + ACROSS - 1) / ACROSS * (height + CAPTION + GAP) + GAP, false);
    for (size_t i = 0; i < picture_pixels(&sheet); i++)
        memcpy(sheet.rgba + 4 * i, (const uint8_t[]){GROUND, GROUND, GROUND, UINT8_MAX}, 4);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t left = GAP + i % ACROSS * (width + GAP), top = GAP + i / ACROSS * (height + CAPTION + GAP);
        for (uint32_t y = 0; y < height; y++) {
            for (uint32_t x = 0; x < scale * frames->width; x++) {
                const uint8_t *from = picture_at(&frames[i], x / scale, y / tall);
                uint8_t *to = picture_at(&sheet, left + x, top + y);
                for (int channel = 0; channel < 3; channel++)
                    to[channel] = (uint8_t)((from[channel] * from[3] + GROUND * (UINT8_MAX - from[3])) / UINT8_MAX);
            }
        }
        put_caption(memory, &sheet, left, top + height, width, captions[i]);
    }
    return sheet;
}
