// Compression, through zlib.
#ifndef VOLTA_RUNTIME_MEDIA_DEFLATE_H
#define VOLTA_RUNTIME_MEDIA_DEFLATE_H

#include "ir/base/workspace.h"

// Compresses into the workspace. Gives an empty text for no bytes, and after an error.
text deflate_bytes(workspace *ws, const void *bytes, size_t length);

#endif
