// Stands in for a board's Arduino core, with only what the player's sketch uses. The port is standard input and output.
#pragma once

#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct SerialPort {
    void begin(long) {}
    void println(const char *line) { fprintf(stderr, "%s\n", line); }
    int available() {
        pollfd input = {0, POLLIN, 0};
        return poll(&input, 1, 1);
    }
    int read() {
        uint8_t byte;
        return ::read(0, &byte, 1) == 1 ? byte : -1;
    }
    size_t write(const uint8_t *bytes, size_t count) { return (size_t)::write(1, bytes, count); }
#ifdef ESP32
    size_t setRxBufferSize(size_t bytes) { return bytes; }
#endif
};
static SerialPort Serial __attribute__((unused));

inline unsigned long micros() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)(now.tv_sec * 1000000 + now.tv_nsec / 1000);
}
inline void delay(long) { exit(1); }

#if defined(ARDUINO_ARCH_RP2040)
struct repeating_timer_t {};
inline bool add_repeating_timer_ms(int32_t, bool (*)(repeating_timer_t *), void *, repeating_timer_t *) { return true; }
#elif defined(TEENSYDUINO)
struct IntervalTimer {
    bool begin(void (*)(), int) { return true; }
};
#endif

void setup();
void loop();
