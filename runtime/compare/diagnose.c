// Tries the mistakes that renderers commonly make on the wanted frame, and names one that gives the frame found.
#include "ir/base/vec.h"
#include "ir/maths.h"
#include "runtime/compare/tolerance.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_SHIFT = 4,  // Pixels, along each axis.
    MOST_ROWS = 128, // Of a tall frame, evenly spaced ones are enough.
    IMPROVEMENT = 8, // A mistake explains a difference if it leaves under one part in this many of it.
};

typedef struct {
    const char *story; // NULL for a shift.
    bool flip_x, flip_y;
    int right, down;
    const char *order;       // The wanted channel that each found one holds, or NULL for "rgb".
    double (*curve)(double); // Applied to each channel, or NULL.
} mistake;

// The mean difference that is left once the mistake has been made, over the pixels that both frames then cover.
static double residue(const picture *want, const picture *got, const mistake *guess) {
    int curve[256], source[3], width = (int)want->width, height = (int)want->height;
    if (2 * abs(guess->right) >= width || 2 * abs(guess->down) >= height)
        return INFINITY;
    for (int code = 0; code < 256; code++)
        curve[code] = guess->curve ? (int)lround(255 * guess->curve(code / 255.0)) : code;
    for (int channel = 0; channel < 3; channel++)
        source[channel] = !guess->order ? channel : (guess->order[channel] == 'g') + 2 * (guess->order[channel] == 'b');

    double sum = 0, count = 0;
    for (int y = 0; y < height; y += height / MOST_ROWS + 1) {
        for (int x = 0; x < width; x++) {
            int from_x = (guess->flip_x ? width - 1 - x : x) - guess->right;
            int from_y = (guess->flip_y ? height - 1 - y : y) - guess->down;
            if (from_x < 0 || from_x >= width || from_y < 0 || from_y >= height)
                continue;
            const uint8_t *wanted = picture_at(want, (uint32_t)from_x, (uint32_t)from_y);
            const uint8_t *found = picture_at(got, (uint32_t)x, (uint32_t)y);
            for (int channel = 0; channel < 3; channel++)
                sum += abs(curve[wanted[source[channel]]] - found[channel]);
            count++;
        }
    }
    return count > 0 ? sum / count : INFINITY;
}

typedef struct {
    const picture *want, *got;
    mistake best;
    double least;
    bool found;
} search;

// Simpler guesses come first, and a later one must do clearly better.
static void try_mistake(search *state, mistake guess) {
    double left = residue(state->want, state->got, &guess);
    if (left < state->least) {
        state->best = guess;
        state->least = 0.75 * left;
        state->found = true;
    }
}

static const char *tell_shift(arena *memory, int right, int down) {
    text story = {.memory = memory};
    text_put(&story, "is shifted");
    if (right)
        text_printf(&story, " %d pixel%s %s", abs(right), abs(right) > 1 ? "s" : "", right > 0 ? "right" : "left");
    if (down)
        text_printf(&story, "%s %d pixel%s %s", right ? " and" : "", abs(down), abs(down) > 1 ? "s" : "",
                    down > 0 ? "down" : "up");
    return story.bytes;
}

const char *tolerance_diagnose(arena *memory, const picture *want, const picture *got) {
    static const mistake common[] = {
        {"is flipped top to bottom", .flip_y = true},
        {"is flipped left to right", .flip_x = true},
        {"is flipped both ways, as by a half turn", .flip_x = true, .flip_y = true},
        {"has its red and blue channels swapped", .order = "bgr"},
        {"has its red and green channels swapped", .order = "grb"},
        {"has its green and blue channels swapped", .order = "rbg"},
        {"has its channels swapped into the order gbr", .order = "gbr"},
        {"has its channels swapped into the order brg", .order = "brg"},
        {"is flipped top to bottom, with its red and blue channels swapped", .flip_y = true, .order = "bgr"},
        {"is too dark: it holds linear light, not sRGB", .curve = ir_srgb_decode},
        {"is too bright: it was encoded as sRGB twice", .curve = ir_srgb_encode},
    };
    search state = {want, got, .least = residue(want, got, &(mistake){0}) / IMPROVEMENT};
    for (size_t i = 0; i < COUNT_OF(common); i++)
        try_mistake(&state, common[i]);
    for (int distance = 1; distance <= 2 * MOST_SHIFT; distance++)
        for (int down = -MOST_SHIFT; down <= MOST_SHIFT; down++)
            for (int right = -MOST_SHIFT; right <= MOST_SHIFT; right++)
                if (abs(right) + abs(down) == distance)
                    try_mistake(&state, (mistake){.right = right, .down = down});
    if (!state.found)
        return NULL;
    return state.best.story ? state.best.story : tell_shift(memory, state.best.right, state.best.down);
}
