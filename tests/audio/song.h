// Opens the engine on a song of one track.
#pragma once

#include "runtime/audio/engine.h"

enum { SONG_SLOTS = 2, SONG_FOLLOWER = 1 }; // Input slot 0 belongs to a control, and slot 1 to the follower.

typedef struct {
    const char *instrument, *notation;
    double gain, pan, tempo; // A gain of 0 stands for 1, and a tempo of 0 for 120.
    double start;
    const char *signal; // The follower's input, in Volta, where `tap` is the track's sound. NULL means no follower.
    double attack, release;
    // Unless NULL, the track in Volta, in place of the first four. Each sound file lasts a second: "440" is a sine of
    // that pitch, and any other name rises from 0 to 1. The samples' folder has the sound `tone`, at 1 kHz and at 2
    // kHz.
    const char *track;
} song;

// A suite's .fini. Engines and recordings last until it is called.
void song_end(void);

audio_engine *song_open(song settings);

// Plays the song, and returns its two channels mixed back to mono.
double *song_record(song settings, size_t frames);

double peak(const double *samples, size_t from, size_t to);
// The amplitude at one frequency, through a Hann window.
double amplitude(const double *samples, size_t from, size_t to, double hertz);
