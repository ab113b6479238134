// Messages are framed as in SLIP (RFC 1055), so a reader finds its place again after noise or a board's own printing.
#include "protocol.h"

#include "../machine.h"
#include "../real.h"

enum { FRAME_END = 0xC0, FRAME_ESCAPE = 0xDB, ESCAPED_END = 0xDC, ESCAPED_ESCAPE = 0xDD };

_Static_assert(sizeof(vvm_message_head) == VVM_MESSAGE_HEAD - VVM_MESSAGE_SPARE, "the head has no padding");

void vvm_message_put(vvm_message *message, uint64_t number, unsigned bytes) {
    message->failed |= message->length + bytes > message->room;
    for (; bytes && !message->failed; bytes--, number >>= 8)
        message->bytes[message->length++] = (uint8_t)number;
}

void vvm_message_start(vvm_message *message, unsigned kind, unsigned number) {
    *message = (vvm_message){.bytes = message->bytes, .room = message->room};
    vvm_message_put(message, 0, VVM_MESSAGE_SPARE + sizeof(uint32_t));
    vvm_message_put(message, VVM_PROTOCOL, 1);
    vvm_message_put(message, kind, 1);
    vvm_message_put(message, number, 2);
}

void vvm_message_put_double(vvm_message *message, double number) {
    vvm_message_put(message, vvm_bits_of(number), sizeof number);
}

// A text that does not fit is cut short.
void vvm_message_put_text(vvm_message *message, const char *text) {
    for (; *text && message->length + 1 < message->room; text++)
        vvm_message_put(message, (uint8_t)*text, 1);
    vvm_message_put(message, 0, 1);
    message->failed |= *text != 0;
}

void vvm_message_send(vvm_message *message, void (*write)(void *user, const uint8_t *bytes, size_t count), void *user) {
    const uint32_t checksum = vvm_checksum(message->bytes, message->length);
    VVM_COPY(message->bytes + VVM_MESSAGE_SPARE, &checksum, sizeof checksum);
    uint8_t piece[64], *next = piece;
    *next++ = FRAME_END;
    for (size_t i = VVM_MESSAGE_SPARE; i < message->length; i++) {
        const uint8_t byte = message->bytes[i];
        if (vvm_framed_bytes(byte) > 1)
            *next++ = FRAME_ESCAPE;
        *next++ = byte == FRAME_END ? ESCAPED_END : byte == FRAME_ESCAPE ? ESCAPED_ESCAPE : byte;
        if (next - piece > (ptrdiff_t)sizeof piece - 2) {
            write(user, piece, (size_t)(next - piece));
            next = piece;
        }
    }
    *next++ = FRAME_END;
    write(user, piece, (size_t)(next - piece));
}

vvm_message_head vvm_message_head_of(const vvm_message *message) {
    vvm_message_head head;
    VVM_COPY(&head, message->bytes + VVM_MESSAGE_SPARE, sizeof head);
    return head;
}

bool vvm_message_receive(vvm_message *message, uint8_t byte) {
    if (message->whole || !message->length)
        *message = (vvm_message){message->bytes, message->room, VVM_MESSAGE_SPARE, .at = VVM_MESSAGE_HEAD};
    if (byte == FRAME_END) {
        message->whole = true;
        return !message->failed && message->length >= VVM_MESSAGE_HEAD &&
               vvm_message_head_of(message).checksum == vvm_checksum(message->bytes, message->length);
    }
    if (message->escaped)
        vvm_message_put(message, byte == ESCAPED_END ? FRAME_END : FRAME_ESCAPE, 1);
    else if (byte != FRAME_ESCAPE)
        vvm_message_put(message, byte, 1);
    message->escaped = !message->escaped && byte == FRAME_ESCAPE;
    return false;
}

uint64_t vvm_message_get(vvm_message *message, unsigned bytes) {
    uint64_t number = 0;
    message->failed |= message->at + bytes > message->length;
    for (unsigned i = 0; i < bytes && !message->failed; i++)
        number |= (uint64_t)message->bytes[message->at++] << 8 * i;
    return number;
}

double vvm_message_get_double(vvm_message *message) { return vvm_from_bits(vvm_message_get(message, sizeof(double))); }

const char *vvm_message_get_text(vvm_message *message) {
    const char *text = (const char *)message->bytes + message->at;
    while (vvm_message_get(message, 1))
        continue;
    return message->failed ? "" : text;
}
