// File paths as text. Nothing here looks at the file system.
#pragma once

#include "ir/base/text.h"

// Whether the path is "-", which stands for standard input or output.
bool path_is_stream(const char *path);
// Ignores letter case. `extension` includes its dot.
bool path_has_extension(const char *path, const char *extension);

// For "a/b.png", the name is "b.png", the stem is "b" and the folder is "a/.".
const char *path_name(const char *path);
const char *path_stem(arena *memory, const char *path);
const char *path_folder(arena *memory, const char *path);

// What an exported file may say of a path: the last part of an absolute one, and the whole of any other.
const char *path_published(arena *memory, const char *path);

const char *path_join(arena *memory, const char *folder, const char *name);
// Resolves `path` against the folder that holds `file`, unless `path` is absolute.
const char *path_beside(arena *memory, const char *file, const char *path);
// Drops each "." part, and each ".." together with the part before it. Symbolic links are not followed.
const char *path_normalise(arena *memory, const char *path);
