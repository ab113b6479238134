// An RGBA picture in memory, and the PNG files and contact sheets that are made of it.
#pragma once

#include "ir/base/text.h"

#include <stdint.h>

typedef struct {
    uint32_t width, height;
    bool alpha;    // Whether the alpha channel is meaningful, and so is written to files and compared.
    uint8_t *rgba; // 8-bit sRGB with straight alpha, top row first.
} picture;

static inline picture picture_new(arena *memory, uint32_t width, uint32_t height, bool alpha) {
    return (picture){width, height, alpha, arena_allocate(memory, (size_t)width * height, 4)};
}

static inline size_t picture_pixels(const picture *image) { return (size_t)image->width * image->height; }

static inline uint8_t *picture_at(const picture *image, uint32_t x, uint32_t y) {
    return image->rgba + 4 * ((size_t)y * image->width + x);
}

// png.c

// Both functions return NULL or an error message, and allocate in `memory`. Only picture_from_png needs an arena_guard.
const char *picture_to_png(arena *memory, const picture *image, text *out);
// If the file's size is not `width` by `height`, this reads only the size, and leaves out->rgba NULL.
const char *picture_from_png(arena *memory, const text *file, uint32_t width, uint32_t height, picture *out);

// Whether Volta wrote the file. Each of its PNGs has a private chunk, whose name tells an editor to drop it on changing
// the picture.
bool picture_is_marked(const char *path);

// sheet.c

picture sheet_compose(arena *memory, const picture *frames, const char *const *captions, uint32_t count);
