// Finds where a sound suddenly grows louder or brighter.
#ifndef VOLTA_RUNTIME_MEDIA_TRANSIENTS_H
#define VOLTA_RUNTIME_MEDIA_TRANSIENTS_H

#include "ir/song.h"

enum {
    TRANSIENT_HOP = 48,       // A millisecond, which is the unit of the rest.
    TRANSIENT_LOOK_BACK = 10, // An attack may take this long.
    TRANSIENT_REST = 50,      // After one, before there can be another; and how long its note lasts.
    TRANSIENT_BANDS = 2,
};

// A zeroed one is ready.
typedef struct {
    double levels[TRANSIENT_BANDS], past[TRANSIENT_LOOK_BACK][TRANSIENT_BANDS], loudest[TRANSIENT_BANDS];
    size_t hop, ready;
    // Of a live sound: the hop so far.
    double peaks[TRANSIENT_BANDS], last;
    unsigned heard;
} transient_finder;

// Adds a note with no pitch at each.
void transients_find(arena *memory, ir_recording *sound);

// Takes the next sample of a live sound. Returns the velocity of a transient that has just begun, or 0.
double transients_hear(transient_finder *finder, double sample);

#endif
