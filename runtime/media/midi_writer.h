// Writes a Standard MIDI File of format 1: a track of tempos, and then the tracks of notes.
#pragma once

#include "ir/base/text.h"
#include "ir/base/vec.h"

// All times are in seconds from the start of the file.

typedef struct {
    double start, beats_a_minute;
} midi_tempo;

typedef struct {
    double start, end;
    double velocity; // From 0 to 1.
    uint8_t key;     // Up to 127.
    bool is_drum;    // It goes on channel 10.
} midi_written_note;

typedef struct {
    const char *name;
    VEC(midi_written_note) notes; // In the order that they start.
} midi_track;

typedef struct {
    const char *name;
    VEC(midi_tempo) tempos; // In order. The first starts at 0.
    VEC(midi_track) tracks;
    double seconds; // Each track lasts this long, or until its last note ends.
} midi_song;

void midi_write(const midi_song *song, text *out);
