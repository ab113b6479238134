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
} song;

// A suite's .fini. Engines and recordings last until it is called.
void song_end(void);

audio_engine *song_open(song settings);

// Plays the song, and returns its two channels mixed back to mono.
double *song_record(song settings, size_t frames);
