// Reads and writes sound files. Each function that returns text gives NULL, or the reason for failing.
#pragma once

#include "ir/song.h"

// sound_reader.c

// Reads a file as stereo at IR_SAMPLE_RATE, with its transients for notes.
const char *sound_load(arena *memory, const char *path, ir_recording *out);

// sound_writer.c

// Writes stereo floats at IR_SAMPLE_RATE, as WAV or, if that many frames would not fit one, as RF64. With SIZE_MAX
// frames the header is kept up to date, so that the file plays even if the process dies. A path that ends in .flac
// gets 24-bit FLAC instead.
typedef struct sf_private_tag sound_writer;
const char *sound_create(const char *path, size_t frames, sound_writer **out);
const char *sound_append(sound_writer *writer, const float *stereo, size_t frames);
// Sets it to NULL, which it may be already.
const char *sound_close(sound_writer **writer);

// Such a file names this as its software, in its header.
#define SOUND_SOFTWARE "voltac"

// The same sound as a 16-bit FLAC file, appended to `out`.
const char *sound_to_flac(const float *stereo, size_t frames, text *out);
