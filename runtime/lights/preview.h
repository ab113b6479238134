// Draws the window's preview of LEDs: one disc for each light, coloured by the bytes that would be sent to it.
#pragma once

#include "compiler/compile.h"
#include "runtime/media/picture.h"
#include "vm/vvm.h"

typedef struct {
    const compile_map *wiring;
    ir_size size;           // The size of the program's output.
    const vvm_layer *layer; // Used only for its channel order.
    const uint8_t *samples; // As vvm_correct writes them, with one byte for each channel.
} preview_subject;

// Whether the output is probably meant for LEDs: it has a map, or is a volume, a strip or a small panel.
bool preview_suits(const compile_map *wiring, ir_size size);

// Draws the preview at the time `seconds`. A three-dimensional layout rotates once every twenty seconds.
void preview_draw(const preview_subject *subject, double seconds, const picture *out);
