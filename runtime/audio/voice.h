// One sounding note.
#ifndef VOLTA_RUNTIME_AUDIO_VOICE_H
#define VOLTA_RUNTIME_AUDIO_VOICE_H

#include "runtime/audio/instruments.h"
#include "runtime/audio/waves.h"

#include <stddef.h>

// Multiplied by `factor` at each sample.
typedef struct {
    double value, factor;
} falling;

// A zeroed voice is silent.
typedef struct {
    const instrument *sound; // NULL once the note has died away.
    const wave *sine, *saw;
    double age, length; // In samples.
    double step;        // Of the phase in one sample, once the pitch has settled.
    double midi, velocity;
    double detune;      // As a ratio.
    uint32_t phases[3]; // Of the note, and of the saws above and below it.
    uint32_t noise;
    double cutoff, band, low; // The filter's resting frequency, prewarped, and its two states.
    falling bend, sweep, decay, release;
} voice;

// `length` is in samples, and `seed` chooses the noise.
voice voice_start(const instrument *sound, const wave_bank *bank, double midi, double length, uint32_t seed);

// As when its key is let go.
void voice_release(voice *note);

// Adds the next `count` samples to `out`.
void voice_play(voice *note, double *out, size_t count);

// The envelope apart from its attack, so that a note that has just begun counts as loud; 0 if it is over.
double voice_loudness(const voice *note);

#endif
