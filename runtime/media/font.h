// Finds the file of an installed font, through Fontconfig.
#ifndef VOLTA_RUNTIME_MEDIA_FONT_H
#define VOLTA_RUNTIME_MEDIA_FONT_H

#include "ir/base/text.h"

typedef struct {
    const char *path;
    int face; // The FreeType face index within the file.
} font_file;

// Finds a font of that family, or the default font for "". `weight` is as in CSS. Returns NULL or an error message.
const char *font_find(arena *memory, const char *family, int weight, font_file *out);

#endif
