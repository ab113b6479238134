// Supplies a build's planes: the decks' pictures to a mixer, and cameras' frames to any.
#ifndef VOLTA_RUNTIME_LIVE_FEEDS_H
#define VOLTA_RUNTIME_LIVE_FEEDS_H

#include "runtime/live/show.h"

void feeds_attach(live_build *build, live_show *show);

#endif
