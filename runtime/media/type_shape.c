// HarfBuzz shapes a run of one font, script and direction. FriBidi says where runs change direction, and in what order
// they lie.
#include "runtime/media/type_shape.h"

#include <fribidi.h>

typedef struct {
    const FriBidiChar *characters;
    FriBidiLevel *levels;
    FriBidiStrIndex *order; // The character at each place from the left.
    hb_script_t *scripts;
    int count;
} analysis;

static bool is_shared(hb_script_t script) {
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN;
}

static analysis analyse(arena *memory, const uint32_t *characters, uint32_t count) {
    analysis line = {characters, ARENA_NEW(memory, FriBidiLevel, count), ARENA_NEW(memory, FriBidiStrIndex, count),
                     ARENA_NEW(memory, hb_script_t, count), (int)count};
    FriBidiCharType *types = ARENA_NEW(memory, FriBidiCharType, count);
    FriBidiBracketType *brackets = ARENA_NEW(memory, FriBidiBracketType, count);
    FriBidiParType direction = FRIBIDI_PAR_ON;
    fribidi_get_bidi_types(characters, line.count, types);
    fribidi_get_bracket_types(characters, line.count, types, brackets);
    for (int i = 0; i < line.count; i++)
        line.order[i] = i;
    // FriBidi's default flags would move a mark in right-to-left text out of its letter's run.
    if (!fribidi_get_par_embedding_levels_ex(types, brackets, line.count, &direction, line.levels) ||
        !fribidi_reorder_line(0, types, line.count, 0, direction, line.levels, NULL, line.order))
        arena_exhaust(memory);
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

// In a bitmap font's text, a glyph from another font also advances by whole pixels.
static void add_glyphs(const type_request *request, type_face *face, double tracking, type_line *out) {
    unsigned count;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(request->buffer, &count);
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(request->buffer, NULL);
    const double scale = request->main->em / face->em;
    for (unsigned i = 0; i < count; i++) {
        if (out->glyphs.count && out->glyphs.items[out->glyphs.count - 1].character != glyphs[i].cluster)
            out->advance += tracking;
        VEC_PUSH(request->scratch, out->glyphs,
                 (type_glyph){face, glyphs[i].codepoint, glyphs[i].cluster, out->advance + scale * places[i].x_offset,
                              scale * places[i].y_offset});
        const double advance = scale * places[i].x_advance;
        out->advance += request->main->is_bitmap ? TYPE_PIXEL * round(advance / TYPE_PIXEL) : advance;
    }
}

type_line type_shape(const type_request *request, type_face *const *faces, uint32_t first, uint32_t count,
                     double tracking) {
    // Letters that are spaced out are not tied together.
    const hb_feature_t untied = {HB_TAG('l', 'i', 'g', 'a'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
    type_line out = {0};
    if (!count)
        return out;
    const analysis line = analyse(request->scratch, request->text.items + first, count);
    hb_buffer_t *buffer = request->buffer;
    faces += first;
    for (int place = 0, run; place < line.count; place += run) {
        const int left = line.order[place], step = line.levels[left] % 2 ? -1 : 1;
        for (run = 1; place + run < line.count && line.order[place + run] == left + step * run; run++) {
            const int next = left + step * run;
            if (line.levels[next] != line.levels[left] || line.scripts[next] != line.scripts[left] ||
                faces[next] != faces[left])
                break;
        }
        // The rest of the line is context, so letters join across a change of font.
        hb_buffer_clear_contents(buffer);
        hb_buffer_add_utf32(buffer, line.characters, line.count, (unsigned)(step > 0 ? left : left - run + 1), run);
        hb_buffer_set_direction(buffer, step > 0 ? HB_DIRECTION_LTR : HB_DIRECTION_RTL);
        hb_buffer_set_script(buffer, line.scripts[left]);
        hb_shape(faces[left]->shaper, buffer, &untied, tracking != 0);
        add_glyphs(request, faces[left], tracking, &out);
    }
    return out;
}
