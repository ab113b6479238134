// The correctly rounded square root of a double: the processor's instruction if it has one, and integers if not.
#include "real.h"

#define UNIT ((uint64_t)1 << 52) // The place of a double's leading bit.

double vvm_root_by_digits(double x) {
    uint64_t rest = vvm_bits_of(x), root = 0;
    int exponent = (int)(rest >> 52);
    if (exponent == 0x7FF)
        return x;
    if (exponent)
        rest = (rest & (UNIT - 1)) | UNIT;
    else
        for (exponent = 1; rest < UNIT; exponent--)
            rest += rest;
    // With a second bias, half the exponent is the root's. An odd one leaves its extra factor of 2 in `rest`.
    exponent += 1023;
    if (exponent & 1)
        rest += rest;
    // `rest` holds what the root's square still lacks, divided by the digit being tried. One digit more than a double
    // holds is enough to round by, because a root is never exactly half way between two doubles.
    for (uint64_t digit = 2 * UNIT; digit; digit >>= 1) {
        const uint64_t growth = 2 * root + digit;
        rest += rest;
        if (growth <= rest) {
            rest -= growth;
            root += digit;
        }
    }
    return vvm_from_bits((uint64_t)((exponent >> 1) - 1) * UNIT + ((root + 1) >> 1));
}

// In assembly, because a compiler's own square root may call the C library to set errno.
double vvm_root(double x) {
#if defined(__AVX__)
    __asm__("vsqrtsd %0, %0, %0" : "+x"(x));
#elif defined(__SSE2__)
    __asm__("sqrtsd %0, %0" : "+x"(x));
#elif defined(__aarch64__) && defined(__ARM_FP)
    __asm__("fsqrt %d0, %d0" : "+w"(x));
#elif defined(__ARM_FP) && __ARM_FP & 8
    __asm__("vsqrt.f64 %P0, %P0" : "+w"(x));
#elif defined(__riscv_fsqrt) && __riscv_flen >= 64
    __asm__("fsqrt.d %0, %0" : "+f"(x));
#else
    x = vvm_root_by_digits(x);
#endif
    return x;
}
