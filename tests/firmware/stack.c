// Linked into a firmware with --wrap for each function below, this measures the stack that the VM takes. It prints the
// most when the firmware ends, and fails the firmware if that passes VVM_STACK_BYTES.
#include "vvm.h"

#include <stdio.h>
#include <stdlib.h>

enum { PAINTED_WORDS = 2 * VVM_STACK_BYTES / sizeof(uint32_t), PAINT = 0x5AC3F00D };

static size_t deepest;
static vvm_info info;
static vvm_needs needs;

// Each paints or reads the stack below `top`, so it must be inlined: a frame of its own would be there.
static inline __attribute__((always_inline)) void paint(volatile uint32_t *top) {
    for (size_t i = 1; i <= PAINTED_WORDS; i++)
        *(top - i) = PAINT;
}

static inline __attribute__((always_inline)) void measure(const volatile uint32_t *top) {
    size_t used = PAINTED_WORDS;
    while (used && *(top - used) == PAINT)
        used--;
    deepest = used * sizeof *top > deepest ? used * sizeof *top : deepest;
}

static __attribute__((destructor)) void report(void) {
    if (fprintf(stderr, "stack %u\n", (unsigned)deepest) < 0 || !deepest || deepest > VVM_STACK_BYTES)
        _Exit(1);
}

// The linker chooses these names. What alloca returns is the end of the wrapper's frame.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
#define WRAP(type, name, parameters, call)               \
    type __real_##name parameters;                       \
    type __wrap_##name parameters;                       \
    type __wrap_##name parameters {                      \
        volatile uint32_t *top = __builtin_alloca(size); \
        paint(top);                                      \
        const type result = call;                        \
        measure(top);                                    \
        return result;                                   \
    }
static volatile size_t size = sizeof(uint32_t);

// This also measures the two functions that a firmware may call first.
WRAP(vvm_status, vvm_prepare,
     (const void *image, size_t bytes, const vvm_config *config, void *block, size_t room, vvm **machine),
     (vvm_verify(image, bytes, &info), vvm_measure(image, bytes, config, &needs),
      __real_vvm_prepare(image, bytes, config, block, room, machine)))
WRAP(bool, vvm_advance, (vvm * machine, uint32_t microseconds), __real_vvm_advance(machine, microseconds))
WRAP(uint32_t, vvm_correct, (const vvm_layer *layer, const vvm_wire *wire, uint32_t frame, uint8_t *samples),
     __real_vvm_correct(layer, wire, frame, samples))
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
