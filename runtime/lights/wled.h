// Talks to a WLED controller over HTTP: asks what it is, and stores files on it.
//
// Each function takes a wled:// target, and waits for the controller for some seconds at most. A failure's message
// calls the controller "it", so the caller names it. FAILURE_UNAVAILABLE means that another try may succeed.
#pragma once

#include "runtime/lights/http.h"
#include "runtime/lights/target.h"

#include <jansson.h>

enum { WLED_LONGEST_NAME = 24 }; // With a slash and ".vbc", that fits the shortest limit of WLED's file systems.

typedef struct {
    char name[33], version[33]; // Both hold only printable ASCII.
    unsigned lights;            // Counts a matrix's gaps, and any strip that follows the matrix.
    unsigned width, height;     // The matrix, or `lights` by 1 for a strip.
    size_t free_file_bytes;     // WLED counts them in thousands.
    bool has_usermod;           // The firmware plays .vbc files. The fields below are 0 unless it does.
    size_t memory;              // The largest block that the usermod gives the VM, layer included.
    size_t most_image_bytes;
    double budget;    // The most work for a tick, as in vvm_config.
    uint8_t families; // The VVM_FAMILY_ bits that its VM has.
} wled_info;

// Asks the controller what it is.
bool wled_describe(const light_target *target, wled_info *out, failure *why);

// Stores an image as /NAME.vbc, replacing any file of that name. The name has up to WLED_LONGEST_NAME letters, digits,
// hyphens and underscores. The image is not verified here. A wrong name, a controller that is locked by its PIN, and a
// file system that is too full are FAILURE_REFUSED.
bool wled_upload(const light_target *target, const char *name, const void *image, size_t bytes, failure *why);

// The rest is for streaming.

// Switches the lights off, as the power button of WLED's own page does.
bool wled_switch_off(const light_target *target, failure *why);

// Gets a JSON document, which the caller releases. With `optional`, a file that is not there gives JSON's null.
json_t *wled_get(const light_target *target, const char *path, bool optional, const atomic_bool *cancel, failure *why);
// The value at a path of keys, such as "leds.count", or NULL.
json_t *wled_at(const json_t *document, const char *path);
// The whole number there. Anything else, and any number that is outside 0 to 2^31, gives 0.
unsigned wled_whole(const json_t *document, const char *path);
// Reads the reply to /json/info.
bool wled_read_info(const json_t *document, wled_info *out, failure *why);
