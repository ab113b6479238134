#include "runtime/media/type.h"

#include "runtime/media/type_shape.h"

#include <ft2build.h>
#include <hb-ft.h>
#include <math.h>
#include <string.h>
#include FT_OUTLINE_H

// Its points are in the font's units, from its own origin.
typedef struct {
    FT_Outline outline;
    double x, y;
} placed_glyph;

// An asset's subject.
typedef struct {
    VEC(placed_glyph) glyphs;
    double unit; // The font's units in the face's height.
} lettering;

typedef struct {
    arena *memory;
    const compile_text *wanted;
    FT_Face face;
    hb_font_t *font;
    hb_buffer_t *buffer;
    lettering *made;
    double low[2], high[2], advance;
} setting;

static void keep_glyph(setting *s, uint32_t id, double x, double y) {
    if (FT_Load_Glyph(s->face, id, FT_LOAD_NO_SCALE) || s->face->glyph->format != FT_GLYPH_FORMAT_OUTLINE ||
        s->face->glyph->outline.n_points <= 0)
        return;
    FT_Outline own = s->face->glyph->outline;
    own.points = arena_copy(s->memory, own.points, (size_t)own.n_points * sizeof *own.points);
    own.tags = arena_copy(s->memory, own.tags, (size_t)own.n_points * sizeof *own.tags);
    own.contours = arena_copy(s->memory, own.contours, (size_t)own.n_contours * sizeof *own.contours);
    VEC_PUSH(s->memory, s->made->glyphs, (placed_glyph){own, x, y});
    for (int i = 0; i < own.n_points; i++) {
        const double at[] = {x + (double)own.points[i].x, y + (double)own.points[i].y};
        for (int axis = 0; axis < 2; axis++) {
            s->low[axis] = fmin(s->low[axis], at[axis]);
            s->high[axis] = fmax(s->high[axis], at[axis]);
        }
    }
}

// The block of lines is centred on 0 from its top to its bottom.
static void set_lines(void *argument) {
    setting *s = argument;
    const compile_text *wanted = s->wanted;
    const double unit = s->made->unit, step = wanted->leading * unit;
    double baseline = unit / 2 - s->face->ascender;
    for (const char *at = wanted->words; (at = strchr(at, '\n')); at++)
        baseline += step / 2;
    uint32_t earlier = 0;
    for (const char *at = wanted->words;; at++) {
        size_t length = strcspn(at, "\n");
        type_line line = type_shape(s->memory, s->font, s->buffer, at, (int)length, wanted->tracking * unit);
        VEC_EACH (glyph, line.glyphs)
            if (wanted->glyph < 0 || earlier + glyph->character == (uint32_t)wanted->glyph)
                keep_glyph(s, glyph->id, glyph->x - wanted->align * line.advance, baseline + glyph->y);
        s->advance = fmax(s->advance, line.advance);
        earlier += line.characters;
        baseline -= step;
        if (!*(at += length))
            return;
    }
}

typedef struct {
    const ir_view *view;
    uint16_t *texels;
} canvas;

// Where glyphs meet within a texel, their coverages add.
static void add_spans(int y, int count, const FT_Span *spans, void *user) {
    const canvas *to = user;
    uint16_t *row = to->texels + (size_t)IR_MEDIA_CHANNELS * to->view->width * (to->view->height - 1 - (uint32_t)y);
    for (const FT_Span *span = spans; span < spans + count; span++) {
        for (int i = IR_MEDIA_CHANNELS * span->x; i < IR_MEDIA_CHANNELS * (span->x + span->len); i++) {
            uint32_t sum = row[i] + span->coverage * 257U;
            row[i] = sum < UINT16_MAX ? (uint16_t)sum : UINT16_MAX;
        }
    }
}

// FreeType takes 64ths of a pixel.
static FT_Pos to_pixels(double units, const lettering *subject, const ir_view *view, int axis) {
    double middle = (axis ? view->height : view->width) / 2.0;
    return lround(64 * (middle + (units / subject->unit - view->centre[axis]) / view->pitch[axis]));
}

static void paint(const void *argument, arena *memory, const ir_view *view, uint16_t *texels) {
    const lettering *subject = argument;
    size_t most = 0;
    VEC_EACH (glyph, subject->glyphs)
        most = (size_t)glyph->outline.n_points > most ? (size_t)glyph->outline.n_points : most;
    FT_Vector *points = ARENA_NEW(memory, FT_Vector, most);
    FT_Library library;
    if (FT_Init_FreeType(&library))
        arena_exhaust(memory);
    canvas to = {.view = view};
    to.texels = texels;
    FT_Raster_Params raster = {.flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
                               .gray_spans = add_spans,
                               .user = &to,
                               .clip_box = {0, 0, view->width, view->height}};
    VEC_EACH (glyph, subject->glyphs) {
        FT_Outline outline = glyph->outline;
        for (int i = 0; i < outline.n_points; i++)
            points[i] = (FT_Vector){to_pixels(glyph->x + (double)outline.points[i].x, subject, view, 0),
                                    to_pixels(glyph->y + (double)outline.points[i].y, subject, view, 1)};
        outline.points = points;
        FT_Outline_Render(library, &outline, &raster);
    }
    FT_Done_FreeType(library);
}

static void describe(const setting *s, ir_asset *out) {
    const double unit = s->made->unit;
    out->subject = s->made;
    out->paint = paint;
    out->advance = s->advance / unit;
    if (!s->made->glyphs.count)
        return;
    out->width = (s->high[0] - s->low[0]) / unit;
    out->height = (s->high[1] - s->low[1]) / unit;
    for (int axis = 0; axis < 2; axis++)
        out->centre[axis] = (s->low[axis] + s->high[axis]) / 2 / unit;
}

const char *type_set(arena *memory, const text *font, int face, const compile_text *wanted, ir_asset *out) {
    setting s = {memory, wanted, .made = ARENA_NEW(memory, lettering, 1), .low = {INFINITY, INFINITY},
                 .high = {-INFINITY, -INFINITY}};
    FT_Library library = NULL;
    bool usable =
        !FT_Init_FreeType(&library) &&
        !FT_New_Memory_Face(library, (const FT_Byte *)text_string(font), (FT_Long)font->length, face, &s.face) &&
        FT_IS_SCALABLE(s.face) && s.face->ascender > s.face->descender;
    bool finished = true;
    if (usable) {
        hb_face_t *tables = hb_ft_face_create_referenced(s.face);
        s.font = hb_font_create(tables);
        hb_font_set_var_named_instance(s.font, (unsigned)(face >> 16) - 1);
        s.buffer = hb_buffer_create();
        s.made->unit = s.face->ascender - s.face->descender;
        finished = arena_guard(memory, set_lines, &s);
        hb_buffer_destroy(s.buffer);
        hb_font_destroy(s.font);
        hb_face_destroy(tables);
    }
    FT_Done_FreeType(library);
    if (!finished)
        arena_abandon(memory);
    if (!usable)
        return "it is not a font with outlines, or it is damaged";
    describe(&s, out);
    return NULL;
}
