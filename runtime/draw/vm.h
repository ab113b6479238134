// What the VM can say of a program without drawing it.
#ifndef VOLTA_RUNTIME_DRAW_VM_H
#define VOLTA_RUNTIME_DRAW_VM_H

#include "runtime/draw/executor.h"

// Sets an empty layer's channels from letters such as "grb". NULL gives "rgb", or "rgba" with `alpha`.
bool exec_vm_order(vvm_layer *layer, const char *channels, bool alpha);

// The sizes are bytes, and include the layer. A 32-bit device, with its smaller pointers, needs a few hundred fewer.
typedef struct {
    size_t used, layer, least, most;
    unsigned bits;
    double instructions; // For each pixel of a tick.
} exec_footprint;

// Measures the program as a microcontroller would run it: on one thread, without SIMD.
bool exec_vm_footprint(const exec_options *options, exec_footprint *out, failure *error);

#endif
