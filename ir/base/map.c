#include "ir/base/map.h"

#include <string.h>
#include <xxhash.h>

typedef struct map_entry {
    const char *key; // NULL in a free entry.
    uint32_t hash, bytes, value;
} map_entry;

static map_entry *probe(const map *table, const void *key, size_t bytes, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        map_entry *entry = &table->entries[at & (table->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->bytes == bytes && !memcmp(entry->key, key, bytes)))
            return entry;
    }
}

static void grow(arena *memory, map *table) {
    map larger = {.count = table->count, .capacity = table->capacity ? 2 * table->capacity : 32};
    larger.entries = ARENA_NEW(memory, map_entry, larger.capacity);
    for (uint32_t i = 0; i < table->capacity; i++) {
        const map_entry *entry = &table->entries[i];
        if (entry->key)
            *probe(&larger, entry->key, entry->bytes, entry->hash) = *entry;
    }
    *table = larger;
}

uint32_t map_get(const map *table, const void *key, size_t bytes) {
    return table->count ? probe(table, key, bytes, (uint32_t)XXH3_64bits(key, bytes))->value : 0;
}

uint32_t *map_slot(arena *memory, map *table, const void *key, size_t bytes) {
    if (table->count >= table->capacity / 4 * 3)
        grow(memory, table);
    uint32_t hash = (uint32_t)XXH3_64bits(key, bytes);
    map_entry *entry = probe(table, key, bytes, hash);
    if (!entry->key) {
        *entry = (map_entry){.key = arena_string(memory, key, bytes), .hash = hash, .bytes = (uint32_t)bytes};
        table->count++;
    }
    return &entry->value;
}
