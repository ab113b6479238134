// The back ends, by name.
#ifndef VOLTA_RUNTIME_ENGINE_BACKENDS_H
#define VOLTA_RUNTIME_ENGINE_BACKENDS_H

#include "runtime/draw/executor.h"

typedef struct {
    const exec_backend *exec;
    bool runs_images; // It is the VM.
    bool vectors;     // It runs on the processor, by a vector path that can be chosen.
    bool shader;      // It needs a device or a driver, which a machine may lack.
} backend_info;

// The reference comes first, and a zeroed entry last.
extern const backend_info play_backends[];

// NULL if there is none of that name.
const backend_info *backends_find(const char *name);

#endif
