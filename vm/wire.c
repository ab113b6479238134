// Output correction: from a layer's samples to a wire's, through a curve, brightness, white balance and a limit on the
// current, with one rounding at the end.
#include "real.h"
#include "vvm.h"

enum { CHANNELS = VVM_WHITE + 1, FULL = 65535 };

// Linear light at every 64th of the way up sRGB, and the last again. A chord strays by at most 6 in 65535.
static const uint16_t srgb_light[] = {0,     79,    159,   240,   338,   456,   595,   756,   940,   1148,  1381,
                                      1639,  1923,  2234,  2572,  2939,  3334,  3759,  4214,  4699,  5215,  5763,
                                      6344,  6957,  7603,  8283,  8997,  9746,  10530, 11350, 12206, 13098, 14027,
                                      14994, 15998, 17041, 18122, 19242, 20401, 21600, 22840, 24119, 25440, 26802,
                                      28206, 29651, 31139, 32670, 34243, 35860, 37521, 39226, 40975, 42768, 44607,
                                      46491, 48420, 50396, 52417, 54486, 56601, 58763, 60972, 63230, 65535, 65535};

typedef struct {
    const vvm_layer *layer;
    const vvm_wire *wire;
    uint32_t frame;
    uint32_t gains[CHANNELS]; // For each place in a pixel: Q16.
    uint64_t sums[CHANNELS];  // Of what the wire gets there.
} correction;

vvm_wire vvm_plain_wire(uint8_t bytes) {
    return (vvm_wire){.bytes = bytes,
                      .brightness = FULL,
                      .balance = {FULL, FULL, FULL, FULL, FULL},
                      .milliamps = {[VVM_RED] = 20, [VVM_GREEN] = 20, [VVM_BLUE] = 20, [VVM_WHITE] = 20},
                      .idle_microamps = 1000};
}

// From 0 to 65535 to 0 to 65536.
static uint32_t to_q16(uint32_t level) { return level + (level >> 15); }

// `at` is an entry's number with eight fraction bits, and is below the last entry's.
static uint32_t between(const uint16_t *table, uint32_t at) {
    const uint16_t *pair = table + (at >> 8);
    return (pair[0] * (256 - (at & 255)) + pair[1] * (at & 255) + 128) >> 8;
}

static uint32_t light_of(const vvm_layer *layer, const uint8_t *row, size_t index, bool srgb) {
    uint32_t sample = layer->bytes == 1 ? row[index] * 257U : ((const uint16_t *)row)[index];
    return srgb ? between(srgb_light, to_q16(sample) >> 2) : sample;
}

static uint32_t reversed(uint32_t byte) {
    byte = (byte & 0x55) << 1 | (byte >> 1 & 0x55);
    byte = (byte & 0x33) << 2 | (byte >> 2 & 0x33);
    return (byte & 0x0F) << 4 | byte >> 4;
}

// Where between two codes a light rounds up, as a Q16. Counting frames with the bits reversed spreads the thresholds
// evenly over time. Neighbours start about a golden ratio apart, so that they do not blink together. A light's channels
// share one, which keeps its hue.
static uint32_t threshold_of(const correction *c, uint32_t column, uint32_t row) {
    if (c->wire->dither == VVM_DITHER_NONE)
        return 32768;
    uint32_t place = column * 159 + row * 185;
    return ((c->wire->dither == VVM_DITHER_ORDERED ? place : place + reversed(c->frame & 255)) & 255) << 8 | 128;
}

static void correct_row(correction *c, uint32_t row, uint8_t *out) {
    const vvm_layer *layer = c->layer;
    const vvm_wire *wire = c->wire;
    const uint8_t *pixels = (const uint8_t *)layer->pixels + row * layer->stride;
    for (uint32_t light = 0; light < layer->width; light++) {
        uint32_t column = wire->serpentine && row % 2 ? layer->width - 1U - light : light;
        uint32_t threshold = threshold_of(c, column, row);
        for (unsigned place = 0; place < layer->channels; place++) {
            bool shines = layer->order[place] != VVM_ALPHA;
            uint32_t level = light_of(layer, pixels, (size_t)column * layer->channels + place, layer->srgb && shines);
            if (wire->curve && shines)
                level = level == FULL ? wire->curve[256] : between(wire->curve, level);
            // A code of the wire with 16 fraction bits. 255 / 65535 is 1 / 257.
            level *= c->gains[place];
            uint32_t code = ((wire->bytes == 1 ? level / 257 : level) + threshold) >> 16;
            c->sums[place] += code;
            if (out && wire->bytes == 2)
                *out++ = (uint8_t)(code >> 8);
            if (out)
                *out++ = (uint8_t)code;
        }
    }
}

// Corrects the layer, dimmed by the Q16 `share`. Returns the current that it draws beyond the idle, in milliamps times
// the wire's greatest code.
static uint64_t correct_all(correction *c, uint32_t share, uint8_t *out) {
    const vvm_layer *layer = c->layer;
    uint64_t level = (uint64_t)to_q16(c->wire->brightness) * share, drawn = 0;
    for (unsigned place = 0; place < layer->channels; place++) {
        unsigned channel = layer->order[place];
        c->gains[place] = channel == VVM_ALPHA ? 65536 : (uint32_t)(level * to_q16(c->wire->balance[channel]) >> 32);
        c->sums[place] = 0;
    }
    size_t row_bytes = (size_t)layer->width * layer->channels * c->wire->bytes;
    for (uint32_t row = 0; row < (uint32_t)layer->height * layer->depth; row++)
        correct_row(c, row, out ? out + row * row_bytes : NULL);
    for (unsigned place = 0; place < layer->channels; place++)
        drawn += layer->order[place] == VVM_ALPHA ? 0 : c->sums[place] * c->wire->milliamps[layer->order[place]];
    return drawn;
}

// The limit is checked on the very codes that go out, so that no rounding up can pass it. Each try dims by a little
// more than the last was over, and the tries end at dark if no sooner.
static uint32_t share_within(correction *c, uint64_t allowed) {
    uint32_t share = 65536;
    for (unsigned margin = 1; share; margin *= 2) {
        uint64_t drawn = correct_all(c, share, NULL);
        if (drawn <= allowed)
            break;
        share = margin >= 256 ? 0 : (uint32_t)(int32_t)(share * (double)allowed / (double)drawn) * (256 - margin) / 256;
    }
    return share;
}

// Converting by way of a signed number spares a routine of the compiler's, here and above.
static uint32_t rounded_up(double milliamps) {
    return milliamps < INT32_MAX ? (uint32_t) - (int32_t)vvm_floor(-milliamps) : UINT32_MAX;
}

uint32_t vvm_correct(const vvm_layer *layer, const vvm_wire *wire, uint32_t frame, uint8_t *samples) {
    correction c = {.layer = layer, .wire = wire, .frame = frame};
    uint32_t greatest = wire->bytes == 1 ? 255 : FULL, share = 65536;
    uint32_t idle = rounded_up((double)layer->width * layer->height * layer->depth * wire->idle_microamps / 1000);
    if (wire->most_milliamps)
        share = share_within(&c, wire->most_milliamps > idle ? (uint64_t)(wire->most_milliamps - idle) * greatest : 0);
    return rounded_up(idle + (double)correct_all(&c, share, samples) / greatest);
}
