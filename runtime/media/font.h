// Finds a font's file.
#ifndef VOLTA_RUNTIME_MEDIA_FONT_H
#define VOLTA_RUNTIME_MEDIA_FONT_H

#include "ir/base/text.h"

typedef struct {
    const char *path;
    int face; // In the file, as FreeType counts them.
} font_file;

// The installed font of that family, or of the usual one for "". `weight` is as in CSS. Returns NULL, or why not.
const char *font_find(arena *memory, const char *family, int weight, font_file *out);

#endif
