// Finds the tempo, the beats and the bar lines of a recording. docs/tempo.md describes the method and its accuracy.
#pragma once

#include "ir/song.h"

// `near` is roughly the tempo, or 0 if that is unknown. The map is in the recording's own time, with bar 0 at the first
// downbeat; it is empty if there is no steady beat. Returns NULL, or why this build cannot look.
const char *beats_find(arena *memory, const ir_recording *sound, double near, ir_tempo_map *out);
