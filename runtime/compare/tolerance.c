#include "runtime/compare/tolerance.h"

#include <stdlib.h>
#include <string.h>

enum { ALWAYS_ALLOWED = 2 };

tolerance tolerance_default(bool has_planes) {
    return (tolerance){.max = has_planes ? 8 : 2, .mean = 0.5, .outlier_share = 0.001, .outlier_count = ALWAYS_ALLOWED};
}

typedef struct {
    unsigned largest, sum;
} difference;

static difference subtract(const uint8_t *want, const uint8_t *got, int channels) {
    difference result = {0};
    for (int channel = 0; channel < channels; channel++) {
        unsigned apart = (unsigned)abs(tolerance_code(want, channel) - tolerance_code(got, channel));
        result.sum += apart;
        result.largest = apart > result.largest ? apart : result.largest;
    }
    return result;
}

tolerance_verdict tolerance_test(const picture *want, const picture *got, tolerance limits) {
    return tolerance_test_rest(want, got, limits, NULL);
}

tolerance_verdict tolerance_test_rest(const picture *want, const picture *got, tolerance limits,
                                      const uint8_t *excused) {
    size_t pixels = 0;
    tolerance_verdict verdict = {0};
    int channels = tolerance_channels(want, got);
    uint64_t sum = 0, outlier_sum = 0;
    for (size_t i = 0; i < picture_pixels(want); i++) {
        pixels += !excused || excused[i] != PIXEL_SENSITIVE;
        if (excused && excused[i])
            continue;
        difference apart = subtract(want->rgba + 4 * i, got->rgba + 4 * i, channels);
        sum += apart.sum;
        if (apart.largest > limits.max) {
            verdict.outliers++;
            outlier_sum += apart.sum;
        }
        if (apart.largest > verdict.max) {
            verdict.max = apart.largest;
            verdict.worst_x = (uint32_t)(i % want->width);
            verdict.worst_y = (uint32_t)(i / want->width);
        }
    }
    const size_t share = (size_t)(limits.outlier_share * (double)pixels + 1e-9);
    verdict.allowed = share > limits.outlier_count ? share : limits.outlier_count;
    verdict.mean = pixels ? (double)sum / (double)pixels / channels : 0;

    // In a small frame the two pixels that are always allowed would fail the mean by themselves.
    double judged_mean = verdict.mean;
    if (verdict.outliers <= ALWAYS_ALLOWED && 2 * verdict.outliers < pixels)
        judged_mean = (double)(sum - outlier_sum) / (double)(pixels - verdict.outliers) / channels;
    verdict.pass = verdict.outliers <= verdict.allowed && judged_mean <= limits.mean;
    return verdict;
}

bool tolerance_is_flat(const picture *frame) {
    return !memcmp(frame->rgba, frame->rgba + 4, 4 * (picture_pixels(frame) - 1));
}

picture tolerance_illustrate(arena *memory, const picture *want, const picture *got, tolerance limits) {
    picture sheet = picture_new(memory, 3 * want->width, want->height, want->alpha);
    for (uint32_t y = 0; y < want->height; y++) {
        memcpy(picture_at(&sheet, 0, y), picture_at(want, 0, y), (size_t)4 * want->width);
        memcpy(picture_at(&sheet, want->width, y), picture_at(got, 0, y), (size_t)4 * want->width);
        for (uint32_t x = 0; x < want->width; x++) {
            unsigned apart =
                subtract(picture_at(want, x, y), picture_at(got, x, y), tolerance_channels(want, got)).largest;
            uint8_t grey = (uint8_t)(apart > limits.max ? 0 : 160 * apart / (limits.max + 1));
            uint8_t red = apart > limits.max ? (uint8_t)(160 + apart * 95 / 255) : grey;
            memcpy(picture_at(&sheet, 2 * want->width + x, y), (uint8_t[]){red, grey, grey, 255}, 4);
        }
    }
    return sheet;
}
