// The picture files of vis.image. A photograph's pixels are ten times the size of its file, so a still keeps the file,
// and decodes it again when a size has to be painted.
#pragma once

#include "ir/media.h"
#include "runtime/media/bitmap.h"

// What a program's stills share. A zeroed one is ready. It must outlive them, and only one thread may use them.
typedef struct {
    bool keeps_sizes; // Each still remembers what it has painted, so that a live edit decodes nothing.
    arena memory;     // Holds the pixels of the picture that was decoded last, whose other sizes usually come next.
    bitmap pixels;
    uint64_t hash;
} still_store;

void still_store_empty(still_store *store);

// Fills in the asset from the file at `out->path`. Returns NULL, or why it cannot.
const char *still_open(arena *memory, still_store *store, ir_asset *out);

// Reads and decodes any kind of picture file into `memory`. Returns NULL, or why it cannot.
const char *still_read(arena *memory, const char *path, bitmap *out);
