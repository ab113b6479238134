// How an image says which of its inputs measure live sound. The compiler writes this, and the listener reads it.
//
// The data section ends with a vvm_measurement for each, and then a vvm_measurements_end. The VM ignores those bytes,
// so the verifier has not checked them.
#pragma once

#include "../image.h"
#include "../vvm.h"

#define VVM_MEASUREMENTS_MAGIC 0x43494D89U // 0x89, then "MIC".

enum {
    VVM_MOST_MEASUREMENTS = 64, // This bounds the work that an image can ask of a listener.
    VVM_LONGEST_TRACK_NAME = 255,
    VVM_DESKTOP_RATE = 48000, // A spectrum's bins and window are defined at this sample rate.
    VVM_FEWEST_BINS = 8,
    VVM_MOST_BINS = 1024,
    VVM_MOST_BARS = 512,
    VVM_PITCH_RANGE = 1200, // Bars that are even in pitch run from 20 Hz to 24 kHz.
    VVM_NO_SLOT = UINT16_MAX,
};

// clang-format off
//    id        name           its values
#define VVM_MEASUREMENTS(X)                                     \
    X(FOLLOW,   "follow")   /* the envelope */                  \
    X(LEVEL,    "level")    /* RMS, peak */                     \
    X(BANDS,    "bands")    /* low, mid, high */                \
    X(SPECTRUM, "spectrum") /* one for each bar */              \
    X(ONSETS,   "onsets")   /* none: it plays a track's notes */
// clang-format on

#define VVM_AS_MEASUREMENT(id, name) VVM_MEASURE_##id,
typedef enum { VVM_MEASUREMENTS(VVM_AS_MEASUREMENT) VVM_MEASURE_KINDS } vvm_measurement_kind;
typedef enum { VVM_WINDOW_HANN, VVM_WINDOW_BLACKMAN, VVM_WINDOW_RECTANGLE } vvm_window;

typedef struct {
    uint8_t kind;
    uint8_t window;              // A spectrum's vvm_window.
    uint16_t is_auto;            // Each band is relative to the loudest that it has been lately.
    uint16_t slot, first, count; // The `count` inputs from `slot` on get the values from number `first` on.
    uint16_t bins, bars;         // A spectrum's bins up to 24 kHz, and the bars that they are gathered into.
    uint16_t track;              // For onsets, the offset in the names of the track that they are played on.
    uint32_t control;            // The slot of an input that multiplies the sound, or VVM_NO_SLOT.
    float gain;                  // A constant that multiplies the sound.
    float attack, release;       // A follower's time constants, in seconds.
    float bar_ratio;             // The ratio of each bar's frequency to the last one's; or 0, for bars of one width.
    uint32_t half_life; // The microseconds in which a bar goes half way to a new height; or 0, for no smoothing.
} vvm_measurement;

typedef struct {
    uint32_t count, magic;
} vvm_measurements_end;

_Static_assert(sizeof(vvm_measurement) == 40, "a measurement has no padding");

static inline bool vvm_measurement_is_valid(const vvm_image *image, const vvm_measurement *each) {
    const uint32_t inputs = VVM_COUNT(image, INPUTS), end = (uint32_t)each->first + each->count;
    if ((uint32_t)each->slot + each->count > inputs || (each->control != VVM_NO_SLOT && each->control >= inputs))
        return false;
    for (uint32_t i = 0; i < each->count; i++)
        if (image->inputs[each->slot + i].kind != VVM_INPUT_BRIDGE)
            return false;
    switch ((vvm_measurement_kind)each->kind) {
    case VVM_MEASURE_FOLLOW: return end <= 1 && each->attack >= 0 && each->release >= 0;
    case VVM_MEASURE_LEVEL: return end <= 2;
    case VVM_MEASURE_BANDS: return end <= 3;
    case VVM_MEASURE_SPECTRUM:
        return each->bins >= VVM_FEWEST_BINS && each->bins <= VVM_MOST_BINS && each->bars &&
               each->bars <= VVM_MOST_BARS && end <= each->bars && each->window <= VVM_WINDOW_RECTANGLE &&
               (each->bar_ratio == 0 || (each->bar_ratio > 1 && each->bar_ratio <= VVM_PITCH_RANGE));
    case VVM_MEASURE_ONSETS:
        for (uint32_t i = each->track; i < VVM_COUNT(image, NAMES) && i - each->track <= VVM_LONGEST_TRACK_NAME; i++)
            if (!image->names[i])
                return end == 0;
        return false;
    case VVM_MEASURE_KINDS: break;
    }
    return false;
}

// Points `all` at a verified image's measurements, and returns their number. That is 0 unless every one is valid.
static inline uint32_t vvm_find_measurements(const vvm_image *image, const vvm_measurement **all) {
    const uint32_t bytes = VVM_COUNT(image, DATA);
    if (bytes % sizeof(uint32_t) || bytes < sizeof(vvm_measurements_end))
        return 0;
    const vvm_measurements_end *end = (const vvm_measurements_end *)(const void *)(image->data + bytes) - 1;
    if (end->magic != VVM_MEASUREMENTS_MAGIC || end->count > VVM_MOST_MEASUREMENTS ||
        end->count * sizeof **all > bytes - sizeof *end)
        return 0;
    *all = (const vvm_measurement *)(const void *)end - end->count;
    for (uint32_t i = 0; i < end->count; i++)
        if (!vvm_measurement_is_valid(image, *all + i))
            return 0;
    return end->count;
}
