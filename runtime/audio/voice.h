// Synthesises one note of an instrument.
#ifndef VOLTA_RUNTIME_AUDIO_VOICE_H
#define VOLTA_RUNTIME_AUDIO_VOICE_H

#include "runtime/audio/instruments.h"
#include "runtime/audio/waves.h"

#include <stddef.h>

// An exponential decay: `value` is multiplied by `factor` at each sample.
typedef struct {
    double value, factor;
} falling;

// A zeroed voice is silent.
typedef struct {
    const instrument *sound; // NULL once the note has died away.
    const wave *sine, *saw;
    double age, length; // In samples.
    double step;        // The phase increment per sample, once the pitch has settled.
    double midi, velocity;
    double detune;      // As a ratio of frequencies.
    uint32_t phases[3]; // The phases of the main oscillator, and of the detuned saws above and below it.
    uint32_t noise;
    double cutoff, band, low; // The filter's final cutoff, prewarped, and its two state variables.
    falling bend, sweep, decay, release;
} voice;

// `length` is in samples, and `seed` chooses the noise.
voice voice_start(const instrument *sound, const wave_bank *bank, double midi, double length, uint32_t seed);

// Starts the note's release, as when its key is let go.
void voice_release(voice *note);

// Adds the next `count` samples to `out`.
void voice_play(voice *note, double *out, size_t count);

// The envelope's level, ignoring the attack so that a new note counts as loud. Returns 0 once the note has ended.
double voice_loudness(const voice *note);

#endif
