// HarfBuzz shapes a run of one script and direction. FriBidi says where runs change direction, and in what order they
// lie.
#include "runtime/media/type_shape.h"

#include <fribidi.h>

typedef struct {
    FriBidiChar *characters;
    FriBidiLevel *levels;
    FriBidiStrIndex *order; // The character at each place from the left.
    hb_script_t *scripts;
    int count;
} analysis;

static bool is_shared(hb_script_t script) {
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN;
}

static analysis analyse(arena *memory, const char *bytes, int length) {
    size_t room = (size_t)length + 1;
    analysis line = {ARENA_NEW(memory, FriBidiChar, room), ARENA_NEW(memory, FriBidiLevel, room),
                     ARENA_NEW(memory, FriBidiStrIndex, room), ARENA_NEW(memory, hb_script_t, room), 0};
    line.count = fribidi_charset_to_unicode(FRIBIDI_CHAR_SET_UTF8, bytes, length, line.characters);
    if (line.count && !fribidi_log2vis(line.characters, line.count, &(FriBidiParType){FRIBIDI_PAR_ON}, NULL, NULL,
                                       line.order, line.levels))
        line.count = 0;
    // Spaces, digits and marks go with the letter before them, or at the start with the one after.
    for (int i = 0; i < line.count; i++) {
        hb_script_t own = hb_unicode_script(hb_unicode_funcs_get_default(), line.characters[i]);
        line.scripts[i] = is_shared(own) && i ? line.scripts[i - 1] : own;
    }
    for (int i = line.count - 1; i > 0; i--)
        if (is_shared(line.scripts[i - 1]))
            line.scripts[i - 1] = line.scripts[i];
    return line;
}

static void add_glyphs(arena *memory, hb_buffer_t *buffer, double tracking, type_line *out) {
    unsigned count;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(buffer, NULL);
    for (unsigned i = 0; i < count; i++) {
        if (out->glyphs.count && out->glyphs.items[out->glyphs.count - 1].character != glyphs[i].cluster)
            out->advance += tracking;
        VEC_PUSH(memory, out->glyphs,
                 (type_glyph){glyphs[i].codepoint, glyphs[i].cluster, out->advance + places[i].x_offset,
                              places[i].y_offset});
        out->advance += places[i].x_advance;
    }
}

type_line type_shape(arena *memory, hb_font_t *font, hb_buffer_t *buffer, const char *bytes, int length,
                     double tracking) {
    // Letters that are spaced out are not tied together.
    const hb_feature_t untied = {HB_TAG('l', 'i', 'g', 'a'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
    const analysis line = analyse(memory, bytes, length);
    type_line out = {.characters = (uint32_t)line.count};
    for (int place = 0, run; place < line.count; place += run) {
        const int left = line.order[place], step = line.levels[left] % 2 ? -1 : 1;
        for (run = 1; place + run < line.count && line.order[place + run] == left + step * run; run++)
            if (line.levels[left + step * run] != line.levels[left] ||
                line.scripts[left + step * run] != line.scripts[left])
                break;
        hb_buffer_clear_contents(buffer);
        hb_buffer_add_utf32(buffer, line.characters, line.count, (unsigned)(step > 0 ? left : left - run + 1), run);
        hb_buffer_set_direction(buffer, step > 0 ? HB_DIRECTION_LTR : HB_DIRECTION_RTL);
        hb_buffer_set_script(buffer, line.scripts[left]);
        hb_shape(font, buffer, &untied, tracking != 0);
        add_glyphs(memory, buffer, tracking, &out);
    }
    return out;
}
