// WLED's custom palettes: {"palette": [...]}, where each stop is a place from 0 to 255 and then a colour. The colour is
// a string of hexadecimal digits, or three numbers.
#include "runtime/media/palette_formats.h"

#include <jansson.h>
#include <string.h>

static void release(void *root) { json_decref(root); }

static bool read_byte(const json_t *item, double *out) {
    *out = json_number_value(item) / 255;
    return json_is_number(item) && *out >= 0 && *out <= 1;
}

// WLED takes a white channel after the blue one, and leaves it out of a palette.
static bool read_hex(const char *word, double rgb[3]) {
    word += *word == '#';
    char digits[7] = {0};
    if (strlen(word) == 6 || strlen(word) == 8)
        memcpy(digits, word, 6);
    return palette_hex(digits, rgb);
}

// Reads the colour at *next, and moves past it.
static bool read_colour(const json_t *items, size_t *next, double rgb[3]) {
    if (json_is_string(json_array_get(items, *next)))
        return read_hex(json_string_value(json_array_get(items, (*next)++)), rgb);
    for (int i = 0; i < 3; i++)
        if (!read_byte(json_array_get(items, (*next)++), &rgb[i]))
            return false;
    return true;
}

const char *palette_read_wled(arena *memory, const char *json, palette_stops *out) {
    json_error_t error;
    const json_t *root = arena_own(memory, json_loads(json, 0, &error), release);
    if (!root)
        return text_format(memory, "line %d: %s", error.line, error.text);
    const json_t *items = json_object_get(root, "palette");
    if (!json_array_size(items))
        return "a WLED palette is an object whose \"palette\" is a list of places and colours";
    palette_stop stop = {.colour[3] = 1};
    for (size_t next = 0, number = 1; next < json_array_size(items); number++) {
        const double before = stop.at;
        if (!read_byte(json_array_get(items, next++), &stop.at) || stop.at < before)
            return text_format(memory, "stop %zu needs a place from %g to 255", number, 255 * before);
        if (!read_colour(items, &next, stop.colour))
            return text_format(memory, "stop %zu needs a colour such as \"ff8000\", or three numbers from 0 to 255",
                               number);
        // The first and last colours are held out to the ends.
        if (number == 1) {
            VEC_PUSH(memory, out->stops, stop);
            out->stops.items[0].at = 0;
        }
        VEC_PUSH(memory, out->stops, stop);
    }
    stop.at = 1;
    VEC_PUSH(memory, out->stops, stop);
    return NULL;
}
