// Stores and recalls the state of a show's decks and knobs, in a JSON file. docs/live.md has its form.
#ifndef VOLTA_RUNTIME_LIVE_PRESETS_H
#define VOLTA_RUNTIME_LIVE_PRESETS_H

#include "runtime/live/show.h"

// Each returns false, with the reason in `why`. A file that cannot be understood is never written over.
bool presets_store(live_show *show, const char *file, const char *name, failure *why);
bool presets_recall(live_show *show, const char *file, const char *name, failure *why);

#endif
