#include "runtime/lights/fseq.h"

#include <string.h>

enum { FIXED_BYTES = 32, FIELD_PREFIX_BYTES = 4, ALIGNMENT = 4, MAJOR_VERSION = 2 };

static void put_number(text *out, uint64_t value, unsigned bytes) {
    for (; bytes--; value >>= 8)
        text_append(out, &(uint8_t){(uint8_t)value}, 1);
}

static size_t field_bytes(const char *value) { return FIELD_PREFIX_BYTES + strlen(value) + 1; }

// A variable header of `bytes` in all: its length, two letters, and a string that zero bytes end.
static void put_field(text *out, const char *code, const char *value, size_t bytes) {
    put_number(out, bytes, 2);
    text_printf(out, "%s%s", code, value);
    for (size_t i = FIELD_PREFIX_BYTES + strlen(value); i < bytes; i++)
        put_number(out, 0, 1);
}

void fseq_write_header(const fseq_header *header, text *out) {
    const size_t sound_bytes = field_bytes(header->sound),
                 all = (FIXED_BYTES + sound_bytes + field_bytes(header->producer) + ALIGNMENT - 1) / ALIGNMENT *
                       ALIGNMENT;
    text_put(out, "PSEQ");
    put_number(out, all, 2);
    put_number(out, 0, 1); // The minor version.
    put_number(out, MAJOR_VERSION, 1);
    put_number(out, FIXED_BYTES, 2);
    put_number(out, header->channels, 4);
    put_number(out, header->frames, 4);
    put_number(out, header->step, 1);
    put_number(out, 0, 5); // No flags, compression, compressed blocks or sparse ranges.
    put_number(out, header->identifier, 8);
    if (header->has_sound)
        put_field(out, "mf", header->sound, sound_bytes);
    put_field(out, "sp", header->producer, all - FIXED_BYTES - (header->has_sound ? sound_bytes : 0));
}
