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
    struct cached_file *owner; // Or NULL.
} opened_file;

// Opens the file at `out->asset.path` into `memory`. Returns NULL, or why it cannot.
typedef const char *asset_cache_opener(arena *memory, const void *wanted, opened_file *out);

// A zeroed one is empty. It belongs to one thread, though any may return a file.
typedef struct {
    struct cached_file *first;
} asset_cache;

// Opens the file, unless the shelf has it as it is now. A reason for failing goes in `memory`, which must be guarded.
const char *asset_cache_borrow(asset_cache *cache, arena *memory, asset_cache_opener *opener, const void *wanted, opened_file *file);
void asset_cache_return(const opened_file *file);
// Drops all that has been returned.
void asset_cache_sweep(asset_cache *cache);

#endif
