// Runs the builds that work out fixtures' channels, such as pan and tilt, in step with their picture's build.
#pragma once

#include "runtime/live/show.h"

// As instance_inherit, for each channel of `build`. `previous` may be NULL.
void fixture_channels_inherit(live_build *build, live_build *previous, double start, double elapsed);
// Gives each channel the picture's controls and clock, and with `draws` draws it. Returns false if one fails, after
// adding an error to the picture's build, on whose workspace there must be a guard. `moment` is the tick's time in the
// show, and `origin` is the deck's.
bool fixture_channels_tick(live_build *build, double moment, double origin, bool draws);

// Writes one channel's 16-bit value for each light, in wiring order. Between two decks the fader blends the values.
// Just after an edit, when a deck has not drawn yet, it leaves `values` as they are.
void fixture_channels_read(const live_show *show, const char *name, uint16_t *values, size_t lights);
