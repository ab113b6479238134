// A program loaded from its files: a source compiled to its field graph, a verified VM image, or both.
#ifndef VOLTA_RUNTIME_ENGINE_PROGRAM_H
#define VOLTA_RUNTIME_ENGINE_PROGRAM_H

#include "backends/bytecode/bytecode.h"
#include "runtime/draw/executor.h"
#include "runtime/engine/assets.h"

// A zeroed one is ready for loading. arena_release(&program->ws.memory) ends it.
typedef struct {
    workspace ws;
    map files;             // Each source's real path, to its number in the workspace.
    play_assets assets;    // Its `folder` may be set before loading.
    const char *name;      // Its path, or "<stdin>".
    const ir_graph *graph; // Or NULL.
    bytecode_image image;  // Or no bytes.
    ir_size size;
    double sim_rate;
    const char *profile;
    uint64_t source_hash;
    const text *piped; // May be set before loading, to stand for standard input.
    bool sealed;       // May be set before loading, so that the source can open no file.
    bool alpha;
    bool placeholders; // As in the options that it was compiled with.
    bool has_planes;   // It stores planes besides its output.
    bool remembers;    // A frame may depend on the ticks drawn before it.
    VEC(ir_extern) externs;
    VEC(ir_input) inputs;
    double *values; // One for each input slot: the initial ones, until a control is set.
    uint32_t slot_count;
} play_program;

// Loads a source or an image; "-" is standard input. `source` may name the source of an image, which gives the image
// its sound and its reference. The options' ways of opening files are replaced by our own, or by none if it is sealed.
// Runs inside an arena_guard on the program's workspace, and returns false after reporting errors there.
bool program_load(play_program *program, const char *path, const char *source, compile_options options);
// The same for a source that is no file.
bool program_load_text(play_program *program, const char *name, const text *source, compile_options options);

// Reports a usage error for the flag of that name if the program is an image alone.
void program_need_source(play_program *program, const char *flag);
// Reports what was given to program_load and can have had no effect. Returns false if there has been any error.
bool program_check_flags(play_program *program, const char *source, const compile_options *options);

// Reports what it has that cannot go into a VM image.
bool program_suits_devices(play_program *program);

// Adds an executor's error to the diagnostics, unless they explain it already.
void program_report_failure(play_program *program, const exec_backend *backend, const exec_error *error);

#endif
