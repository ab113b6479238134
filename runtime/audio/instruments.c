// The settings of each instrument.
#include "runtime/audio/voice.h"

#include "ir/base/vec.h"

#include <string.h>

static const instrument instruments[] = {
    {
        .name = "bass",
        .sine = 0.58,
        .saw = 0.24,
        .filter = {.hertz = 120, .harmonic = 3, .sweep = 6, .time = 0.07, .resonance = 1.1},
        .envelope = {.attack = 0.003, .decay = 0.25, .sustain = 0.6, .release = 0.02},
    },
    {
        .name = "lead",
        .saw = 0.07,
        .square = 0.25,
        .detune = 6,
        .filter = {.hertz = 1500, .harmonic = 6, .sweep = 1, .time = 0.15, .resonance = 1},
        .envelope = {.attack = 0.006, .decay = 0.2, .sustain = 0.75, .release = 0.04},
    },
    {
        .name = "pad",
        .sine = 0.08, // It holds the note up while the saws beat against each other.
        .saw = 0.11,
        .detune = 9,
        .filter = {.hertz = 600, .harmonic = 2.5, .resonance = 0.7},
        .envelope = {.attack = 0.25, .sustain = 1, .release = 0.25},
    },
    {
        .name = "pluck",
        .saw = 0.36,
        .filter = {.hertz = 100, .harmonic = 1.5, .sweep = 14, .time = 0.05, .resonance = 0.8},
        .envelope = {.attack = 0.001, .decay = 0.22, .release = 0.08},
    },
    {
        .name = "sine",
        .sine = 0.5,
        .envelope = {.attack = 0.005, .sustain = 1, .release = 0.01},
    },
    {
        .name = "kick",
        .sine = 0.95,
        .pitch = {.hertz = 50, .start = 3.5, .time = 0.02},
        .envelope = {.attack = 0.0005, .decay = 0.13},
    },
    {
        .name = "snare",
        .sine = 0.35,
        .noise = 0.5,
        .pitch = {.hertz = 185, .start = 0.6, .time = 0.012},
        .filter = {.hertz = 8000, .resonance = 0.7},
        .envelope = {.attack = 0.0005, .decay = 0.055},
    },
    {
        .name = "hat",
        .noise = 0.4,
        .filter = {.high_pass = true, .hertz = 7500, .resonance = 1},
        .envelope = {.attack = 0.0003, .decay = 0.02},
    },
};

const instrument *instrument_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(instruments); i++)
        if (!strcmp(instruments[i].name, name))
            return &instruments[i];
    return NULL;
}
