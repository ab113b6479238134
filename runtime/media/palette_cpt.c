// GMT's colour palette tables, which cpt-city also uses. A row is a slice, "z0 colour z1 colour", or in a categorical
// table "key colour". A colour is one word, or in older files a word for each channel.
#include "runtime/media/palette_formats.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const double MOST_Z = 1e30;

// The commonest of GMT's names, and all that its own tables use. They have the values of X11's.
static const struct {
    const char *name, *hex;
} NAMES[] = {
    {"black", "000000"},       {"white", "ffffff"},
    {"gray", "bebebe"},        {"grey", "bebebe"},
    {"darkgray", "a9a9a9"},    {"lightgray", "d3d3d3"},
    {"red", "ff0000"},         {"green", "00ff00"},
    {"blue", "0000ff"},        {"cyan", "00ffff"},
    {"magenta", "ff00ff"},     {"yellow", "ffff00"},
    {"orange", "ffa500"},      {"purple", "a020f0"},
    {"brown", "a52a2a"},       {"pink", "ffc0cb"},
    {"gold", "ffd700"},        {"navy", "000080"},
    {"violet", "ee82ee"},      {"tan", "d2b48c"},
    {"beige", "f5f5dc"},       {"khaki", "f0e68c"},
    {"turquoise", "40e0d0"},   {"skyblue", "87ceeb"},
    {"darkred", "8b0000"},     {"darkgreen", "006400"},
    {"darkblue", "00008b"},    {"darkorange", "ff8c00"},
    {"lightblue", "add8e6"},   {"lightgreen", "90ee90"},
    {"lightyellow", "ffffe0"}, {"forestgreen", "228b22"},
    {"burlywood", "deb887"},   {"darkorange3", "cd6600"},
    {"saddlebrown", "8b4513"}, {"bisque2", "eed5b7"},
    {"ivory2", "eeeee0"},      {"snow", "fffafa"},
    {"seagreen", "2e8b57"},    {"mediumseagreen", "3cb371"},
    {"aquamarine", "7fffd4"},  {"mediumaquamarine", "66cdaa"},
    {"darkorange1", "ff7f00"},
};

static void rgb_to_hsv(double c[3]) {
    const double value = fmax(c[0], fmax(c[1], c[2])), chroma = value - fmin(c[0], fmin(c[1], c[2]));
    const int top = c[0] == value ? 0 : c[1] == value ? 1 : 2;
    const double hue = chroma > 0 ? (2 * top + (c[(top + 1) % 3] - c[(top + 2) % 3]) / chroma) / 6 : 0;
    c[0] = hue - floor(hue);
    c[1] = chroma > 0 ? chroma / value : 0;
    c[2] = value;
}

static void read_name(row_reader *r, const char *word, double rgb[3]) {
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (text_same_word(word, NAMES[i].name) && palette_hex(NAMES[i].hex, rgb))
            return;
    if ((!strncmp(word, "gray", 4) || !strncmp(word, "grey", 4)) && isdigit((unsigned char)word[4]))
        rgb[0] = rgb[1] = rgb[2] = rows_number(r, word + 4, 0, 100) / 100;
    else
        rows_fail(r, "'%.40s' is not a colour that Volta knows; write it as red/green/blue", word);
}

// Cuts a word at each `mark`, and returns how many parts it has. The last of four holds all the rest.
static uint32_t split(char *word, char mark, char *parts[4]) {
    uint32_t count = 1;
    for (parts[0] = word; count < 4 && (word = strchr(word, mark)); parts[count++] = word)
        *word++ = 0;
    return count;
}

// Reads a grey, three channels or CMYK's four. The three are HSV if `is_hsv`, and any other result is RGB.
static void read_channels(row_reader *r, char *const *parts, uint32_t count, bool is_hsv, double colour[3]) {
    for (uint32_t i = 0; i < 3; i++) {
        if (count == 4)
            colour[i] = (1 - rows_number(r, parts[i], 0, 100) / 100) * (1 - rows_number(r, parts[3], 0, 100) / 100);
        else if (is_hsv)
            colour[i] = i ? rows_number(r, parts[i], 0, 1) : rows_number(r, parts[i], -360, 720) / 360;
        else
            colour[i] = rows_number(r, parts[i % count], 0, 255) / 255;
    }
}

// Reads the colour in `count` words, and leaves it in the table's own model.
static void read_colour(row_reader *r, char *const *words, uint32_t count, bool wants_hsv, double colour[4]) {
    char *parts[4], *word = words[0], *clearness = strchr(words[count - 1], '@');
    colour[3] = clearness ? 1 - rows_number(r, clearness + 1, 0, 100) / 100 : 1;
    if (clearness)
        *clearness = 0;
    bool is_hsv = false;
    if (count > 1) {
        is_hsv = wants_hsv && count == 3;
        read_channels(r, words, count, is_hsv, colour);
    } else if (!strcmp(word, "-")) { // A slice that is not painted.
        colour[3] = 0;
    } else if (isdigit((unsigned char)*word) || *word == '.') {
        const char mark = strchr(word, '/') ? '/' : '-';
        count = split(word, mark, parts);
        is_hsv = count == 3 && mark == '-';
        if (count == 2)
            rows_fail(r, "a colour has one, three or four numbers, and this has two");
        read_channels(r, parts, count, is_hsv, colour);
    } else if (*word != '#' || !palette_hex(word + 1, colour)) {
        read_name(r, word, colour);
    }
    if (is_hsv != wants_hsv)
        (is_hsv ? palette_hsv_to_rgb : rgb_to_hsv)(colour);
}

static bool is_one_of(const char *word, const char *letters) {
    return *word && !word[1] && strchr(letters, toupper((unsigned char)*word));
}

// A label starts with a semicolon. A comment starts with '#', unless that starts a colour.
static bool starts_comment(const char *word) {
    return *word == ';' || (*word == '#' && strspn(word + 1, "0123456789abcdefABCDEF") != 6);
}

// Returns the name in a row such as "# COLOR_MODEL = +HSV", in capitals; or NULL for any other row.
static const char *colour_model(row_reader *r) {
    if (*r->words[0] != '#')
        return NULL;
    text joined = {.memory = r->memory};
    for (uint32_t i = 0; i < r->count; i++)
        for (const char *at = r->words[i]; *at; at++)
            if (!strchr("#=+", *at))
                text_append(&joined, &(char){(char)toupper((unsigned char)*at)}, 1);
    static const char key[] = "COLOR_MODEL";
    return strncmp(text_string(&joined), key, sizeof key - 1) ? NULL : text_string(&joined) + sizeof key - 1;
}

static void read_slice(row_reader *r, bool is_cmyk, palette_stops *out) {
    r->count -= r->count % 2 && is_one_of(r->words[r->count - 1], "LUB"); // Says which end a scale bar labels.
    const bool is_swatch = r->count == 2;
    if (!is_swatch && r->count != 4 && r->count != (is_cmyk ? 10 : 8))
        rows_fail(r, "wanted 'z0 colour z1 colour'%s",
                  out->stops.count ? "" : " for a .cpt file, 'GIMP Palette' for a .gpl, or '{' for WLED's JSON");
    else if (out->stops.count && is_swatch != out->swatches)
        rows_fail(r, "a table cannot have both slices and single colours");
    out->swatches = is_swatch;
    const uint32_t width = is_swatch ? 2 : r->count / 2;
    for (uint32_t first = 0; first < r->count && !r->fault; first += width) {
        palette_stop stop = {.at = is_swatch ? 0 : rows_number(r, r->words[first], -MOST_Z, MOST_Z)};
        read_colour(r, r->words + first + 1, width - 1, out->is_hsv, stop.colour);
        if (out->stops.count && stop.at < out->stops.items[out->stops.count - 1].at)
            rows_fail(r, "the slices must be in rising order, but %g follows %g", stop.at,
                      out->stops.items[out->stops.count - 1].at);
        VEC_PUSH(r->memory, out->stops, stop);
    }
}

void palette_read_cpt(row_reader *r, palette_stops *out) {
    bool is_cmyk = false;
    do {
        const char *model = out->stops.count ? NULL : colour_model(r);
        if (model) {
            out->is_hsv = !strncmp(model, "HSV", 3);
            is_cmyk = !strncmp(model, "CMYK", 4);
        }
        // B, F and N give the colours for values below the table, above it and missing.
        if (*r->words[0] == '#' || is_one_of(r->words[0], "BFN"))
            continue;
        rows_drop_comment(r, starts_comment);
        if (r->count)
            read_slice(r, is_cmyk, out);
    } while (rows_next(r));
}
