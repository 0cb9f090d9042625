/* Exponentials and what is built on them, good to a few units in the last place. NaN gives NaN. */
#ifndef PIR_KERNELS_CPU_SIMD_FUNCTIONS_H
#define PIR_KERNELS_CPU_SIMD_FUNCTIONS_H

#include "kernels/cpu/simd/vector.h"

/* e^x as power * (1 + rest), where the power is one of two. */
typedef struct {
    vec power, rest;
} vec_exponential;

/* For x <= 0. What would be subnormal is zero. */
PIR_INLINE vec_exponential vec_split_exp(vec x) {
    const float log2_e = 1.44269504F, ln2_high = 0.693359375F, ln2_low = -2.12194440e-4F;
    const float rounder = 0x1.8p23F + 127; /* adding it leaves a biased exponent in the lowest bits */
    typedef uint32_t vec_unsigned __attribute__((vector_size(sizeof(vec))));

    x = vec_max(vec_of(-88), x); /* which rounds to the exponent of zero */
    vec biased = x * log2_e + rounder, n = biased - rounder;
    vec r = x - n * ln2_high - n * ln2_low;
    vec series = 1.F / 2 + r * (1.F / 6 + r * (1.F / 24 + r * (1.F / 120 + r * (1.F / 720))));
    return (vec_exponential){(vec)((vec_unsigned)biased << 23), r + r * r * series};
}

/* For x <= 0. */
PIR_INLINE vec vec_exp(vec x) {
    vec_exponential e = vec_split_exp(x);
    return e.power + e.power * e.rest;
}

PIR_INLINE vec vec_minus_abs(vec x) {
    return (vec)((vec_bits)x | INT32_MIN);
}

PIR_INLINE vec vec_sigmoid(vec x) {
    vec e = vec_exp(vec_minus_abs(x));
    return vec_select(x < 0, e, vec_of(1)) / (1 + e);
}

PIR_INLINE vec vec_tanh(vec x) {
    vec_exponential e = vec_split_exp(2 * vec_minus_abs(x));
    vec less_one = e.power * e.rest + (e.power - 1); /* in this order it stays exact near zero */
    vec_bits magnitude = (vec_bits)(less_one / (less_one + 2)) & INT32_MAX;
    return (vec)(magnitude | ((vec_bits)x & INT32_MIN));
}

PIR_INLINE vec vec_hardswish(vec x) {
    return x * vec_clamp(x * (1.F / 6) + 0.5F, 0, 1);
}

#endif
