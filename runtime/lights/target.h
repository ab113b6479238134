// Parses a --to URL, which names an LED controller: PROTOCOL://HOST[:PORT][/UNIVERSE][#FIRST-LAST].
#pragma once

#include "ir/base/text.h"

#include <stdint.h>

typedef enum { TARGET_DDP, TARGET_ARTNET, TARGET_SACN } target_protocol;

enum { TARGET_ARTNET_PORT = 6454, TARGET_MOST_LIGHTS = 1 << 20 };

typedef struct {
    const char *url, *host;
    target_protocol protocol;
    unsigned port;
    int universe;   // The first universe, or -1 if the URL gives none.
    uint32_t first; // The first light to send, counting from 0.
    uint32_t count; // The number of lights to send, or 0 for all from `first` on.
} light_target;

// Returns NULL on success, or a message that says what is wrong with the URL.
const char *target_parse(arena *memory, const char *url, light_target *out);

unsigned target_first_universe(target_protocol protocol);
unsigned target_last_universe(target_protocol protocol);
