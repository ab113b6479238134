// Growable arrays in an arena. A zeroed one is empty.
#pragma once

#include "ir/base/arena.h"

#include <stdint.h>

#define VEC(type)                 \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

// Appends an item and yields its index. The item's expression is evaluated first, so it may append to the same array.
// A pointer into the array is valid only until the next append.
#define VEC_PUSH(memory, vec, ...)                                                                     \
    __extension__({                                                                                    \
        __typeof__(*(vec).items) pushed_ = (__VA_ARGS__);                                              \
        if ((vec).count == (vec).capacity)                                                             \
            (vec).items = vec_grow(memory, (vec).items, &(vec).capacity, sizeof(__typeof__(pushed_))); \
        (vec).items[(vec).count] = pushed_;                                                            \
        (vec).count++;                                                                                 \
    })

// Loops with `item` pointing at each item in turn. The array must not grow meanwhile.
#define VEC_EACH(item, vec) \
    for (__typeof__(&*(vec).items) item = (vec).items; item && item != (vec).items + (vec).count; item++)

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

void *vec_grow(arena *memory, const void *items, uint32_t *capacity, size_t size) __attribute__((returns_nonnull));
