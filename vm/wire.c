// Output correction: from a layer's samples to a wire's, through a curve, brightness, white balance and a limit on the
// current, with one rounding at the end. A level is a sample as 16 bits of light, and a code is what the wire gets.
#include "target.h"
#include "vvm.h"

enum { CHANNELS = VVM_WHITE + 1, FULL = 65535 };
// The thresholds of neighbours, in 256ths of a code, are about a golden ratio apart so that they do not blink together.
enum { COLUMN_DITHER = 159, ROW_DITHER = 185 };
// The gains that turn a full level into the greatest code, whatever the threshold, on wires of one byte and of two.
enum { NARROW_GAIN = 65281, WIDE_GAIN = 65536 };

// Each inner loop is a function of its own, so that it has all of a small processor's registers.
#define INNER_LOOP static __attribute__((noinline))

// Linear light at every 64th of the way up sRGB, and the last again. A chord strays by at most 6 in 65535.
static const uint16_t srgb_light[] = {0,     79,    159,   240,   338,   456,   595,   756,   940,   1148,  1381,
                                      1639,  1923,  2234,  2572,  2939,  3334,  3759,  4214,  4699,  5215,  5763,
                                      6344,  6957,  7603,  8283,  8997,  9746,  10530, 11350, 12206, 13098, 14027,
                                      14994, 15998, 17041, 18122, 19242, 20401, 21600, 22840, 24119, 25440, 26802,
                                      28206, 29651, 31139, 32670, 34243, 35860, 37521, 39226, 40975, 42768, 44607,
                                      46491, 48420, 50396, 52417, 54486, 56601, 58763, 60972, 63230, 65535, 65535};

// A row is always read from left to right. A serpentine row is written backward.
typedef struct {
    const uint8_t *pixels, *end; // Of the row.
    size_t step;                 // The bytes of a pixel.
    uint8_t *out;                // Where the row's first pixel goes, or NULL if levels are only to be added up.
    ptrdiff_t out_step;
    // The fraction of a code, as a Q32, that is added before rounding down. A light's channels share it, which keeps
    // the hue.
    uint32_t threshold, threshold_step;
    // For each place in a pixel. A level times its gain is a code with 24 fraction bits, or 16 on a wire of two bytes.
    uint32_t gains[CHANNELS];
    uint32_t sums[CHANNELS]; // Of the levels or the codes at each place.
    uint32_t first_threshold, row_threshold_step;
    const vvm_layer *layer;
    const vvm_wire *wire;
    uint16_t byte_levels[256]; // For a layer of bytes, the level of each.
} correction;

vvm_wire vvm_plain_wire(uint8_t bytes) {
    return (vvm_wire){.bytes = bytes,
                      .brightness = FULL,
                      .balance = {FULL, FULL, FULL, FULL, FULL},
                      .milliamps = {[VVM_RED] = 20, [VVM_GREEN] = 20, [VVM_BLUE] = 20, [VVM_WHITE] = 20},
                      .idle_microamps = 1000};
}

// `at` is an entry's number with eight fraction bits, and is below the last entry's.
static uint32_t between(const uint16_t *table, uint32_t at) {
    const uint16_t *pair = table + (at >> 8);
    return ((uint32_t)pair[0] * 256 + ((uint32_t)pair[1] - pair[0]) * (at & 255) + 128) >> 8;
}

static uint32_t level_of(const correction *c, uint32_t sample) {
    const uint16_t *curve = c->wire->curve;
    if (c->layer->srgb)
        sample = between(srgb_light, (sample + (sample >> 15)) >> 2);
    return !curve ? sample : sample == FULL ? curve[256] : between(curve, sample);
}

// The usual layer holds levels already, and the usual wire has bytes. These two loops take its first three channels.
INNER_LOOP void sum_three(correction *c) {
    const uint8_t *pixel = c->pixels;
    uint32_t first = c->sums[0], second = c->sums[1], third = c->sums[2];
    do {
        const uint16_t *levels = (const uint16_t *)pixel;
        first += levels[0];
        second += levels[1];
        third += levels[2];
    } while ((pixel += c->step) != c->end);
    c->sums[0] = first;
    c->sums[1] = second;
    c->sums[2] = third;
}

INNER_LOOP void write_three(correction *c) {
    const uint8_t *pixel = c->pixels;
    uint8_t *out = c->out;
    const uint32_t gains[] = {c->gains[0], c->gains[1], c->gains[2]}, threshold_step = c->threshold_step;
    uint32_t first = c->sums[0], second = c->sums[1], third = c->sums[2], threshold = c->threshold;
    const ptrdiff_t out_step = c->out_step;
    do {
        const uint16_t *levels = (const uint16_t *)pixel;
        uint32_t fraction = threshold >> 8;
        __asm__("" : "+r"(fraction)); // With the shift hidden, a Cortex-M4 multiplies and adds in one instruction.
        uint32_t code = (levels[0] * gains[0] + fraction) >> 24;
        out[0] = (uint8_t)code;
        first += code;
        code = (levels[1] * gains[1] + fraction) >> 24;
        out[1] = (uint8_t)code;
        second += code;
        code = (levels[2] * gains[2] + fraction) >> 24;
        out[2] = (uint8_t)code;
        third += code;
        out += out_step;
        threshold += threshold_step;
    } while ((pixel += c->step) != c->end);
    c->sums[0] = first;
    c->sums[1] = second;
    c->sums[2] = third;
}

// Takes one channel of any layer to any wire.
INNER_LOOP void correct_channel(correction *c, size_t place) {
    const vvm_layer *layer = c->layer;
    const bool shines = layer->order[place] != VVM_ALPHA, narrow = layer->bytes == 1;
    const bool converts = shines && (layer->srgb || c->wire->curve);
    const uint8_t *pixel = c->pixels;
    ptrdiff_t at = (ptrdiff_t)(place * c->wire->bytes);
    uint32_t sum = c->sums[place], threshold = c->threshold;
    do {
        uint32_t value;
        if (narrow) {
            value = pixel[place];
            value = converts ? c->byte_levels[value] : value * 257;
        } else {
            value = ((const uint16_t *)pixel)[place];
            value = converts ? level_of(c, value) : value;
        }
        if (c->out) {
            uint8_t *out = c->out + at;
            value *= c->gains[place];
            if (c->wire->bytes == 1) {
                value = (value + (threshold >> 8)) >> 24;
            } else {
                value = (value + (threshold >> 16)) >> 16;
                *out++ = (uint8_t)(value >> 8);
            }
            *out = (uint8_t)value;
            at += c->out_step;
            threshold += c->threshold_step;
        }
        sum += value;
    } while ((pixel += c->step) != c->end);
    c->sums[place] = sum;
}

// Empties the sums, and returns the current that they stand for.
static uint64_t take_current(correction *c) {
    uint64_t drawn = 0;
    for (size_t place = 0; place < c->layer->channels; place++) {
        const unsigned channel = c->layer->order[place];
        uint32_t codes = c->sums[place];
        c->sums[place] = 0;
        if (!c->out)
            codes = (uint32_t)((uint64_t)codes * c->gains[place] >> 16) >> (16 - 8 * c->wire->bytes);
        if (channel != VVM_ALPHA)
            drawn += (uint64_t)codes * c->wire->milliamps[channel];
    }
    return drawn;
}

// Writes the codes, and returns the current that they draw beyond the idle, in milliamps times the wire's greatest
// code. With no `out` it only adds up the levels, which is quicker, and returns the current of unrounded codes.
static uint64_t correct_all(correction *c, uint8_t *out) {
    const vvm_layer *layer = c->layer;
    const vvm_wire *wire = c->wire;
    const uint32_t channels = layer->channels, width = layer->width, rows = (uint32_t)layer->height * layer->depth;
    const size_t light_bytes = (size_t)channels * wire->bytes;
    const bool usual = channels >= 3 && layer->bytes > wire->bytes && !layer->srgb && !wire->curve;
    uint64_t drawn = 0;
    c->out = NULL;
    c->threshold = c->first_threshold;
    for (uint32_t row = 0, summed = width; row < rows && width; c->threshold += c->row_threshold_step) {
        c->pixels = (const uint8_t *)layer->pixels + row * layer->stride;
        c->end = c->pixels + width * c->step;
        if (out) {
            const bool backward = row & wire->serpentine;
            c->out = out;
            out += width * light_bytes;
            c->out_step = (ptrdiff_t)light_bytes;
            if (backward) {
                c->out = out - light_bytes;
                c->out_step = -c->out_step;
            }
        }
        if (usual)
            (out ? write_three : sum_three)(c);
        for (size_t place = usual ? 3 : 0; place < channels; place++)
            correct_channel(c, place);
        // The sums have room for 65,535 lights, so they are emptied if the next row would not fit.
        summed += width;
        if (++row == rows || summed > FULL) {
            drawn += take_current(c);
            summed = width;
        }
    }
    return drawn;
}

// `gain` is that of a channel whose balance and brightness are full, and `undimmed` is that of alpha.
static void set_gains(correction *c, uint32_t gain, uint32_t undimmed) {
    const vvm_wire *wire = c->wire;
    for (size_t place = 0; place < c->layer->channels; place++) {
        const unsigned channel = c->layer->order[place];
        uint32_t share = (uint32_t)wire->brightness * wire->balance[channel];
        share += share >> 15; // From a fraction of FULL squared to a Q32.
        c->gains[place] = channel == VVM_ALPHA ? undimmed : (uint32_t)(((uint64_t)share * gain + (1U << 31)) >> 32);
        c->sums[place] = 0;
    }
}

static void start_dither(correction *c, uint32_t frame) {
    const vvm_dither dither = c->wire->dither;
    c->first_threshold = 1U << 31;
    c->threshold_step = c->row_threshold_step = 0;
    if (dither == VVM_DITHER_NONE)
        return;
    c->threshold_step = (uint32_t)COLUMN_DITHER << 24;
    c->row_threshold_step = (uint32_t)ROW_DITHER << 24;
    // Counting frames with the bits reversed spreads a light's thresholds evenly over time.
    uint32_t reversed = 0;
    for (unsigned bit = 0; bit < 8 && dither == VVM_DITHER_TEMPORAL; bit++)
        reversed = reversed << 1 | (frame >> bit & 1);
    c->first_threshold = reversed << 24 | 1U << 23;
}

// Divides by a 16-bit number, rounds up and saturates. Two short divisions spare the compiler's long routine.
static uint32_t divided_up(uint64_t number, uint32_t divisor) {
    number += divisor - 1;
    if (number >> 32 >= divisor)
        return UINT32_MAX;
    const uint32_t high = (uint32_t)(number >> 16);
    return high / divisor << 16 | (high % divisor << 16 | (uint16_t)number) / divisor;
}

// The gain that brings a current of `drawn` down to `margin` 256ths under the `allowed`.
static uint32_t dimmed(uint32_t gain, uint64_t drawn, uint64_t allowed, uint32_t margin) {
    for (; drawn > FULL; drawn >>= 1)
        allowed >>= 1;
    return gain * (uint32_t)allowed / (uint32_t)drawn * (256 - margin) >> 8;
}

uint32_t vvm_correct(const vvm_layer *layer, const vvm_wire *wire, uint32_t frame, uint8_t *samples) {
    correction c;
    c.layer = layer;
    c.wire = wire;
    c.step = (size_t)layer->channels * layer->bytes;
    start_dither(&c, frame);
    for (uint32_t byte = 0; layer->bytes == 1 && byte < 256; byte++)
        c.byte_levels[byte] = (uint16_t)level_of(&c, byte * 257);

    const uint32_t greatest = wire->bytes == 1 ? 255 : FULL, undimmed = wire->bytes == 1 ? NARROW_GAIN : WIDE_GAIN;
    const uint32_t area = (uint32_t)layer->width * layer->height, limit = wire->most_milliamps;
    const uint32_t idle = divided_up((uint64_t)area * ((uint32_t)layer->depth * wire->idle_microamps), 1000);
    const uint64_t allowed = (uint64_t)(limit > idle ? limit - idle : 0) * greatest;
    // The unrounded current says how far to dim. The limit is then checked on the very codes that go out, so that no
    // rounding up can pass it. That seldom needs another try, and the margin doubles until the last try is dark.
    uint8_t *out = limit ? NULL : samples;
    for (uint32_t gain = undimmed, margin = 1;; out = samples) {
        set_gains(&c, gain, undimmed);
        const uint64_t drawn = correct_all(&c, out);
        if (limit && drawn > allowed) {
            margin *= 2;
            gain = dimmed(gain, drawn, allowed, margin);
        } else if (out == samples) {
            const uint32_t total = idle + divided_up(drawn, greatest);
            return total < idle ? UINT32_MAX : total;
        }
    }
}
