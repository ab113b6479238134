// Plays one sound to one program twice: on the desktop's song engine, and on a VM with a listener.
#pragma once

#include "runtime/audio/engine.h"
#include "vm/machine.h"
#include "vm/player/listener.h"

enum { TICK_RATE = 60, TICK_MICROSECONDS = 16667, TICK_SAMPLES = AUDIO_RATE / TICK_RATE };

// rig.c

// A suite's .fini. Whatever the functions below return lasts until it is called, and so does rig_memory.
extern arena rig_memory;
void rig_end(void);

typedef struct {
    const ir_graph *graph;
    uint8_t *image;
    size_t bytes;
    vvm *machine;
    vvm_listener listener;
} effect;

const ir_graph *rig_compile(const char *source);
effect effect_open(const char *source);
// Starts the effect afresh from its image, which a test may have changed.
void effect_restart(effect *self);
void effect_tick(effect *self, vvm_microphone *microphone, uint32_t microseconds);
double effect_input(const effect *self, const char *name);

// sounds.c

typedef enum { SOUND_SILENCE, SOUND_TONES, SOUND_NOISE, SOUND_DRUMS, SOUND_KINDS } sound_kind;
enum { SOUND_TICKS = 120, SOUND_SAMPLES = (SOUND_TICKS + 2) * TICK_SAMPLES };

// The same sound at both rates. It has nothing that the microphone's rate is too low for.
typedef struct {
    float *desktop;  // SOUND_SAMPLES of them.
    int16_t *device; // These have a DC offset too.
    uint32_t rate;
} sound;

sound sound_make(sound_kind kind, uint32_t rate);
// Gives the microphone four seconds of silence with the sounds' offset, as if it had been on for a while.
void sound_settle(vvm_microphone *microphone, uint32_t rate);
// Gives the microphone the sound between two ticks.
void sound_play(const sound *self, vvm_microphone *microphone, size_t from_tick, size_t to_tick);
