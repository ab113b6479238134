#include "runtime/engine/backends.h"

#include <string.h>

const backend_info play_backends[] = {
    {.exec = &exec_reference},
    {.exec = &exec_cpu, .vectors = true},
    {.exec = &exec_vm, .runs_images = true, .vectors = true},
    {.exec = &exec_gl, .shader = true},
    {.exec = &exec_wgpu, .shader = true},
    {0},
};

const backend_info *backends_find(const char *name) {
    for (const backend_info *backend = play_backends; backend->exec; backend++)
        if (!strcmp(name, backend->exec->name))
            return backend;
    return NULL;
}
