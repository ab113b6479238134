// What the VM needs of a processor and a C compiler. A build that would draw other frames than the desktop's stops
// here. Each source of the VM includes this before it defines a function.
#pragma once

#include <float.h>
#include <stdint.h>

#if !defined(__GNUC__) && !defined(__clang__)
#error "The Volta VM needs GCC or Clang."
#elif __INT_MAX__ != 0x7FFFFFFF || SIZE_MAX < 0xFFFFFFFF || __CHAR_BIT__ != 8
#error "The Volta VM needs a 32-bit or 64-bit processor. It cannot run on an AVR, such as the Arduino Uno's or Mega's."
#elif FLT_RADIX != 2 || FLT_MANT_DIG != 24 || DBL_MANT_DIG != 53 || DBL_MAX_EXP != 1024
#error "The Volta VM needs float and double to be IEEE 754 numbers of 32 and 64 bits."
#elif __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || \
    (defined(__FLOAT_WORD_ORDER__) && __FLOAT_WORD_ORDER__ != __BYTE_ORDER__)
#error "The Volta VM reads an image in place, so it needs a little-endian processor."
#elif defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "The Volta VM needs exact arithmetic. Build it without -ffast-math, -Ofast and the options that they stand for."
#elif __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16 // 16 only concerns _Float16.
#error "The Volta VM needs each result to be rounded to its type. On 32-bit x86, build it with -msse2 -mfpmath=sse."
#endif

_Static_assert(sizeof 0.1 == sizeof(double),
               "The Volta VM needs constants to be doubles. Build it without -fsingle-precision-constant.");
_Static_assert(-2 >> 1 == -1 && (int32_t)UINT32_MAX == -1,
               "The Volta VM needs two's complement, and shifts that keep the sign.");

// A fused multiply-add rounds once where the VM must round twice. Arduino takes no options from a library, so fusing is
// turned off here, for the rest of the file being compiled. GCC's pragma can disturb other options, so it is used only
// where the processor can fuse.
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#elif defined(__FP_FAST_FMA) || defined(__FP_FAST_FMAF)
#pragma GCC optimize("fp-contract=off")
#endif
