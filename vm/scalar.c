// The span ops, one pixel at a time.
#define VVM_LANES 1
#include "span/run.h"

const vvm_engine vvm_engine_scalar = {"off", VVM_LANES, run_span, VVM_HAS(SPLAT) ? run_splat : NULL};
