// Opens the files that a program names, each once.
#ifndef VOLTA_RUNTIME_PLAY_ASSETS_H
#define VOLTA_RUNTIME_PLAY_ASSETS_H

#include "compiler/compile.h"

typedef struct {
    const char *key;
    ir_asset asset;
    text bytes; // Of a font.
    int face;
} opened_file;

// A zeroed one with its workspace filled in is ready.
typedef struct {
    workspace *ws;
    const char *folder; // Where a file is looked for when it is not beside its source; or NULL.
    VEC(opened_file) files;
} play_assets;

// The path of a file that a source names.
const char *assets_beside(workspace *ws, uint32_t source, const char *path);

// These are compile_options' `open` and `record`.
const char *assets_open(play_assets *assets, const compile_asset *wanted, ir_asset *out);
const char *assets_record(play_assets *assets, const compile_recording *wanted, ir_recording *out);

#endif
