// One reading of a program's files, compiled and ready to draw; or the reasons why it is not.
#ifndef VOLTA_RUNTIME_LIVE_BUILD_H
#define VOLTA_RUNTIME_LIVE_BUILD_H

#include "runtime/engine/assets.h"
#include "runtime/engine/instance.h"
#include "runtime/os/files.h"

// What all of a show's programs share.
typedef struct {
    const exec_backend *backend;
    exec_options exec;
    compile_options compile;
    const char *assets, *host, *source, *map, *up; // As the flags of those names give them, or NULL.
    const text *piped;                             // Standard input, if a program is there: it can be read only once.
    uint64_t cameras;                              // A bit for each.
    double budget;                                 // Milliseconds a tick; or 0 for each program's own.
} live_setup;

typedef struct {
    char path[FILES_PATH_BYTES]; // Or the name of a mixer that ships; or empty, for nothing.
    ir_size size;                // Or zeros, for its own.
    double sim_rate;             // Likewise.
    double density;              // That the size was worked out for.
    bool is_mixer;
    bool skip_budget_check; // It will be ordered again, smaller.
    bool is_new_program;    // It is another program, and no edit of the last.
} build_request;

typedef struct {
    uint16_t *texels; // NULL unless the host supplies the plane.
    uint64_t serial;
} live_feed;

typedef struct {
    build_request request;
    double noticed; // When the work on it began.
    compiled_program program;
    asset_set assets;
    compile_map wiring;
    instance instance;
    bool ready;
    uint64_t shape;         // The same for two that differ only in their numbers.
    live_feed *feeds;       // Beside the graph's media.
    struct live_show *show; // That it plays in, once it does.
} live_build;

// The mixers that ship, with a NULL after them.
extern const char *const build_mixers[];
bool build_is_mixer_name(const char *name);

// Returns NULL only if there is no memory at all.
live_build *build_load(const live_setup *setup, const build_request *request, asset_cache *cache);
// Accepts NULL.
void build_close(live_build *build);

#endif
