// Functions of doubles for tick code, made from IEEE arithmetic alone so that no C library affects their bits.
#ifndef VOLTA_VM_REAL_H
#define VOLTA_VM_REAL_H

#include <stdint.h>

double vvm_floor(double x);
double vvm_sqrt(double x); // 0 unless x is positive.
double vvm_cbrt(double x);
double vvm_exp(double x);
double vvm_log(double x);               // x must be positive.
double vvm_pow(double x, double power); // Likewise.
double vvm_sin(double x, unsigned quarter_turns_on);
double vvm_atan2(double y, double x);
// The e for which the size of x / 2^e lies from 1 up to 2.
int vvm_exponent_of(double x);
double vvm_power_of_two(int exponent); // From -1022 to 1023.

// Part 0 is the noise, and 1 to 3 are its slopes.
double vvm_noise(uint32_t salt, unsigned part, const double at[3]);
double vvm_random(uint32_t salt, const double at[3]);
static inline int vvm_is_finite(double x) { return vvm_exponent_of(x) < 1024; }

#endif
