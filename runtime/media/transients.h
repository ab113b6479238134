// Onset detection: finds the transients where a sound suddenly grows louder or brighter.
#pragma once

#include "ir/song.h"

enum {
    TRANSIENT_HOP = 48,       // The samples in one step of analysis (1 ms). The next two are counted in hops.
    TRANSIENT_LOOK_BACK = 10, // A level is compared with the level this long before.
    TRANSIENT_REST = 50,      // The shortest gap between transients, and the length of a transient's note.
    TRANSIENT_BANDS = 2,      // The signal itself, and its slope, which emphasises high frequencies.
};

// A zeroed finder is ready for use.
typedef struct {
    double levels[TRANSIENT_BANDS], past[TRANSIENT_LOOK_BACK][TRANSIENT_BANDS], loudest[TRANSIENT_BANDS];
    size_t hop, ready; // The current hop, and the first hop at which another transient may start.
    // Only for live sound: the unfinished hop's peaks, its latest sample, and its number of samples.
    double peaks[TRANSIENT_BANDS], last;
    unsigned heard;
} transient_finder;

// Adds a note with no pitch to sound->notes for each transient in the recording.
void transients_find(arena *memory, ir_recording *sound);

// Takes the next sample of a live sound. Returns the velocity of a transient that has just begun, or 0.
double transients_hear(transient_finder *finder, double sample);
