// PNG and JPEG files as pictures. Samples are taken as sRGB, whatever curve or profile a file names.
#ifndef VOLTA_RUNTIME_MEDIA_DECODE_H
#define VOLTA_RUNTIME_MEDIA_DECODE_H

#include "runtime/media/picture.h"

// Reads the file upright, by its EXIF orientation. Returns NULL, or why it cannot. *hash is of its bytes.
const char *decode_picture(arena *memory, const char *path, picture *out, uint64_t *hash);

#endif
