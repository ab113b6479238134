// Whole files in and out. The path "-" is standard input or output. An int result is 0 or an errno value.
#ifndef VOLTA_RUNTIME_MEDIA_FILES_H
#define VOLTA_RUNTIME_MEDIA_FILES_H

#include "ir/base/text.h"

#include <stdint.h>

typedef struct {
    const char *path;
    const void *bytes;
    size_t length;
} files_entry;

bool files_is_stream(const char *path);

// Appends the file to `out`, or gives EFBIG soon after `most` bytes.
int files_read(const char *path, size_t most, text *out);

// The reason for an error of files_read's.
const char *files_explain(arena *memory, int error, size_t most);

// Of the files' bytes, one after another.
int files_hash(const char *const *paths, size_t count, uint64_t *hash);

// Replaces the files, and none of them until all have been written in full. A device or a pipe is written in place,
// and a link is followed. On failure *culprit is the path at fault.
int files_write(const files_entry *entries, size_t count, const char **culprit);

// Makes the folder and any parents that it lacks.
int files_make_folder(const char *path);

// It is a folder, or ends in '/' as only a folder's path can.
bool files_is_folder(const char *path);

// Such as /dev/null.
bool files_is_device(const char *path);

// A number that changes whenever the file or folder does; 0 if it is missing or empty.
uint64_t files_stamp(const char *path);

// Both exist, and are one file.
bool files_same(const char *one, const char *other);

// The path's last part, after any folders.
const char *files_name(const char *path);

// The folder that the path is in, ending in ".".
const char *files_folder(arena *memory, const char *path);

const char *files_join(arena *memory, const char *folder, const char *name);

// The path's last part without its extension.
const char *files_stem(arena *memory, const char *path);

// In either case. `extension` includes its dot.
bool files_has_extension(const char *path, const char *extension);

#endif
