// Moves pixels between a host's formats and a machine's planes and layer.
#ifndef VOLTA_RUNTIME_DRAW_VM_PIXELS_H
#define VOLTA_RUNTIME_DRAW_VM_PIXELS_H

#include "runtime/draw/executor.h"

// The texels are as in ir_feed: floats for a beam, and otherwise 16-bit codes.
void vm_pixels_feed(const vvm_feed *to, const void *texels, bool is_beam);
// Implements exec_backend.adopt.
void vm_pixels_adopt(const vvm *machine, const reference_memory *frame);

// Fills in the sRGB code of each of the 65,536 linear samples.
void vm_pixels_tabulate(uint8_t *srgb);
// Uses that table to convert the pixels from `first` up to `end` into the format of exec_backend.read.
void vm_pixels_read(const vvm_layer *layer, const uint8_t *srgb, size_t first, size_t end, uint8_t *rgba);

#endif
