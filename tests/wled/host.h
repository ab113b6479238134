// Runs the usermod as WLED's main loop would, for tests that are written in C.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { HOST_MOST_PIXELS = 4096, HOST_FRAME_MS = 25 };

typedef struct {
    uint8_t mode;
    uint16_t width, height, aux0;
    uint8_t speed, intensity, custom1, custom2, custom3;
    bool check1, check2, check3;
    uint32_t colours[3], pixels[HOST_MOST_PIXELS];
} host_segment;

typedef struct {
    double gamma;           // 0 turns WLED's gamma correction off.
    unsigned clock_step_ms; // The time that passes at each look at the clock.
    size_t largest_block;   // A larger allocation fails, unless this is 0.
    uint32_t local_time;    // WLED's, in seconds since 1970; or 0 if it does not know the time.
    int blocks;             // The allocations that have not been freed.
} host_state;
extern host_state host;

void host_start(void);
// Does what WLED does once a file has been uploaded.
void host_note_upload(void);
// Runs the main loop once, a frame later, and draws the segments.
void host_frame(host_segment *segments, size_t count);
// The number of the effect with this name, or 0 if WLED would not list it.
uint8_t host_find(const char *name);
const char *host_description(uint8_t mode);
// What the usermod adds to /json/info, as lines of "key=value".
const char *host_info(void);
// The light that WLED makes of a pixel's byte.
uint8_t host_light(uint8_t byte);

#ifdef __cplusplus
}
#endif
