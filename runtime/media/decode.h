// Decodes PNG and JPEG files. Colours are taken as sRGB, whatever gamma or colour profile a file names.
#ifndef VOLTA_RUNTIME_MEDIA_DECODE_H
#define VOLTA_RUNTIME_MEDIA_DECODE_H

#include "runtime/media/picture.h"

// Reads a file and applies its EXIF orientation. *hash is the hash of its bytes. Returns NULL or an error message.
const char *decode_picture(arena *memory, const char *path, picture *out, uint64_t *hash);

#endif
