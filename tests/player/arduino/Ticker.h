// Stands in for the ESP32's library of that name.
#pragma once

struct Ticker {
    void attach_ms(uint32_t, void (*)()) {}
};
