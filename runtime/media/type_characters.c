// Reads a text's characters, and names them in messages.
#include "runtime/media/type.h"

enum { REPLACEMENT = 0xFFFD, LAST_CHARACTER = 0x10FFFF, MOST_NAMED = 8 };

type_characters type_decode(arena *memory, const char *words) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    type_characters all = {0};
    for (const unsigned char *at = (const unsigned char *)words; *at;) {
        const unsigned lead = *at++, more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : lead >= 0x80;
        uint32_t code = more ? lead & 0x3FU >> more : lead, taken = 0;
        for (; taken < more && (*at & 0xC0) == 0x80; taken++)
            code = code << 6 | (*at++ & 0x3F);
        const bool valid = taken == more && (lead & 0xC0) != 0x80 && lead < 0xF8 && code >= least[more] &&
                           code <= LAST_CHARACTER && (code < 0xD800 || code > 0xDFFF);
        VEC_PUSH(memory, all, valid ? code : REPLACEMENT);
    }
    return all;
}

// Control characters, and those that change the direction of text, would disturb a terminal.
static void put_name(text *out, uint32_t code) {
    if (code > 0xA0 && (code < 0x2000 || code > 0x206F || (code >= 0x2010 && code < 0x2028))) {
        const int more = code >= 0x10000 ? 3 : code >= 0x800 ? 2 : 1;
        text_printf(out, "'%c", (int)((0xFF80U >> more & 0xFF) | code >> 6 * more));
        for (int i = more - 1; i >= 0; i--)
            text_printf(out, "%c", (int)(0x80 | (code >> 6 * i & 0x3F)));
        text_printf(out, "' (U+%04X)", code);
    } else {
        text_printf(out, "U+%04X", code);
    }
}

const char *type_name_characters(arena *memory, const type_characters *characters) {
    uint32_t different[MOST_NAMED + 1], count = 0;
    VEC_EACH (code, *characters) {
        bool seen = count > MOST_NAMED;
        for (uint32_t i = 0; i < count; i++)
            seen |= different[i] == *code;
        if (!seen)
            different[count++] = *code;
    }
    text out = {.memory = memory};
    for (uint32_t i = 0; i < count; i++) {
        text_put(&out, !i ? "" : i + 1 < count ? ", " : " or ");
        if (i < MOST_NAMED)
            put_name(&out, different[i]);
        else
            text_put(&out, "more of the text's characters");
    }
    return count ? text_string(&out) : NULL;
}
