// Compiles on a thread of its own: each program when it is requested, and again whenever one of its files is saved.
#pragma once

#include "runtime/live/build.h"

enum { LOADER_SLOTS = 4 }; // One for each deck and the mixer, and one for a program that is compiled ahead of its turn.

typedef struct live_loader live_loader;

// The setup must outlive it. Returns NULL if there is no memory or thread for it.
live_loader *loader_open(const live_setup *setup);
// A request cancels whatever the slot was working on.
void loader_request(live_loader *self, unsigned slot, const build_request *request);
// Hands the caller the slot's newest build, even one that failed. Returns NULL if there is none.
live_build *loader_collect(live_loader *self, unsigned slot);
// Waits until every request has been served.
void loader_settle(live_loader *self);
// All builds must have been closed. Accepts NULL.
void loader_close(live_loader *self);
