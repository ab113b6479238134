// The header of an uncompressed version 2 sequence (.fseq), which xLights and FPP play. The frames follow the header
// with nothing between them. The format is described in FPP's docs/FSEQ_Sequence_File_Format.txt.
#pragma once

#include "ir/base/text.h"

#include <stdint.h>

enum { FSEQ_LONGEST_STEP = 255, FSEQ_USUAL_RATE = 40 }; // Milliseconds, and frames a second.

typedef struct {
    uint32_t channels, frames; // A frame has one byte for each channel.
    uint8_t step;              // Milliseconds a frame.
    uint64_t identifier;
    const char *producer;
    // The name of the sound file. The header has the same length with `has_sound` and without, so it can be written
    // again once the frames are known.
    const char *sound;
    bool has_sound;
} fseq_header;

void fseq_write_header(const fseq_header *header, text *out);
