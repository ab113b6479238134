// What the two halves of the profiler share. profile.c runs a sample of an image's work, and profile_ops.c says what
// work each instruction of that run stands for.
#pragma once

#include "backends/bytecode/bytecode.h"
#include "backends/bytecode/decode.h"
#include "vm/machine.h"

typedef struct {
    double *work;  // The tally to add to, by work_kind.
    double runs;   // How many runs of the instruction this one stands for.
    double pixels; // How many pixels the span stands for. It may hold fewer, spread evenly among them.
    bool hoists;   // A value that is the same along the span is worked out once, as on the VM and not on a GPU.
} profile_weight;

// Counts an instruction that is about to run. Returns how many numbers it will work out.
size_t profile_instruction(const vvm_span *span, decoded it, profile_weight weight);

// Counts the capsules that the texels of a span of a splat's source describe.
void profile_capsules(const vvm_span *span, profile_weight weight);

// image.c: an image of floats that is fit only for counting. It has no pictures, and the plan may be a GPU's.
bytecode_image profile_compile(const ir_plan *plan);
