// The parts of a page. All run inside a guard on the program's workspace.
#ifndef VOLTA_RUNTIME_WEB_PARTS_H
#define VOLTA_RUNTIME_WEB_PARTS_H

#include "backends/shader/layout.h"
#include "runtime/engine/program.h"

// One time through a song, played ahead: a page has no synthesiser.
typedef struct {
    double seconds;
    uint32_t ticks;
    text flac;
    text inputs; // For each tick, a float for each follower and bridge, in their order.
    text *beams; // Beside the graph's media: for each tick, its texels.
} web_song;

// Returns false after an error.
bool web_bake_song(play_program *program, web_song *out);

#endif
