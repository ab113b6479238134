// A hash table from byte strings to nonzero numbers, in an arena. A zeroed one is empty.
#pragma once

#include "ir/base/arena.h"

#include <stdint.h>

typedef struct {
    struct map_entry *entries;
    uint32_t count, capacity;
} map;

// The number stored under the key, or 0. A struct used as a key must have no padding.
uint32_t map_get(const map *table, const void *key, size_t bytes);

// Returns a pointer to the key's number, adding a copy of the key with the number 0 if it is new. The pointer is valid
// until the next map_slot.
uint32_t *map_slot(arena *memory, map *table, const void *key, size_t bytes);
