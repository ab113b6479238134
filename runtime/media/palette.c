#include "runtime/media/palette.h"

#include "runtime/media/palette_formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// With this many samples, each of WLED's 256 places is one of them.
enum { SAMPLES = 256 };

bool palette_hex(const char *word, double rgb[3]) {
    if (strlen(word) != 6 || strspn(word, "0123456789abcdefABCDEF") != 6)
        return false;
    const unsigned long code = strtoul(word, NULL, 16);
    for (int i = 0; i < 3; i++)
        rgb[i] = (double)(code >> (16 - 8 * i) & 255) / 255;
    return true;
}

void palette_hsv_to_rgb(double colour[3]) {
    const double hue = colour[0], saturation = colour[1], value = colour[2];
    for (int i = 0; i < 3; i++) {
        const double turn = hue - i / 3.0, pure = fabs(6 * (turn - floor(turn)) - 3) - 1;
        colour[i] = value * (1 - saturation * (1 - fmin(fmax(pure, 0), 1)));
    }
}

// Each row after the header is red, green, blue and perhaps a name. Aseprite may add alpha, and says so in the header.
static void read_gpl(row_reader *r, palette_stops *out) {
    uint32_t channels = 3;
    out->swatches = true;
    while (rows_next(r)) {
        if (text_same_word(r->words[0], "Channels:") && r->count > 1 && text_same_word(r->words[1], "RGBA"))
            channels = 4;
        if (*r->words[0] == '#' || strchr(r->words[0], ':'))
            continue;
        palette_stop stop = {.colour[3] = 1};
        if (r->count < channels)
            rows_fail(r, "a colour is %u numbers from 0 to 255, with spaces between them", channels);
        for (uint32_t i = 0; i < channels && !r->fault; i++)
            stop.colour[i] = rows_number(r, r->words[i], 0, 255) / 255;
        VEC_PUSH(r->memory, out->stops, stop);
    }
}

static const char *read_stops(arena *memory, text *content, palette_stops *out) {
    row_reader r = rows_open(memory, content);
    if (r.fault)
        return r.fault;
    const char first = r.next[strspn(r.next, " \t\r\n")];
    if (first == '{' || first == '[')
        return palette_read_wled(memory, r.next, out);
    if (!rows_next(&r))
        return NULL;
    if (!text_same_word(r.words[0], "GIMP"))
        palette_read_cpt(&r, out);
    else if (r.count > 1 && text_same_word(r.words[1], "Palette"))
        read_gpl(&r, out);
    else
        rows_fail(&r, "a .gpl file starts with 'GIMP Palette'");
    return r.fault;
}

// The gradient's colour at `share` of the way from its first stop to its last.
static void sample(const palette_stops *file, double share, double colour[4]) {
    const palette_stop *below = file->stops.items, *last = below + file->stops.count - 1;
    const double at = share < 1 ? below->at + share * (last->at - below->at) : last->at;
    while (below + 1 < last && below[1].at <= at)
        below++;
    const double t = below[1].at > at ? (at - below->at) / (below[1].at - below->at) : 1;
    for (int i = 0; i < 4; i++)
        colour[i] = below->colour[i] + t * (below[1].colour[i] - below->colour[i]);
}

const char *palette_read(arena *memory, text *content, ir_asset *out) {
    palette_stops file = {0};
    const char *fault = read_stops(memory, content, &file);
    if (fault)
        return fault;
    if (!file.stops.count)
        return "it has no colours";
    const bool swatches = file.swatches || file.stops.count == 1;
    if (swatches && file.stops.count > PALETTE_MOST_SWATCHES)
        return text_format(memory, "a palette may list %d colours, and it has %u", PALETTE_MOST_SWATCHES,
                           file.stops.count);
    const uint32_t count = swatches ? file.stops.count : SAMPLES;
    double(*colours)[4] = arena_allocate(memory, count, sizeof *colours);
    for (uint32_t i = 0; i < count; i++) {
        if (swatches)
            memcpy(colours[i], file.stops.items[i].colour, sizeof *colours);
        else
            sample(&file, i / (SAMPLES - 1.0), colours[i]);
        if (file.is_hsv)
            palette_hsv_to_rgb(colours[i]);
    }
    out->palette = ARENA_COPY(memory, (ir_palette){(const double(*)[4])colours, count, swatches});
    return NULL;
}
