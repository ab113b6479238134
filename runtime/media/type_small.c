// A face eight pixels high, for matrices of lights. It has ASCII and the degree sign; anything else is a question mark.
#include "runtime/media/type.h"

#include <math.h>
#include <string.h>

enum { ROWS = 8, CELL = 6, IN_A_BLOCK = 16, DEGREE = 127 };

// From the space on. A glyph is as wide as its dots and hashes.
static const char *const blocks[][ROWS] = {
    {
        "..    #     #.#   .#.#. ..#.. ##..# .##.. #     .#    #.    ...   ...   ..    ...   .     ..#   ",
        "..    #     #.#   .#.#. .#### ##..# #..#. #     #.    .#    #.#   ...   ..    ...   .     ..#   ",
        "..    #     ...   ##### #.#.. ...#. .##.. .     #.    .#    .#.   .#.   ..    ...   .     .#.   ",
        "..    #     ...   .#.#. .###. ..#.. .#... .     #.    .#    #.#   ###   ..    ###   .     .#.   ",
        "..    #     ...   ##### ..#.# .#... #.#.# .     #.    .#    ...   .#.   ..    ...   .     .#.   ",
        "..    .     ...   .#.#. ####. #..## #..#. .     #.    .#    ...   ...   ..    ...   .     #..   ",
        "..    #     ...   .#.#. ..#.. #..## .##.# .     .#    #.    ...   ...   .#    ...   #     #..   ",
        "..    .     ...   ..... ..... ..... ..... .     ..    ..    ...   ...   #.    ...   .     ...   ",
    },
    {
        ".##.  ..#.  .##.  ###.  #..#  ####  .##.  ####  .##.  .##.  .     ..    ...   ...   ...   .##.  ",
        "#..#  .##.  #..#  ...#  #..#  #...  #...  ...#  #..#  #..#  .     ..    ..#   ...   #..   #..#  ",
        "#..#  ..#.  ...#  ...#  #..#  ###.  #...  ..#.  #..#  #..#  #     .#    .#.   ###   .#.   ...#  ",
        "#..#  ..#.  ..#.  .##.  ####  ...#  ###.  ..#.  .##.  .###  .     ..    #..   ...   ..#   ..#.  ",
        "#..#  ..#.  .#..  ...#  ...#  ...#  #..#  .#..  #..#  ...#  .     ..    .#.   ###   .#.   .#..  ",
        "#..#  ..#.  #...  ...#  ...#  ...#  #..#  .#..  #..#  ...#  #     ..    ..#   ...   #..   ....  ",
        ".##.  .###  ####  ###.  ...#  ###.  .##.  .#..  .##.  .##.  .     .#    ...   ...   ...   .#..  ",
        "....  ....  ....  ....  ....  ....  ....  ....  ....  ....  .     #.    ...   ...   ...   ....  ",
    },
    {
        ".###. .##.  ###.  .###  ###.  ####  ####  .###  #..#  ###   ...#  #..#  #...  #...# #..#  .###. ",
        "#...# #..#  #..#  #...  #..#  #...  #...  #...  #..#  .#.   ...#  #..#  #...  ##.## ##.#  #...# ",
        "#.### #..#  #..#  #...  #..#  #...  #...  #...  #..#  .#.   ...#  #.#.  #...  #.#.# ##.#  #...# ",
        "#.#.# ####  ###.  #...  #..#  ###.  ###.  #.##  ####  .#.   ...#  ##..  #...  #...# #.##  #...# ",
        "#.##. #..#  #..#  #...  #..#  #...  #...  #..#  #..#  .#.   ...#  #.#.  #...  #...# #.##  #...# ",
        "#.... #..#  #..#  #...  #..#  #...  #...  #..#  #..#  .#.   #..#  #..#  #...  #...# #..#  #...# ",
        ".###. #..#  ###.  .###  ###.  ####  #...  .###  #..#  ###   .##.  #..#  ####  #...# #..#  .###. ",
        "..... ....  ....  ....  ....  ....  ....  ....  ....  ...   ....  ....  ....  ..... ....  ..... ",
    },
    {
        "###.  .###. ###.  .###  ##### #..#  #...# #...# #...# #...# ####  ##    #..   ##    .#.   ....  ",
        "#..#  #...# #..#  #...  ..#.. #..#  #...# #...# #...# #...# ...#  #.    #..   .#    #.#   ....  ",
        "#..#  #...# #..#  #...  ..#.. #..#  #...# #...# .#.#. .#.#. ..#.  #.    .#.   .#    ...   ....  ",
        "###.  #...# ###.  .##.  ..#.. #..#  .#.#. #.#.# ..#.. ..#.. .##.  #.    .#.   .#    ...   ....  ",
        "#...  #...# #..#  ...#  ..#.. #..#  .#.#. #.#.# .#.#. ..#.. .#..  #.    .#.   .#    ...   ....  ",
        "#...  #.#.# #..#  ...#  ..#.. #..#  .#.#. ##.## #...# ..#.. #...  #.    ..#   .#    ...   ....  ",
        "#...  .###. #..#  ###.  ..#.. .##.  ..#.. #...# #...# ..#.. ####  ##    ..#   ##    ...   ....  ",
        "....  ...## ....  ....  ..... ....  ..... ..... ..... ..... ....  ..    ...   ..    ...   ####  ",
    },
    {
        "#.    ....  #...  ...   ...#  ....  .##   ....  #...  #     .#    #...  #.    ..... ....  ....  ",
        ".#    ....  #...  ...   ...#  ....  #..   ....  #...  .     ..    #...  #.    ..... ....  ....  ",
        "..    .##.  ###.  .##   .###  .##.  ###   .###  ###.  #     .#    #..#  #.    ####. ###.  .##.  ",
        "..    ...#  #..#  #..   #..#  #..#  #..   #..#  #..#  #     .#    #.#.  #.    #.#.# #..#  #..#  ",
        "..    .###  #..#  #..   #..#  ####  #..   #..#  #..#  #     .#    ##..  #.    #.#.# #..#  #..#  ",
        "..    #..#  #..#  #..   #..#  #...  #..   .###  #..#  #     .#    #.#.  #.    #.#.# #..#  #..#  ",
        "..    .###  ###.  .##   .###  .###  #..   ...#  #..#  #     .#    #..#  .#    #.#.# #..#  .##.  ",
        "..    ....  ....  ...   ....  ....  ...   ###.  ....  .     #.    ....  ..    ..... ....  ....  ",
    },
    {
        "....  ....  ...   ....  .#.   ....  ..... ..... ....  ....  ....  .##   #     ##.   ....  .#.   ",
        "....  ....  ...   ....  .#.   ....  ..... ..... ....  ....  ....  .#.   #     .#.   ....  #.#   ",
        "###.  .###  #.#   .###  ###   #..#  #...# #...# #..#  #..#  ####  .#.   #     .#.   .#.#  .#.   ",
        "#..#  #..#  ##.   #...  .#.   #..#  #...# #.#.# #..#  #..#  ..#.  #..   #     ..#   #.#.  ...   ",
        "#..#  #..#  #..   .##.  .#.   #..#  .#.#. #.#.# .##.  #..#  .#..  .#.   #     .#.   ....  ...   ",
        "#..#  #..#  #..   ...#  .#.   #..#  .#.#. #.#.# #..#  .###  #...  .#.   #     .#.   ....  ...   ",
        "###.  .###  #..   ###.  ..#   .###  ..#.. .#.#. #..#  ...#  ####  .##   #     ##.   ....  ...   ",
        "#...  ...#  ...   ....  ...   ....  ..... ..... ....  ###.  ....  ...   #     ...   ....  ...   ",
    },
};

typedef struct {
    int code, x, y; // Of its top left pixel, with y down.
} placed_letter;

// An asset's subject.
typedef VEC(placed_letter) letters;

static const char *row_of(int code, int row) {
    return blocks[(code - ' ') / IN_A_BLOCK][row] + (size_t)(code - ' ') % IN_A_BLOCK * CELL;
}

static int width_of(int code) { return (int)strspn(row_of(code, 0), ".#"); }

static int take_character(const char **at) {
    const char *start = (*at)++;
    while ((**at & 0xC0) == 0x80)
        ++*at;
    return !strncmp(start, "°", strlen("°")) ? DEGREE : *start >= ' ' && *start < DEGREE ? *start : '?';
}

static void paint(const void *subject, arena *memory, const ir_view *view, uint16_t *texels) {
    (void)memory;
    const long left = lround(view->centre[0] - view->width / 2.0), top = lround(-view->centre[1] - view->height / 2.0);
    VEC_EACH (letter, *(const letters *)subject) {
        for (int i = 0; i < ROWS * CELL; i++) {
            size_t x = (size_t)(letter->x + i % CELL - left), y = (size_t)(letter->y + i / CELL - top);
            if (row_of(letter->code, i / CELL)[i % CELL] == '#' && x < view->width && y < view->height)
                memset(texels + IR_MEDIA_CHANNELS * (y * view->width + x), UINT8_MAX,
                       IR_MEDIA_CHANNELS * sizeof *texels);
        }
    }
}

// Adds a line that starts at x, and returns its width.
static int set_line(arena *memory, const char *at, int x, int y, int gap, letters *all) {
    int width = 0;
    for (bool first = true; *at && *at != '\n'; first = false) {
        int code = take_character(&at);
        width += first ? 0 : gap;
        if (all)
            VEC_PUSH(memory, *all, (placed_letter){code, x + width, y});
        width += width_of(code);
    }
    return width;
}

void type_set_small(arena *memory, const compile_text *wanted, ir_asset *out) {
    const int gap = 1 + (int)lround(wanted->tracking * ROWS), step = (int)lround(wanted->leading * ROWS);
    letters *all = ARENA_NEW(memory, letters, 1);
    int height = ROWS, left = 0, right = 0;
    for (const char *at = wanted->words; (at = strchr(at, '\n')); at++)
        height += step;
    const char *at = wanted->words;
    for (int y = -height / 2; at; y += step) {
        int width = set_line(memory, at, 0, 0, gap, NULL), x = -(int)(wanted->align * width);
        set_line(memory, at, x, y, gap, all);
        out->advance = fmax(out->advance, width);
        left = x < left ? x : left;
        right = x + width > right ? x + width : right;
        at = strchr(at, '\n');
        at = at ? at + 1 : NULL;
    }
    if (wanted->glyph >= 0) {
        bool exists = (uint32_t)wanted->glyph < all->count;
        *all = (letters){.items = exists ? all->items + wanted->glyph : NULL, .count = exists};
    }
    out->subject = all;
    out->paint = paint;
    out->width = right - left;
    out->height = height;
    out->centre[0] = (left + right) / 2.0;
    out->centre[1] = -(height % 2) / 2.0;
}
