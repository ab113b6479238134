// The span ops, 16 pixels at a time.
#define VVM_LANES 16
#include "run.h"

const vvm_engine vvm_engine_avx512 = {"avx512", VVM_LANES, run_span, VVM_HAS(SPLAT) ? run_splat : NULL};
