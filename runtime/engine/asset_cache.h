// Keeps opened files from one compile to the next, so that an edit does not decode a song or a picture again.
#ifndef VOLTA_RUNTIME_ENGINE_ASSET_CACHE_H
#define VOLTA_RUNTIME_ENGINE_ASSET_CACHE_H

#include "ir/media.h"
#include "ir/song.h"

typedef struct {
    const char *key; // The same for two that would be opened alike.
    ir_asset asset;
    text bytes; // Of a font or a MIDI file.
    int face;
    ir_recording recording;
    struct shelved *owner; // Or NULL.
} opened_file;

// Opens the file at `out->asset.path` into `memory`. Returns NULL, or why it cannot.
typedef const char *shelf_opener(arena *memory, const void *wanted, opened_file *out);

// A zeroed one is empty. It belongs to one thread, though any may return a file.
typedef struct {
    struct shelved *first;
} play_shelf;

// Opens the file, unless the shelf has it as it is now. A reason for failing goes in `memory`, which must be guarded.
const char *shelf_borrow(play_shelf *shelf, arena *memory, shelf_opener *opener, const void *wanted, opened_file *file);
void shelf_return(const opened_file *file);
// Drops all that has been returned.
void shelf_sweep(play_shelf *shelf);

#endif
