// Shrinks with a tent as wide as the texels are apart. A sharper filter would ring, and in linear light that shows as a
// dark line beside every bright edge.
#include "runtime/media/resample.h"

#include "runtime/media/picture.h"

#include <math.h>
#include <string.h>

enum { CHANNELS = IR_MEDIA_CHANNELS };

// The pixels that one texel takes in along an axis.
typedef struct {
    uint32_t first, count;
    float *weights;
} tent;

static tent *list_tents(arena *memory, uint32_t pixels, uint32_t texels) {
    const double apart = (double)pixels / texels, reach = fmax(apart, 1);
    tent *tents = ARENA_NEW(memory, tent, texels);
    for (uint32_t i = 0; i < texels; i++) {
        double middle = (i + 0.5) * apart - 0.5, total = 0;
        tent *made = &tents[i];
        made->first = (uint32_t)fmax(floor(middle - reach) + 1, 0);
        made->count = (uint32_t)fmin(ceil(middle + reach), pixels) - made->first;
        made->weights = ARENA_NEW(memory, float, made->count);
        for (uint32_t k = 0; k < made->count; k++)
            total += reach - fabs(made->first + k - middle);
        for (uint32_t k = 0; k < made->count; k++)
            made->weights[k] = (float)((reach - fabs(made->first + k - middle)) / total);
    }
    return tents;
}

static void add_row(float *sums, const uint8_t *rgba, uint32_t width, float weight, const float *light) {
    for (const uint8_t *end = rgba + 4 * (size_t)width; rgba < end; rgba += 4, sums += CHANNELS) {
        float share = weight * (float)rgba[3] / UINT8_MAX;
        for (int c = 0; c < 3; c++)
            sums[c] += share * light[rgba[c]];
        sums[3] += share;
    }
}

static void write_texel(uint16_t *texel, const float *sums, const tent *across) {
    float total[CHANNELS] = {0};
    for (size_t k = 0; k < across->count; k++)
        for (size_t c = 0; c < CHANNELS; c++)
            total[c] += across->weights[k] * sums[(across->first + k) * CHANNELS + c];
    for (size_t c = 0; c < CHANNELS; c++)
        texel[c] = (uint16_t)(((uint32_t)(total[c] < 65535.0F / 65536 ? total[c] * 131072 : 131070) + 1) / 2);
}

void resample_picture(const void *subject, arena *memory, const ir_view *view, uint16_t *texels) {
    const picture *image = subject;
    float light[UINT8_MAX + 1], *sums = ARENA_NEW(memory, float, (size_t)CHANNELS * image->width);
    for (int code = 0; code <= UINT8_MAX; code++)
        light[code] = (float)ir_srgb_decode(code / 255.0);
    const tent *columns = list_tents(memory, image->width, view->width);
    const tent *rows = list_tents(memory, image->height, view->height);
    for (const tent *down = rows; down < rows + view->height; down++) {
        memset(sums, 0, sizeof *sums * CHANNELS * image->width);
        for (uint32_t k = 0; k < down->count; k++)
            add_row(sums, picture_at(image, 0, down->first + k), image->width, down->weights[k], light);
        for (uint32_t i = 0; i < view->width; i++, texels += CHANNELS)
            write_texel(texels, sums, &columns[i]);
    }
}
