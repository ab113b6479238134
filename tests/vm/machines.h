// Compiles sources to VM images, and runs them in blocks of memory of exactly the size that they ask for.
#pragma once

#include "ir/base/arena.h"
#include "vm/engines.h"
#include "vm/machine.h"

// This program has every kind of record, a skip, loops in both kinds of code, and both kinds of cache.
extern const char machines_busy_source[];
// This one has a splat, a repeat, a still, a feed and watches.
extern const char machines_lively_source[];
// This one has both kinds of scatter, and a plane with a depth of its own.
extern const char machines_agents_source[];
// This one has noise, a table, a feedback and a splat, all in floats.
extern const char machines_float_source[];

typedef struct {
    uint8_t *bytes;
    size_t size;
} test_image;

// Owns compiled images and started machines. Each has a malloc of its own, so that the sanitizer sees an overrun.
extern arena machines_memory;

test_image machines_compile(const char *source);
// The caller frees the copy's bytes.
test_image machines_copy(test_image image);
// Makes the checksum match again after an edit.
void machines_seal(test_image image);

// A packed RGB layer with `bytes` bytes a channel. Its `pixels` is NULL.
vvm_config machines_config(uint16_t width, uint16_t height, uint8_t bytes);
vvm_needs machines_measure(test_image image, vvm_config config);

// Draws that many ticks and returns the layer's pixels, for the caller to free. Bytes that were not drawn are 0xEE.
uint8_t *machines_draw(test_image image, vvm_config config, size_t block_bytes, unsigned ticks);

// Starts a machine whose block holds its layer and has room for every cache.
vvm *machines_start(const char *source, uint16_t width, uint16_t height);
// A 16-bit sample of the machine's RGB layer, counted from the first.
int machines_sample(vvm *machine, size_t index);
// Advances by a tenth of a second, and expects the first pixel to have this colour.
void machines_expect_next(vvm *machine, double red, double green, double blue);
