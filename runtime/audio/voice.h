// The synthesiser: its instruments, its wavetables, and the voice that plays one note.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// instruments.c: the built-in instruments. Each is a preset for the synthesiser in voice.c, where oscillators and noise
// pass through a filter and an envelope. Times are in seconds, and a decay's time is its time constant.

typedef struct {
    const char *name;
    double sine, saw, square, noise; // The level of each source.
    double detune;                   // Two more saws play this many cents above and below, more quietly.
    struct {
        double hertz;       // A drum's fixed pitch, or 0 to play the note's pitch.
        double start, time; // The pitch starts at (1 + start) times its final value, and decays over `time`.
    } pitch;
    struct {
        bool high_pass;
        double hertz, harmonic; // The final cutoff is hertz + harmonic * the note's frequency.
        double sweep, time;     // The cutoff starts at (1 + sweep) times its final value, and decays over `time`.
        double resonance;       // The filter's Q. There is no filter if this is 0.
    } filter;
    struct {
        double attack, decay, sustain;
        double release; // If 0, the note's length is ignored, and the sound ends only by its decay.
    } envelope;
} instrument;

// Returns NULL if no instrument has that name.
const instrument *instrument_find(const char *name);

// waves.c: band-limited wavetables. Each octave has its own sawtooth, with only the harmonics that stay below half the
// sample rate for a note in that octave. The table with a single harmonic serves as the sine.

enum { WAVE_BITS = 12, WAVE_LENGTH = 1 << WAVE_BITS, WAVE_OCTAVES = 10 };

typedef struct {
    float points[WAVE_LENGTH + 1]; // The last repeats the first, for interpolation.
} wave;

typedef struct {
    wave saws[WAVE_OCTAVES]; // saws[k] has 2^k harmonics. The fundamental has amplitude 1.
    bool filled;
} wave_bank;

void waves_fill(wave_bank *bank);
const wave *waves_saw(const wave_bank *bank, double hertz);
static inline const wave *waves_sine(const wave_bank *bank) { return &bank->saws[0]; }

// Reads the table with linear interpolation. A `phase` of 2^32 is one whole period.
static inline double wave_read(const wave *shape, uint32_t phase) {
    const float *pair = &shape->points[phase >> (32 - WAVE_BITS)];
    return pair[0] + (pair[1] - pair[0]) * ((uint32_t)(phase << WAVE_BITS) * 0x1p-32);
}

// voice.c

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
