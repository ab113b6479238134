// What the VM can say of a program without drawing it.
#ifndef VOLTA_RUNTIME_DRAW_VM_H
#define VOLTA_RUNTIME_DRAW_VM_H

#include "runtime/draw/executor.h"

// Gives a layer that has no channels those that letters such as "grb" name, or with NULL the usual ones.
bool exec_vm_order(vvm_layer *layer, const char *channels, bool alpha);

// Bytes count the layer, and this machine's pointers: a 32-bit device needs a few hundred fewer.
typedef struct {
    size_t used, layer, least, most;
    unsigned bits;
    double instructions; // For each pixel of a tick.
} exec_footprint;

// As on a microcontroller: one worker, and one number at a time.
bool exec_vm_footprint(const exec_options *options, exec_footprint *out, failure *error);

#endif
