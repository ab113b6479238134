// Reads a Standard MIDI File.
#pragma once

#include "ir/song.h"

// Reads the notes of one track and one channel. Both count from 1, and 0 means all. Returns NULL or an error message.
const char *midi_read(arena *memory, const text *file, int track, int channel, ir_recording *out);
