#include "runtime/media/grade.h"

#include "runtime/media/rows.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

// Longer curves are resampled, since a wider still would not fit in one texture on every GPU.
enum { MOST_CURVE_TEXELS = 2048 };
static const double MOST_VALUE = 1e6;

// A grade with its entries: `curve_entries` for the curves, and then the cube's, with red changing fastest.
typedef struct {
    ir_grade grade;
    uint32_t curve_entries, count;
    float (*entries)[3];
} grade_file;

static uint32_t entries_wanted(const grade_file *file) {
    const uint32_t side = file->grade.cube.size;
    return file->curve_entries + side * side * side;
}

static void put_texel(const ir_grade_table *table, const float value[3], uint16_t *texel) {
    for (int i = 0; i < 3; i++)
        texel[i] = (uint16_t)lround(UINT16_MAX * (value[i] - table->range[0]) / (table->range[1] - table->range[0]));
}

static void paint_curves(const grade_file *file, uint32_t width, uint16_t *texels) {
    for (size_t x = 0; x < width; x++) {
        const double at = (double)x * (file->curve_entries - 1) / (width - 1);
        const uint32_t below = (uint32_t)fmin(at, file->curve_entries - 2);
        float value[3];
        for (int i = 0; i < 3; i++)
            value[i] = (float)(file->entries[below][i] * (below + 1 - at) + file->entries[below + 1][i] * (at - below));
        put_texel(&file->grade.curves, value, texels + IR_MEDIA_CHANNELS * x);
    }
}

static void paint_cube(const grade_file *file, uint32_t width, uint16_t *texels) {
    const size_t side = file->grade.cube.size, across = width / side;
    for (size_t i = 0; i < side * side * side; i++) {
        const size_t red = i % side, green = i / side % side, blue = i / side / side;
        const size_t x = blue % across * side + red, y = blue / across * side + green;
        put_texel(&file->grade.cube, file->entries[file->curve_entries + i],
                  texels + IR_MEDIA_CHANNELS * (y * width + x));
    }
}

static void paint(const void *subject, arena *memory, const ir_view *view, uint16_t *texels) {
    (void)memory;
    (view->height == 1 ? paint_curves : paint_cube)(subject, view->width, texels);
    for (size_t i = 0; i < (size_t)view->width * view->height; i++)
        texels[IR_MEDIA_CHANNELS * i + 3] = UINT16_MAX;
}

static bool has_numbers(row_reader *r, uint32_t count) {
    return r->count == count + 1 ||
           rows_fail(r, "%s takes %u number%s, found %u", r->words[0], count, count > 1 ? "s" : "", r->count - 1);
}

static uint32_t read_size(row_reader *r, uint32_t most) {
    const double size = has_numbers(r, 1) ? rows_number(r, r->words[1], 2, most) : 0;
    if (size != floor(size))
        rows_fail(r, "%s must be a whole number", r->words[0]);
    return (uint32_t)size;
}

static void read_bound(row_reader *r, double bound[3]) {
    for (int i = 0; i < 3 && has_numbers(r, 3); i++)
        bound[i] = rows_number(r, r->words[1 + i], -MOST_VALUE, MOST_VALUE);
}

static void read_input_range(row_reader *r, ir_grade_table *table) {
    for (int i = 0; i < 6 && has_numbers(r, 2); i++)
        table->domain[i / 3][i % 3] = rows_number(r, r->words[1 + i / 3], -MOST_VALUE, MOST_VALUE);
}

// Other keywords, such as TITLE, do not change the colours. DOMAIN_MIN and DOMAIN_MAX go in `domain`.
static void read_keyword(row_reader *r, grade_file *file, double domain[2][3]) {
    const char *word = r->words[0];
    if (file->count)
        rows_fail(r, "wanted three numbers, found '%.40s'", word);
    else if (text_same_word(word, "LUT_1D_SIZE"))
        file->curve_entries = read_size(r, GRADE_MOST_CURVE_ENTRIES);
    else if (text_same_word(word, "LUT_3D_SIZE"))
        file->grade.cube.size = read_size(r, GRADE_MOST_SIDE);
    else if (text_same_word(word, "DOMAIN_MIN"))
        read_bound(r, domain[0]);
    else if (text_same_word(word, "DOMAIN_MAX"))
        read_bound(r, domain[1]);
    else if (text_same_word(word, "LUT_1D_INPUT_RANGE"))
        read_input_range(r, &file->grade.curves);
    else if (text_same_word(word, "LUT_3D_INPUT_RANGE"))
        read_input_range(r, &file->grade.cube);
}

static bool read_entry(row_reader *r, grade_file *file) {
    if (!entries_wanted(file))
        return rows_fail(r, "a .cube file gives LUT_3D_SIZE or LUT_1D_SIZE before its table");
    if (file->count == entries_wanted(file))
        return rows_fail(r, "the table goes on after the %u entries that its size calls for", file->count);
    if (r->count != 3)
        return rows_fail(r, "wanted three numbers with decimal points, found %u words", r->count);
    if (!file->entries)
        file->entries = arena_allocate(r->memory, entries_wanted(file), sizeof *file->entries);
    ir_grade_table *table = file->count < file->curve_entries ? &file->grade.curves : &file->grade.cube;
    for (int i = 0; i < 3; i++) {
        const float value = file->entries[file->count][i] = (float)rows_number(r, r->words[i], -MOST_VALUE, MOST_VALUE);
        table->range[0] = fmin(table->range[0], value);
        table->range[1] = fmax(table->range[1], value);
    }
    file->count++;
    return true;
}

static bool starts_comment(const char *word) { return *word == '#'; }

const char *grade_read(arena *memory, text *content, ir_asset *out) {
    static const ir_grade_table usual = {.domain = {{0, 0, 0}, {1, 1, 1}}, .range = {0, 1}};
    grade_file *file = ARENA_COPY(memory, (grade_file){.grade = {usual, usual}});
    ir_grade *grade = &file->grade;
    double domain[2][3] = {{NAN, NAN, NAN}, {NAN, NAN, NAN}};
    row_reader r = rows_open(memory, content);
    while (rows_next(&r)) {
        rows_drop_comment(&r, starts_comment);
        if (r.count && isalpha((unsigned char)*r.words[0]))
            read_keyword(&r, file, domain);
        else if (r.count)
            read_entry(&r, file);
    }
    if (r.fault)
        return r.fault;
    if (!entries_wanted(file))
        return "it is not a .cube file, since it has no LUT_3D_SIZE or LUT_1D_SIZE";
    if (file->count < entries_wanted(file))
        return text_format(memory, "the table ends after %u of its %u entries", file->count, entries_wanted(file));

    // The file's domain is that of the table which a colour meets first.
    ir_grade_table *first = file->curve_entries ? &grade->curves : &grade->cube;
    for (int i = 0; i < 3; i++) {
        for (int end = 0; end < 2; end++)
            first->domain[end][i] = isnan(domain[end][i]) ? first->domain[end][i] : domain[end][i];
        if (grade->curves.domain[0][i] >= grade->curves.domain[1][i] ||
            grade->cube.domain[0][i] >= grade->cube.domain[1][i])
            return "its domain's maximum must be above its minimum";
    }
    grade->curves.size = file->curve_entries < MOST_CURVE_TEXELS ? file->curve_entries : MOST_CURVE_TEXELS;
    out->grade = grade;
    out->subject = file;
    out->paint = paint;
    out->opaque = true;
    return NULL;
}
