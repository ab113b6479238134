// Sound files, through libsndfile. Each function returns NULL, or the reason for failing.
#pragma once

#include "ir/song.h"

// A file's own samples, with their channels side by side.
typedef struct {
    float *samples;
    size_t frames;
    int rate, channels;
} sound_clip;

// The samples go in `memory`.
const char *sound_read(arena *memory, const char *path, sound_clip *out);

// Reads a file as stereo at IR_SAMPLE_RATE, with its transients for notes.
const char *sound_load(arena *memory, const char *path, ir_recording *out);

// Writes stereo floats at IR_SAMPLE_RATE, as WAV or, if that many frames would not fit one, as RF64.
typedef struct sf_private_tag sound_writer;
const char *sound_create(const char *path, size_t frames, sound_writer **out);
const char *sound_append(sound_writer *writer, const float *stereo, size_t frames);
// Sets it to NULL, which it may be already.
const char *sound_close(sound_writer **writer);

// The same sound as a 16-bit FLAC file, appended to `out`.
const char *sound_to_flac(const float *stereo, size_t frames, text *out);
