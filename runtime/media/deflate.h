// Compression, through zlib.
#pragma once

#include "ir/base/workspace.h"

// Compresses into the workspace. Gives an empty text for no bytes, and after an error.
text deflate_bytes(workspace *ws, const void *bytes, size_t length);
