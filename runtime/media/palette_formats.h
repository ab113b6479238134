// What the readers of the palette formats share.
#pragma once

#include "ir/base/vec.h"
#include "runtime/media/rows.h"

typedef struct {
    double at;        // Its place, in any unit. Two stops at one place make a hard edge.
    double colour[4]; // Red, green and blue in sRGB, or hue in turns, saturation and value; and then a straight alpha.
} palette_stop;

typedef struct {
    VEC(palette_stop) stops; // In rising order.
    bool swatches;           // The stops are a plain list, and have no places.
    bool is_hsv;
} palette_stops;

// Starts at the current row. A fault is left in the reader.
void palette_read_cpt(row_reader *r, palette_stops *out);
// Returns NULL, or what is wrong with the JSON.
const char *palette_read_wled(arena *memory, const char *json, palette_stops *out);

// Reads six hexadecimal digits, and returns false if the word is anything else.
bool palette_hex(const char *word, double rgb[3]);
void palette_hsv_to_rgb(double colour[3]);
