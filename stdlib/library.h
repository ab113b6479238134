// The library's Volta source, embedded at build time, and the declarations in it.
#pragma once

#include "ir/base/text.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *module; // "prelude" for the bare names, "vis", or the name that imports a bundled library.
    const char *path;
    const char *text;
    uint32_t length;
} library_file;

extern const library_file library_files[];
extern const uint32_t library_file_count;

// The byte offsets of a declaration in its file. A declaration with no doc comment has doc == start, and is private.
typedef struct {
    uint32_t doc, start, name_end;
    uint32_t head_end; // The end of the signature, just before the `=`.
    uint32_t end;
} library_declaration;

// Moves to the file's next declaration without parsing it, or returns false at the end. Start from a zeroed one.
bool library_next(const library_file *file, library_declaration *declaration);
const char *library_name(arena *memory, const library_file *file, library_declaration declaration);
// Whether a program must import the file to use its names.
bool library_is_bundled(const library_file *file);

// Returns one part of the doc comment that starts at `comment`, or "" if it has no such part. With a NULL heading that
// is the prose. Otherwise it is what follows a heading such as "Example:", with any indented lines after it.
const char *library_doc_part(arena *memory, const char *comment, const char *heading);
// Whether the comment's `Elsewhere:` part lists `name` as another language's word for the function. Case is ignored.
bool library_known_elsewhere_as(arena *memory, const char *comment, const char *name);
