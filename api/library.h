// Inside libvolta: what volta.c shares with the half that needs the runtime, which is runtime/engine/library.c. A build
// with no runtime links no_runtime.c in its place. All run inside a guard on the program's workspace.
#pragma once

#include "api/emit.h"

struct volta_program {
    compiled_program core;
    volta_options options;
    volta_info info;
    VEC(volta_diagnostic) diagnostics;
    VEC(volta_control) controls;
    emit_files emitted[EMIT_TARGET_COUNT];
    struct library_runtime *runtime;
};

// Gives the program its host, before it is compiled. The runtime's functions return false after reporting why.
bool runtime_start(volta_program *program);
bool runtime_draw(volta_program *program, int64_t tick, uint8_t *rgba);
bool runtime_play(volta_program *program, int64_t first, float *stereo, size_t frames);
