/* What the rules and kernels of the quantisation ops share. */
#ifndef PIR_OPS_QUANTIZE_H
#define PIR_OPS_QUANTIZE_H

#include "generated/ops.h"
#include "ops/rules.h"

#define PIR_MAX_QUANTIZED_BITS 31

/* The largest magnitude, for a number of bits in [1, PIR_MAX_QUANTIZED_BITS]. */
static inline int64_t pir_quantized_range(int64_t bits) {
    return (INT64_C(1) << (bits - 1)) - 1;
}

/* With two scales, x is the result of a layer, and the first scale is that of its weight's channels. */
static inline int64_t pir_dequantized_axis(const pir_fake_channel_wise_dequantize_max_abs_args *a) {
    return a->scales.count == 2 ? a->x_num_col_dims : a->quant_axis;
}

#endif
