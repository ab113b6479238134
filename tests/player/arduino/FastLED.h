// Stands in for FastLED. Each frame's last light is printed to file descriptor 3.
#pragma once

struct CRGB {
    uint8_t r, g, b;
};
enum EOrder { RGB, GRB };
template <uint8_t PIN, EOrder ORDER> struct WS2812B {};
#define DISABLE_DITHER 0x00

static struct {
    const CRGB *last;
    template <template <uint8_t, EOrder> class CHIPSET, uint8_t PIN, EOrder ORDER> void addLeds(CRGB *leds, int count) {
        last = leds + count - 1;
    }
    void setDither(uint8_t) {}
    void show() { dprintf(3, "%d %d %d\n", last->r, last->g, last->b); }
} FastLED;
