// The quick forms, as in quick.h, of the span ops that read tables and planes, and write planes and the layer. A
// register has room for a loop's overrun, but a plane and the layer do not.
#pragma once

#include "quick.h"

enum { READ_OPERANDS = VVM_HEAD_WORDS + 4 };

// An opaque palette, read at a wide position.
static bool quick_lookup(const vvm_span *span, const uint16_t *head) {
    const vvm_image *image = &span->machine->image;
    const size_t from = head[READ_OPERANDS];
    const unsigned point = head[READ_OPERANDS + 1];
    const vvm_table table = image->tables[head[READ_OPERANDS + 2]];
    if (p_of(head) != 7 || table.format != VVM_FORMAT_U16 || !span->wide[from] || point < 12)
        return false;
    const lane *positions = span->registers[from] + 1, *const end = positions + span->count,
               last = last_position(table, point);
    const uint16_t *codes = (const uint16_t *)(image->data + table.start);
    const size_t channel = table.length + 1U;
    lane *red = quick_span_of(span, head[VVM_HEAD_WORDS]), *green = quick_span_of(span, head[VVM_HEAD_WORDS + 1]),
         *blue = quick_span_of(span, head[VVM_HEAD_WORDS + 2]);
    const unsigned down = point - 12;
    do {
        const lane at = lane_up_to(*positions++, last) >> down;
        const palette_mix by = palette_mix_of(at & 4095);
        const uint16_t *pair = codes + (at >> 12);
        *red++ = palette_mixed(pair, by);
        *green++ = palette_mixed(pair + channel, by);
        *blue++ = palette_mixed(pair + 2 * channel, by);
    } while (positions != end);
    return true;
}

static __attribute__((noinline)) void quick_move(lane *to, const lane *from, size_t count) {
    for (lane *const end = to + count / GROUP * GROUP; to != end;) {
#pragma GCC unroll 2
        for (int half = 0; half < 2; half++) {
            lane first, second;
            LANE_LOAD_COUPLE(from, first, second);
            LANE_STORE_COUPLE(to, first, second);
        }
    }
    for (count %= GROUP; count; count--)
        *to++ = *from++;
}

static __attribute__((noinline)) void quick_decode(lane *to, const uint16_t *codes, size_t count) {
    for (lane *const end = to + count / GROUP * GROUP; to != end; codes += GROUP) {
        LANE_STORE_COUPLE(to, decode(codes[0], 2), decode(codes[1], 2));
        LANE_STORE_COUPLE(to, decode(codes[2], 2), decode(codes[3], 2));
    }
    for (count %= GROUP; count; count--)
        *to++ = decode(*codes++, 2);
}

// A span that lies wholly inside the plane's first slice.
static bool quick_load_row(const vvm_span *span, const uint16_t *head) {
    const vvm *machine = span->machine;
    const uint16_t *operands = head + READ_OPERANDS, *in = operands + 3;
    const vvm_plane_state *state = &machine->planes[in[0]];
    const unsigned bytes = vvm_format_bytes(machine->image.planes[in[0]].format);
    const lane x = span->column + *span->registers[operands[0]], y = *span->registers[operands[1]];
    if (span->wide[operands[0]] | span->wide[operands[1]] | span->wide[operands[2]] | *span->registers[operands[2]] ||
        bytes == 1 || x >= state->width || span->count > state->width - x || y >= state->height)
        return false;
    const uint8_t *texels = vvm_texels(machine, in[0], in[1], 0) + ((size_t)y * state->stride + x) * bytes;
    const uint16_t *result = head + VVM_HEAD_WORDS;
    for (unsigned wanted = p_of(head); wanted; wanted >>= 1, result++, texels += state->channel_bytes)
        if (wanted & 1 && bytes == 2)
            quick_decode(quick_span_of(span, *result), (const uint16_t *)texels, span->count);
        else if (wanted & 1)
            quick_move(quick_span_of(span, *result), (const lane *)texels, span->count);
    return true;
}

// One texel of numbers in the plane's first slice, as a loop over agents reads.
static __attribute__((noinline)) bool quick_load_one(const vvm_span *span, const uint16_t *head) {
    const uint16_t *operands = head + READ_OPERANDS, *in = operands + 3, *result = head + VVM_HEAD_WORDS;
    const vvm_plane_state *state = &span->machine->planes[in[0]];
    const lane x = *span->registers[operands[0]], y = *span->registers[operands[1]];
    if (x >= state->width)
        return false;
    const uint8_t *texel = vvm_texels(span->machine, in[0], in[1], 0) + ((size_t)y * state->stride + x) * sizeof(lane);
    for (unsigned wanted = p_of(head); wanted; wanted >>= 1, result++, texel += state->channel_bytes)
        if (wanted & 1)
            quick_set(span, *result, *(const lane *)texel);
    return true;
}

// Any texels of one row in the plane's first slice, as agents or a picture that is reversed or mirrored read them.
static bool quick_load(const vvm_span *span, const uint16_t *head) {
    const vvm *machine = span->machine;
    const uint16_t *operands = head + READ_OPERANDS, *in = operands + 3;
    const vvm_plane_state *state = &machine->planes[in[0]];
    const lane *const xs = span->registers[operands[0]] + 1, *const end = xs + span->count;
    const lane y = *span->registers[operands[1]];
    const unsigned bytes = vvm_format_bytes(machine->image.planes[in[0]].format);
    if (span->wide[operands[1]] | span->wide[operands[2]] | *span->registers[operands[2]] || y >= state->height)
        return false;
    if (!span->wide[operands[0]])
        return bytes == sizeof(lane) && quick_load_one(span, head);
    if (bytes == 1)
        return false;
    // A result may take the register of x, so the columns are copied first.
    uint16_t columns[VVM_SPAN], *last = columns;
    for (const lane *x = xs; x != end; *last++ = (uint16_t)*x++)
        if (*x >= state->width)
            return false;
    const uint8_t *texels = vvm_texels(machine, in[0], in[1], 0) + (size_t)y * state->stride * bytes;
    const uint16_t *result = head + VVM_HEAD_WORDS;
    for (unsigned wanted = p_of(head); wanted; wanted >>= 1, result++, texels += state->channel_bytes) {
        lane *to = wanted & 1 ? quick_span_of(span, *result) : NULL;
        for (const uint16_t *column = columns; to && bytes == 2 && column != last;)
            *to++ = decode(((const uint16_t *)texels)[*column++], 2);
        for (const uint16_t *column = columns; to && bytes != 2 && column != last;)
            *to++ = ((const lane *)texels)[*column++];
    }
    return true;
}

// Writes a register as 16-bit codes that are `spacing` apart.
LANE_FUNCTION void quick_encode(uint16_t *to, size_t spacing, const vvm_span *span, size_t index, unsigned extra_bits) {
    const lane *from = span->registers[index];
    size_t left = span->count;
    if (!span->wide[index]) {
        const uint16_t code = (uint16_t)to_code(*from, extra_bits);
        for (; left >= GROUP; left -= GROUP, to += GROUP * spacing)
            to[0] = to[spacing] = to[2 * spacing] = to[3 * spacing] = code;
        for (; left; left--, to += spacing)
            *to = code;
        return;
    }
    from++;
    const lane *const end = from + left / GROUP * GROUP;
    if (from != end) {
        do {
#pragma GCC unroll 2
            for (size_t i = 0; i < GROUP; i += 2) {
                lane first, second;
                LANE_LOAD_COUPLE(from, first, second);
                to[i * spacing] = (uint16_t)to_code(first, extra_bits);
                to[(i + 1) * spacing] = (uint16_t)to_code(second, extra_bits);
            }
            to += GROUP * spacing;
        } while (from != end);
    }
    for (left %= GROUP; left; left--, to += spacing)
        *to = (uint16_t)to_code(*from++, extra_bits);
}

static bool quick_store(const vvm_span *span, const uint16_t *head) {
    const unsigned bytes = vvm_format_bytes(span->machine->image.planes[span->pass->plane].format);
    const size_t from = head[VVM_HEAD_WORDS];
    if (bytes == 1 || (bytes == 4 && !span->wide[from]))
        return false;
    uint8_t *texels = store_start(span, head[VVM_HEAD_WORDS + 1], bytes);
    if (bytes == 2)
        quick_encode((uint16_t *)texels, 1, span, from, p_of(head));
    else
        quick_move((lane *)texels, span->registers[from] + 1, span->count);
    return true;
}

// Three linear channels of 16 bits, which is what a firmware's layer has unless it asks otherwise.
static bool quick_show(const vvm_span *span, const uint16_t *head) {
    const vvm_layer *layer = &span->machine->config.layer;
    if (layer->channels != 3 || layer->bytes != 2 || layer->srgb || span->machine->has_white)
        return false;
    uint16_t *to = (uint16_t *)show_start(span);
    for (unsigned place = 0; to && place < 3; place++) {
        const uint16_t *operand = head + VVM_HEAD_WORDS + layer->order[place];
        quick_encode(to + place, 3, span, operand[0], operand[4]);
    }
    return true;
}
