// A track's notes as a finite list that may repeat, which is the form in which a VM image can hold them.
#pragma once

#include "ir/base/vec.h"

#include <stdint.h>

enum {
    IR_MOST_LOOPED_NOTES = 32768, // In one image. They take 128 to 384 KiB.
    IR_MOST_SAMPLE_PARTS = 256,
};

// Times are in parts of a sample, because a loop need not last a whole number of samples. In repeat k, counted from 0,
// a note starts on the sample floor((start + k * period) / parts), and ends likewise.
typedef struct {
    uint32_t start, length;
    double midi, velocity;
} ir_looped_note;

typedef struct {
    VEC(ir_looped_note) notes; // In order. A track with over IR_MOST_LOOPED_NOTES may have only some of the rest here.
    uint32_t start, period; // Of the loop, which ends past the last note. The period is 0 if all the notes play once.
    uint32_t parts;
} ir_note_loop;
