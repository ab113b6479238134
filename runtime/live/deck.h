// A place where one program after another plays: its clock, its controls' settings, and its last picture.
#ifndef VOLTA_RUNTIME_LIVE_DECK_H
#define VOLTA_RUNTIME_LIVE_DECK_H

#include "runtime/live/build.h"
#include "runtime/media/picture.h"

#include <jansson.h>

typedef struct {
    build_request request; // The last that was given.
    live_build *build;     // Or NULL.
    json_t *settings;      // The numbers of each control that has been set, by its name.
    json_t *coming;        // Those for the program that has been ordered, or NULL.
    bool awaits;           // Another program has been ordered, and has not come yet.
    double speed, density;
    double lead;  // Its time is the show's start, plus this, plus its speed times the seconds played.
    int64_t tick; // The next.
    bool drawn;   // The executor holds a picture, which is not so just after an edit.
    bool dirty;   // Something has changed since the last was drawn.
    bool unread;
    picture frame;
    uint64_t serial; // Counts pictures.
    char error[400]; // Of the last edit, or empty.
} live_deck;

// The seconds into the show of a tick; infinite if the deck is empty.
double deck_moment_of(const live_deck *deck, int64_t tick);

// Puts a build that is ready in the deck. `now` is the seconds played, or negative before any tick. Returns what was
// kept and what was not; or NULL, with the reason among the build's diagnostics, and the deck as it was. The previous
// take is left to the caller.
json_t *deck_commit(live_deck *deck, live_build *build, double start, double now);

// Memories and states start again, but for those that persist unless `all`. Returns a report like deck_commit's.
json_t *deck_forget(live_deck *deck, bool all);

// Gives the program its inputs for the last tick that was counted.
void deck_move(live_deck *deck, double start);
bool deck_draw(live_deck *deck);

// The last picture, which outlasts an edit; or NULL if there has been none.
const picture *deck_frame(live_deck *deck);

// Gives each control its setting, or else its first value.
void deck_apply_settings(live_deck *deck);
void deck_set_speed(live_deck *deck, double speed);

#endif
