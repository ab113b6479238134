// Opens the files that a program names, each once.
#ifndef VOLTA_RUNTIME_ENGINE_ASSETS_H
#define VOLTA_RUNTIME_ENGINE_ASSETS_H

#include "compiler/compile.h"
#include "runtime/engine/asset_cache.h"

typedef struct {
    const char *path;
    uint64_t stamp; // Just before it was read.
} assets_sighting;

// A zeroed one with its workspace filled in is ready.
typedef struct {
    workspace *ws;
    const char *folder; // Where a file is looked for when it is not beside its source; or NULL.
    play_shelf *shelf;  // Or NULL, to keep files in the workspace.
    uint64_t cameras;   // A bit for each that has been started.
    VEC(opened_file) files;
    VEC(assets_sighting) sightings; // Every path that was read or looked for, sources too.
} play_assets;

enum { ASSETS_CAMERA_WIDTH = 1280, ASSETS_CAMERA_HEIGHT = 720, ASSETS_CAMERAS = 64 };

void assets_sight(play_assets *assets, const char *path);
// Whether the file is one of the sightings, by any name.
bool assets_include(const play_assets *assets, const char *path);
// Before the workspace is released, if there is a shelf.
void assets_close(play_assets *assets);

// The path of a file that a source names.
const char *assets_beside(workspace *ws, uint32_t source, const char *path);

// These are compile_options' `open` and `record`.
const char *assets_open(play_assets *assets, const compile_asset *wanted, ir_asset *out);
const char *assets_record(play_assets *assets, const compile_recording *wanted, ir_recording *out);

#endif
