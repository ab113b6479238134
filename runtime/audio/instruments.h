// The built-in instruments. Each is a preset for the synthesiser in voice.c, where oscillators and noise pass through
// a filter and an envelope. Times are in seconds, and a decay's time is its time constant.
#ifndef VOLTA_RUNTIME_AUDIO_INSTRUMENTS_H
#define VOLTA_RUNTIME_AUDIO_INSTRUMENTS_H

#include <stdbool.h>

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

#endif
