// The other half of libvolta in a build that only compiles.
#include "api/library.h"

static bool refuse(volta_program *program, const char *wanted) {
    diag_error(&program->core.ws, (volta_span){0}, "unavailable",
               "%s needs Volta's runtime, which this build lacks: install libuv1-dev, then build it again", wanted);
    return false;
}

bool runtime_start(volta_program *program) { return !program->options.reads_files || refuse(program, "reads_files"); }

// NOLINTBEGIN(readability-non-const-parameter): the real functions write there.
bool runtime_draw(volta_program *program, int64_t tick, uint8_t *rgba) {
    (void)tick, (void)rgba;
    return refuse(program, "volta_render");
}

bool runtime_play(volta_program *program, int64_t first, float *stereo, size_t frames) {
    (void)first, (void)stereo, (void)frames;
    return refuse(program, "volta_render_sound");
}
// NOLINTEND(readability-non-const-parameter)
