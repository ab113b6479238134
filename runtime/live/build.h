// One reading of a program's files, compiled and ready to draw; or the reasons why it is not.
#ifndef VOLTA_RUNTIME_LIVE_BUILD_H
#define VOLTA_RUNTIME_LIVE_BUILD_H

#include "runtime/draw/executor.h"
#include "runtime/engine/externs.h"
#include "runtime/engine/transport.h"

#include <limits.h>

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
    char path[PATH_MAX]; // Or the name of a mixer that ships; or empty, for nothing.
    ir_size size;        // Or zeros, for its own.
    double sim_rate;     // Likewise.
    double density;      // That the size was worked out for.
    bool mixes;
    bool unbudgeted; // It will be ordered again, smaller.
    bool afresh;     // It is another program, and no edit of the last.
} live_order;

typedef struct {
    uint16_t *texels; // NULL unless the host supplies the plane.
    uint64_t serial;
} live_feed;

typedef struct {
    live_order order;
    double noticed; // When the work on it began.
    play_program program;
    compile_map wiring;
    play_host host;
    play_transport transport;
    executor *executor;
    bool ready;
    uint64_t shape;         // The same for two that differ only in their numbers.
    live_feed *feeds;       // Beside the graph's media.
    struct live_show *show; // That it plays in, once it does.
} live_take;

// The mixers that ship, with a NULL after them.
extern const char *const take_mixers[];
bool take_is_mixer_name(const char *name);

// Returns NULL only if there is no memory at all.
live_take *take_load(const live_setup *setup, const live_order *order, play_shelf *shelf);
// Accepts NULL.
void take_close(live_take *take);

// Adds the executor's error to the take's diagnostics.
void take_fail(live_take *take, const exec_backend *backend, const exec_error *error);

const ir_input *take_find_control(const live_take *take, const char *name);

#endif
