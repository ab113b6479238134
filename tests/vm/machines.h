// Images from sources, and machines that run them in blocks of exactly the size asked for.
#ifndef VOLTA_TESTS_VM_MACHINES_H
#define VOLTA_TESTS_VM_MACHINES_H

#include "vm/engines.h"
#include "vm/machine.h"

// It has every kind of record, a skip, loops in both kinds of code, and both kinds of cache.
extern const char machines_busy_source[];
// It has a splat, a repeat, a still, a feed and watches.
extern const char machines_lively_source[];
// Noise, a table, a feedback and a splat, all in floats.
extern const char machines_float_source[];

typedef struct {
    uint8_t *bytes; // The caller frees them.
    size_t size;
} test_image;

test_image machines_compile(const char *source);
test_image machines_copy(test_image image);
// Makes the checksum match again after an edit.
void machines_seal(test_image image);

// Packed RGB, with no pixels yet.
vvm_config machines_config(uint16_t width, uint16_t height, uint8_t bytes);

// Returns the layer after `ticks`, for the caller to free. It starts as bytes of 0xEE.
uint8_t *machines_draw(test_image image, vvm_config config, size_t block_bytes, unsigned ticks);

// A machine with its layer in a block of its own, with room for every cache. machines_stop frees it all.
typedef struct {
    test_image image;
    void *block;
    vvm *machine;
} running;

running machines_start(const char *source, uint16_t width, uint16_t height);
void machines_stop(running effect);
// A 16-bit sample of its RGB layer, counted from the first.
int machines_sample(running effect, size_t index);

#endif
