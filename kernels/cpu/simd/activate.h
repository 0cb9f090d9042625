/* The activations that kernels fuse. The cheap ones are applied to sums that are still in registers. The
 * others would swell every tile's code, so they follow in a pass over what was just written. */
#ifndef PIR_KERNELS_CPU_SIMD_ACTIVATE_H
#define PIR_KERNELS_CPU_SIMD_ACTIVATE_H

#include "kernels/cpu/simd/functions.h"
#include "ops/fused_activation.h"

/* Any activation. `out` may be `x`. */
void PIR_SIMD(activate)(pir_fused_activation activation, const float *x, float *out, size_t count);

static inline bool pir_activates_late(pir_fused_activation activation) {
    return activation.kind > PIR_FUSED_SCALED_HARDSWISH;
}

PIR_INLINE void pir_activate_early(const pir_fused_activation *f, vec *sums, size_t count) {
    pir_fused_kind kind = f->kind;
    if (kind == PIR_FUSED_NONE) return;
    if (kind == PIR_FUSED_RELU || kind == PIR_FUSED_SCALED_RELU) {
        PIR_UNROLLED
        for (size_t i = 0; i < count; i++) sums[i] = vec_max(vec_of(0), sums[i]);
    } else if (kind == PIR_FUSED_HARDSWISH || kind == PIR_FUSED_SCALED_HARDSWISH) {
        PIR_UNROLLED
        for (size_t i = 0; i < count; i++) sums[i] = vec_hardswish(sums[i]);
    } else if (kind == PIR_FUSED_RELU6) {
        PIR_UNROLLED
        for (size_t i = 0; i < count; i++) sums[i] = vec_clamp(sums[i], 0, 6);
    }
    if (kind == PIR_FUSED_SCALED_RELU || kind == PIR_FUSED_SCALED_HARDSWISH) {
        PIR_UNROLLED
        for (size_t i = 0; i < count; i++) sums[i] = sums[i] * f->alpha + f->beta;
    }
}

static inline void pir_activate_late(pir_fused_activation activation, float *sums, size_t count) {
    if (pir_activates_late(activation)) PIR_SIMD(activate)(activation, sums, sums, count);
}

#endif
