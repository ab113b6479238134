// An engine is the span ops compiled for one instruction set. This lists those of a desktop's build, for a host that
// chooses at run time. All draw the same frames.
#ifndef VOLTA_VM_ENGINES_H
#define VOLTA_VM_ENGINES_H

#include "vvm.h"

// Engine `rank` among those that this processor can run, best first; NULL after the last, which is "off".
const vvm_engine *vvm_engine_available(unsigned rank);
const char *vvm_engine_name(const vvm_engine *engine);

#endif
