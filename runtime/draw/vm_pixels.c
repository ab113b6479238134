// Moves pixels between a host's formats and a machine's planes and layer.
#include "runtime/draw/vm.h"

#include "backends/bytecode/bytecode.h"
#include "vm/machine.h"

#include <math.h>
#include <string.h>

// A row stays in the processor's cache while each of its channels is picked out.
void vm_pixels_feed(const vvm_feed *to, const void *texels, bool is_beam) {
    const size_t width = to->width;
    for (size_t row = 0; row < to->height; row++) {
        for (size_t channel = 0; channel < IR_MEDIA_CHANNELS; channel++) {
            const size_t from = IR_MEDIA_CHANNELS * row * width + channel, at = row * to->stride;
            void *samples = to->channels[channel];
            for (size_t x = 0; samples && is_beam && x < width; x++)
                ((int32_t *)samples)[at + x] =
                    (int32_t)lround(((const float *)texels)[from + IR_MEDIA_CHANNELS * x] * 0x1p24);
            for (size_t x = 0; samples && !is_beam && x < width; x++)
                ((uint16_t *)samples)[at + x] = ((const uint16_t *)texels)[from + IR_MEDIA_CHANNELS * x];
        }
    }
}

static void write_texel(const vvm_plane *plane, uint32_t channel, void *texels, size_t at, float value) {
    if (plane->format == VVM_FORMAT_U8)
        ((uint8_t *)texels)[at] = (uint8_t)lround(255.0 * value);
    else if (plane->format == VVM_FORMAT_U16)
        ((uint16_t *)texels)[at] = (uint16_t)fmin(65536.0 * value, UINT16_MAX);
    else
        ((int32_t *)texels)[at] = vvm_encode(value, plane->points[channel]);
}

// An image knows its memories by a hash of their identities.
void vm_pixels_adopt(const vvm *machine, const reference_memory *frame) {
    for (uint32_t i = 0; i < VVM_COUNT(&machine->image, PLANES); i++) {
        const vvm_plane *plane = &machine->image.planes[i];
        const vvm_plane_state *state = &machine->planes[i];
        if (plane->frames < 2 || frame->age >= plane->frames || plane->identity != bytecode_identity(frame->identity) ||
            state->width != frame->size.width || state->height != frame->size.height ||
            state->slices != frame->size.depth)
            continue;
        uint8_t *texels = vvm_texels(machine, i, frame->age, 0);
        for (uint32_t channel = 0, packed = 0; channel < frame->channels && packed < plane->channels; channel++) {
            if (!(plane->kept >> channel & 1))
                continue;
            const float *value = frame->values + channel;
            for (size_t row = 0; row < (size_t)state->height * frame->size.depth; row++)
                for (size_t at = row * state->stride, end = at + state->width; at < end; at++, value += frame->channels)
                    write_texel(plane, packed, texels + packed * state->channel_bytes, at, *value);
            packed++;
        }
    }
}

// What the lights would show: a channel that the layer lacks is dark, and white adds to the other three.
static void read_pixel(const vvm_layer *layer, const uint8_t *srgb, size_t index, uint8_t *rgba) {
    unsigned samples[VVM_WHITE + 1] = {[VVM_ALPHA] = layer->bytes == 1 ? UINT8_MAX : UINT16_MAX};
    for (size_t i = 0, at = index * layer->channels; i < layer->channels; i++, at++)
        samples[layer->order[i]] =
            layer->bytes == 1 ? ((const uint8_t *)layer->pixels)[at] : ((const uint16_t *)layer->pixels)[at];
    unsigned white = samples[VVM_WHITE];
    for (int i = VVM_RED; i <= VVM_BLUE; i++) {
        if (layer->bytes == 2)
            rgba[i] = srgb[samples[i] + white < UINT16_MAX ? samples[i] + white : UINT16_MAX];
        else if (white)
            rgba[i] = (uint8_t)lround(
                255 * ir_srgb_encode(fmin(ir_srgb_decode(samples[i] / 255.0) + ir_srgb_decode(white / 255.0), 1)));
        else
            rgba[i] = (uint8_t)samples[i];
    }
    rgba[3] = (uint8_t)(layer->bytes == 1 ? samples[VVM_ALPHA] : (samples[VVM_ALPHA] + 128) / 257);
}

// The same for 16 bits of red, green and blue, which a window reads sixty times a second.
static void read_usual(const uint16_t *samples, size_t count, const uint8_t *srgb, uint8_t *rgba) {
    for (; count--; samples += 3, rgba += 4)
        memcpy(rgba, (const uint8_t[]){srgb[samples[0]], srgb[samples[1]], srgb[samples[2]], UINT8_MAX}, 4);
}

void vm_pixels_tabulate(uint8_t *srgb) {
    for (int code = 0, sample = 0; code <= UINT8_MAX; code++)
        for (double end = fmin(65536 * ir_srgb_decode((code + 0.5) / 255), 65536); sample < end; sample++)
            srgb[sample] = (uint8_t)code;
}

void vm_pixels_read(const vvm_layer *layer, const uint8_t *srgb, size_t first, size_t end, uint8_t *rgba) {
    const bool usual = layer->bytes == 2 && layer->channels == 3 &&
                       !memcmp(layer->order, (const uint8_t[]){VVM_RED, VVM_GREEN, VVM_BLUE}, 3);
    if (usual)
        read_usual((const uint16_t *)layer->pixels + 3 * first, end - first, srgb, rgba + 4 * first);
    for (size_t i = first; i < end && !usual; i++)
        read_pixel(layer, srgb, i, rgba + 4 * i);
}
