#include "engines.h"

#include "machine.h"

const vvm_engine *vvm_engine_available(unsigned rank) {
#ifdef VVM_X86_ENGINES
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") && !rank--)
        return &vvm_engine_avx512;
    if (__builtin_cpu_supports("avx2") && !rank--)
        return &vvm_engine_avx2;
#elif defined(VVM_NEON_ENGINE)
    if (!rank--)
        return &vvm_engine_neon;
#endif
    return rank ? NULL : &vvm_engine_scalar;
}

const char *vvm_engine_name(const vvm_engine *engine) { return engine->name; }
