// Parses a --to URL, which names an LED controller: PROTOCOL://HOST[:PORT][/UNIVERSE][?SETTINGS][#FIRST-LAST].
#pragma once

#include "ir/base/text.h"
#include "ir/base/vec.h"
#include "vm/vvm.h"

#include <stdint.h>

// A WLED controller is asked what it expects over HTTP, and is then sent DDP.
typedef enum { TARGET_DDP, TARGET_ARTNET, TARGET_SACN, TARGET_WLED } target_protocol;

enum { TARGET_DDP_PORT = 4048, TARGET_ARTNET_PORT = 6454, TARGET_MOST_LIGHTS = 1 << 20, TARGET_MOST_CHANNELS = 512 };

// One byte of a fixture: part of its colour, a fixed value, or part of a number that the program binds to a name.
typedef struct {
    enum { FIXTURE_COLOUR, FIXTURE_FIXED, FIXTURE_BINDING } kind;
    enum { FIXTURE_WHOLE, FIXTURE_COARSE, FIXTURE_FINE } part; // The last two are the bytes of a 16-bit pair.
    const char *name;
    uint8_t value; // A fixed channel's byte, or a colour's vvm_channel.
} fixture_channel;

typedef struct {
    const char *url, *host;
    target_protocol protocol;
    unsigned port;      // Where the frames go.
    unsigned http_port; // Only for WLED.
    int universe;       // The first universe, or -1 if the URL gives none.
    unsigned skipped;   // The channels of the first universe that come before the first light.
    uint32_t first;     // The first light to send, counting from 0.
    uint32_t count;     // The number of lights to send, or 0 for all from `first` on.

    // The controller's own settings. Without any, it gets the bytes that the global flags describe.
    bool has_settings;
    VEC(fixture_channel) fixture;  // The bytes of one light. Empty for the order of --channels.
    double brightness;             // Negative for the value of --brightness.
    double gamma;                  // 0 for the value of --gamma.
    double most_amps;              // 0 for no limit of its own.
    double balance[VVM_WHITE + 1]; // The share of each vvm_channel's light that is sent.
} light_target;

// Returns NULL on success, or a message that says what is wrong with the URL.
const char *target_parse(arena *memory, const char *url, light_target *out);

bool target_has_universes(target_protocol protocol);
unsigned target_first_universe(target_protocol protocol);
unsigned target_last_universe(target_protocol protocol);
