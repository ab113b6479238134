// Binds a program's `extern` functions to those of a shared library.
#ifndef VOLTA_RUNTIME_ENGINE_EXTERNS_H
#define VOLTA_RUNTIME_ENGINE_EXTERNS_H

#include "runtime/engine/program.h"
#include "vm/vvm.h"

// A zeroed one can be opened or closed. It must not move while it is open.
typedef struct {
    void *library;
    vvm_extern *externs; // One for each of the program's, in its order.
    struct host_answer *answers;
    uint32_t answer_count;
    bool remembers;
} play_host;

// Both run inside a guard on the program's workspace. `path` may be NULL; errors go to the workspace.
void host_open(play_host *host, play_program *program, const char *path);
// For a command that draws nothing: every function gives 0.
void host_stand_in(play_host *host, play_program *program);

// From here until it is next called, the library is asked each question once. So back ends that draw one tick agree,
// even about a sensor.
void host_start_tick(play_host *host);

void host_close(play_host *host);

#endif
