// The span ops, four pixels at a time.
#define VVM_LANES 4
#include "run.h"

const vvm_engine vvm_engine_neon = {"neon", VVM_LANES, run_span, VVM_HAS(SPLAT) ? run_splat : NULL};
