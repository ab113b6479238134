// Draws the samples that go to the wire as the lights would show them.
#ifndef VOLTA_RUNTIME_LIGHTS_PREVIEW_H
#define VOLTA_RUNTIME_LIGHTS_PREVIEW_H

#include "compiler/compile.h"
#include "runtime/media/picture.h"
#include "vm/vvm.h"

typedef struct {
    const compile_map *wiring;
    ir_size size;           // Of the output.
    const vvm_layer *layer; // For the order of its channels.
    const uint8_t *samples; // One byte each.
} preview_subject;

// Whether an output is more likely lights than a screen.
bool preview_suits(const compile_map *wiring, ir_size size);

// Lights that have depth turn once in twenty seconds.
void preview_draw(const preview_subject *subject, double seconds, const picture *out);

#endif
