/* A channels-last convolution, and the methods that can compute one. */
#ifndef PIR_KERNELS_CPU_SIMD_CONVOLUTION_H
#define PIR_KERNELS_CPU_SIMD_CONVOLUTION_H

#include "kernels/cpu/simd/vector.h"
#include "kernels/kernel.h"
#include "ops/fused_activation.h"

/* One axis of a pir_window. While weights are packed, only `size`, `stride` and `dilation` are known. */
typedef struct {
    size_t in, out, size, stride, dilation, before;
} pir_conv_axis;

typedef struct {
    size_t batch, in_channels, out_channels, groups;
    pir_conv_axis rows, columns;
    bool padded; /* some window may reach outside the image */

    float *weights; /* as the method packed them */
    const float *x, *residual;
    pir_fused_activation activation;
    float *out;
} pir_convolution;

/* The input positions that `outputs` windows in a row cover. */
static inline size_t pir_conv_reach(const pir_conv_axis *axis, size_t outputs) {
    return (outputs - 1) * axis->stride + (axis->size - 1) * axis->dilation + 1;
}

/* The input position of one tap of one output. Positions before the image wrap round to beyond it. */
static inline size_t pir_conv_input(const pir_conv_axis *axis, size_t output, size_t tap) {
    return output * axis->stride + tap * axis->dilation - axis->before;
}

typedef struct {
    bool (*fits)(const pir_convolution *conv);          /* NULL for a method that takes every convolution */
    size_t (*packed_size)(const pir_convolution *conv); /* in floats */
    void (*pack)(const pir_convolution *conv, const float *filter, const float *bias);
    pir_status (*run)(pir_context *ctx, const pir_convolution *conv, pir_error *err);
} pir_conv_method;

extern const pir_conv_method PIR_SIMD(depthwise), PIR_SIMD(winograd), PIR_SIMD(direct), PIR_SIMD(transposed);

#endif
