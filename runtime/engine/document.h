// The JSON files that Volta keeps, each of which says its "version".
#ifndef VOLTA_RUNTIME_ENGINE_DOCUMENT_H
#define VOLTA_RUNTIME_ENGINE_DOCUMENT_H

#include "ir/base/arena.h"

#include <jansson.h>

typedef struct {
    const char *name; // Such as "a file of scenes".
    int version;
    const char *key; // Of an object that it must have; or NULL.
    size_t most_bytes;
} document_format;

typedef struct {
    json_t *root;      // The caller's to release; or NULL, and then
    const char *fault; // this says why.
    bool newer;        // The fault is its version.
} loaded_document;

// A file that is missing or empty gives a new document. `memory` must be guarded.
loaded_document document_load(arena *memory, const char *path, const document_format *format);

#endif
