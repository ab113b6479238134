// The automatic mode: plays a folder's programs in turn, each loaded on the hidden deck and then faded to.
#pragma once

#include "runtime/live/show.h"

enum { ROTATION_NAME_BYTES = 256 };

// A zeroed one with its first three fields filled in is ready.
typedef struct {
    const char *folder;
    double every, fade; // Seconds between changes, and the length of a crossfade.
    enum { ROTATION_SHOWING, ROTATION_LOADING, ROTATION_FADING } stage;
    unsigned shown;                 // The deck on screen. During a fade, the one that is fading out.
    double since;                   // When the last change began.
    char last[ROTATION_NAME_BYTES]; // The name of the latest file requested.
    int tries;                      // Programs that have failed in a row.
} live_rotation;

// Loads the first program that works, or reports that none does.
bool rotation_start(live_rotation *self, live_show *show);
// `now` is in seconds, and never goes back.
void rotation_tend(live_rotation *self, live_show *show, double now);
// Ends any change, and leaves what is showing for a whole period.
void rotation_hold(live_rotation *self, double now);
// Has the next change begin at once.
void rotation_hurry(live_rotation *self);
