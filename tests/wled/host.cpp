#include "wled.h"

#include <math.h>
#include <stdlib.h>

host_state host;
Strip strip;
FileSystem WLED_FS;
Toki toki;
time_t localTime;
bool gammaCorrectCol;
uint8_t cacheInvalidate;

static unsigned long clock_ms = 5000;
static uint8_t mode_count = 200;
static void (*modes[255])();
static const char *descriptions[255];

uint8_t Strip::addEffect(uint8_t, void (*draw)(), const char *description) {
    modes[mode_count] = draw;
    descriptions[mode_count] = description;
    return mode_count++;
}

uint8_t Toki::getTimeSource() const { return host.local_time != 0; }
uint8_t gamma8(uint8_t byte) { return uint8_t(255 * pow(byte / 255.0, host.gamma) + 0.5); }
uint8_t host_light(uint8_t byte) { return host.gamma > 0 ? gamma8(byte) : byte; }
unsigned long millis() { return clock_ms += host.clock_step_ms; }

void *d_calloc(size_t count, size_t bytes) {
    if (host.largest_block && count * bytes > host.largest_block)
        return nullptr;
    host.blocks++;
    return calloc(count, bytes);
}

void *d_malloc(size_t bytes) {
    void *block = d_calloc(1, bytes);
    return block ? memset(block, 0xA5, bytes) : nullptr;
}

void d_free(void *block) {
    host.blocks -= block != nullptr;
    free(block);
}

void host_start(void) { usermod->setup(); }
void host_note_upload(void) { cacheInvalidate++; }

void host_frame(host_segment *segments, size_t count) {
    gammaCorrectCol = host.gamma > 0;
    localTime = host.local_time;
    strip.now = clock_ms += HOST_FRAME_MS;
    usermod->loop();
    for (host_segment *each = segments; each < segments + count; each++) {
        static Segment drawn;
        static_cast<host_segment &>(drawn) = *each;
        strip.current = &drawn;
        modes[each->mode]();
        *each = drawn;
    }
}

uint8_t host_find(const char *name) {
    for (uint8_t mode = 0; mode < mode_count; mode++)
        if (descriptions[mode] && !strncmp(descriptions[mode], name, strlen(name)) &&
            descriptions[mode][strlen(name)] == '@')
            return mode;
    return 0;
}

const char *host_description(uint8_t mode) { return descriptions[mode]; }

const char *host_info(void) {
    static char lines[4096];
    JsonObject root = {fmemopen(lines, sizeof lines, "w"), ""};
    usermod->addToJsonInfo(root);
    fclose(root.out);
    return lines;
}
