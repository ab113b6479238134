// Compiles on a thread of its own: each program that is ordered, and again whenever one of its files is saved.
#ifndef VOLTA_RUNTIME_LIVE_LOADER_H
#define VOLTA_RUNTIME_LIVE_LOADER_H

#include "runtime/live/build.h"

enum { LOADER_SLOTS = 3 };

typedef struct live_loader live_loader;

// The setup must outlive it. Returns NULL if there is no memory or thread for it.
live_loader *loader_open(const live_setup *setup);
// Cancels whatever the slot had in hand.
void loader_request(live_loader *self, unsigned slot, const build_request *request);
// The slot's newest build, good or not, which is then the caller's; or NULL.
live_build *loader_collect(live_loader *self, unsigned slot);
// Waits until every order has been met.
void loader_settle(live_loader *self);
// All builds must have been closed. Accepts NULL.
void loader_close(live_loader *self);

#endif
