// The library's view of strings: joining them, taking them apart, and writing numbers.
#include "compiler/elaborate/annotations.h"
#include "compiler/elaborate/core.h"
#include "compiler/elaborate/elaborate.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

static elab_value finish(elab *e, text *out) {
    elab_spend(e, (double)out->length / 16);
    return elab_string(text_string(out));
}

// A whole number is written in full, and any other to six digits.
static elab_value join(elab *e, const elab_value *args) {
    text out = {.memory = e->memory};
    for (uint32_t i = 0; i < args[0].list.count; i++) {
        elab_value item = args[0].list.items[i];
        if (elab_is(e, item, IR_FLOAT) && elab_is_const(e, item))
            text_printf(&out, "%.*g%s", elab_constant(e, item) == floor(elab_constant(e, item)) ? 15 : 6,
                        elab_constant(e, item), elab_unit_name(item.unit));
        else
            text_put(&out, item.kind == ELAB_STRING ? item.string : elab_describe(e, item));
        elab_spend(e, item.kind == ELAB_STRING ? (double)strlen(item.string) / 16 : 0);
    }
    return elab_string(text_string(&out));
}

// `args` are a number, and its digits after the point; or -1 for as many as it needs.
static elab_value write_number(elab *e, const elab_value *args) {
    text out = {.memory = e->memory};
    const int decimals = (int)elab_constant(e, args[1]);
    text_printf(&out, decimals < 0 ? "%.*g" : "%.*f", decimals < 0 ? 15 : decimals, elab_constant(e, args[0]) + 0.0);
    const char *written = finish(e, &out).string;
    const bool is_minus_zero = *written == '-' && !written[strspn(written, "-0.")];
    return elab_string(written + is_minus_zero);
}

// Reads one code point of valid UTF-8, and moves past it.
static uint32_t next_code(const char **at) {
    const uint8_t first = (uint8_t) * (*at)++;
    uint32_t code = first < 0x80 ? first : first & (first < 0xE0 ? 0x1FU : first < 0xF0 ? 0x0FU : 0x07U);
    while (((uint8_t) * *at & 0xC0) == 0x80)
        code = code << 6 | ((uint8_t) * (*at)++ & 0x3FU);
    return code;
}

enum { JOINER = 0x200D, FIRST_FLAG_LETTER = 0x1F1E6, LAST_FLAG_LETTER = 0x1F1FF };

// Accents, variation selectors, the joiner, skin tones and tags belong to the character before them.
static bool extends(uint32_t code) {
    static const uint32_t ranges[][2] = {{0x300, 0x36F},     {0x1AB0, 0x1AFF},  {0x1DC0, 0x1DFF}, {JOINER, JOINER},
                                         {0x20D0, 0x20FF},   {0x3099, 0x309A},  {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F},
                                         {0x1F3FB, 0x1F3FF}, {0xE0020, 0xE007F}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    return false;
}

static bool is_flag_letter(uint32_t code) { return code >= FIRST_FLAG_LETTER && code <= LAST_FLAG_LETTER; }

static const char *end_of_character(const char *at) {
    uint32_t last = next_code(&at);
    for (bool is_second = true; *at; is_second = false) {
        const char *after = at;
        const uint32_t code = next_code(&after);
        if (!extends(code) && last != JOINER && !(is_second && is_flag_letter(last) && is_flag_letter(code)))
            break;
        last = code;
        at = after;
    }
    return at;
}

elab_value elab_as_list(elab *e, elab_value sequence) {
    if (sequence.kind != ELAB_STRING)
        return sequence;
    VEC(elab_value) all = {0};
    for (const char *at = sequence.string, *end; *at; at = end) {
        end = end_of_character(at);
        elab_spend(e, 1);
        VEC_PUSH(e->memory, all, elab_string(text_format(e->memory, "%.*s", (int)(end - at), at)));
    }
    return (elab_value){.kind = ELAB_LIST, .list = {.items = all.items, .count = all.count}};
}

static elab_value characters(elab *e, const elab_value *args) { return elab_as_list(e, args[0]); }

// A seed that differs from one string to the next.
static elab_value seed_of(elab *e, const elab_value *args) {
    return elab_number(e, (double)(XXH3_64bits(args[0].string, strlen(args[0].string)) >> 44));
}

const elab_primitive elab_core_strings[] = {
    {"join", "List", .run = join},
    {"writeNumber", "Const Float, Const Int", .run = write_number},
    {"characters", "Str", .run = characters},
    {"seedOf", "Str", .run = seed_of},
    {0},
};
