// The span ops, 8 pixels at a time.
#define VVM_LANES 8
#include "run.h"

const vvm_engine vvm_engine_avx2 = {"avx2", VVM_LANES, run_span, VVM_HAS(SPLAT) ? run_splat : NULL};
