#include "ops/quantize.h"

#include "ops/sequence.h"

static pir_status check_bits(int64_t bits, pir_error *err) {
    PIR_REQUIRE(err, bits >= 1 && bits <= PIR_MAX_QUANTIZED_BITS, "%" PRId64 " bits is outside [1, %d]", bits,
                PIR_MAX_QUANTIZED_BITS);
    return PIR_OK;
}

static pir_status check_rounding(int64_t bits, int64_t round_type, pir_error *err) {
    PIR_REQUIRE(err, round_type == 0 || round_type == 1,
                "round_type must be 0 (ties to even) or 1 (away from zero)");
    return check_bits(bits, err);
}

/* One for each index of the axis, or for a negative axis one in all. */
static pir_status count_scales(const pir_tensor *x, int64_t axis, int64_t *count, pir_error *err) {
    PIR_REQUIRE(err, axis < (x->type.rank < 0 ? PIR_MAX_RANK : x->type.rank),
                "x is %s, which has no axis %" PRId64, PIR_DESCRIBE(&x->type), axis);
    *count = axis < 0 ? 1 : pir_dim(x, (int)axis);
    return PIR_OK;
}

static pir_status check_scales(const pir_tensor *x, int64_t axis, const pir_tensor *scale, pir_dtype dtype,
                               pir_error *err) {
    int64_t count;
    PIR_REQUIRE(err, scale, "it has no scale");
    PIR_CHECK(count_scales(x, axis, &count, err));
    return pir_check_elements(scale, "the scale", dtype, count, err);
}

/* The running sum and the running count behind a moving average. */
static pir_status carry_average(pir_dtype dtype, bool needed, const pir_tensor *in_accum,
                                const pir_tensor *in_state, pir_tensor *out_accum, pir_tensor *out_state,
                                pir_error *err) {
    PIR_REQUIRE(err, !needed || (in_accum && in_state),
                "unless is_test is set, it needs in_accum and in_state");
    if (in_accum) out_accum->type = in_accum->type;
    if (in_state) out_state->type = in_state->type;
    if (!needed) return PIR_OK;
    PIR_CHECK(pir_check_elements(in_accum, "in_accum", dtype, 1, err));
    return pir_check_elements(in_state, "in_state", dtype, 1, err);
}

pir_status pir_channel_abs_max_shape(const pir_tensor *x, int64_t bit_length, int64_t round_type,
                                     int64_t quant_axis, pir_tensor *out, pir_tensor *out_scale,
                                     pir_error *err) {
    int64_t count;
    PIR_CHECK(count_scales(x, quant_axis, &count, err));
    out->type = x->type;
    out_scale->type = PIR_TYPE(x->type.dtype, count);
    return check_rounding(bit_length, round_type, err);
}

pir_status pir_abs_max_shape(const pir_tensor *x, int64_t bit_length, int64_t round_type, pir_tensor *out,
                             pir_tensor *out_scale, pir_error *err) {
    return pir_channel_abs_max_shape(x, bit_length, round_type, -1, out, out_scale, err);
}

pir_status pir_moving_abs_max_shape(const pir_tensor *x, const pir_tensor *in_scale,
                                    const pir_tensor *in_accum, const pir_tensor *in_state,
                                    int64_t bit_length, int64_t round_type, bool is_test, pir_tensor *out,
                                    pir_tensor *out_scale, pir_tensor *out_state, pir_tensor *out_accum,
                                    pir_error *err) {
    PIR_CHECK(check_scales(x, -1, in_scale, x->type.dtype, err));
    PIR_CHECK(carry_average(x->type.dtype, !is_test, in_accum, in_state, out_accum, out_state, err));
    return pir_abs_max_shape(x, bit_length, round_type, out, out_scale, err);
}

pir_status pir_fake_quantize_range_abs_max_shape(const pir_fake_quantize_range_abs_max_args *a,
                                                 pir_error *err) {
    PIR_CHECK(check_scales(a->x, -1, a->in_scale, a->x->type.dtype, err));
    return pir_abs_max_shape(a->x, a->bit_length, a->round_type, a->out, a->out_scale, err);
}

pir_status pir_moving_average_abs_max_scale_shape(const pir_moving_average_abs_max_scale_args *a,
                                                  pir_error *err) {
    pir_dtype dtype = a->x->type.dtype;
    a->out->type = a->x->type;
    a->out_scale->type = PIR_TYPE(dtype, 1);
    return carry_average(dtype, !a->is_test, a->in_accum, a->in_state, a->out_accum, a->out_state, err);
}

/* x may hold real integers. The result has the scale's dtype. */
static pir_status dequantized_type(const pir_tensor *x, int64_t axis, const pir_tensor *scale,
                                   pir_tensor *out, pir_error *err) {
    PIR_REQUIRE(err, scale, "it has no scale");
    out->type = x->type;
    out->type.dtype = scale->type.dtype;
    return check_scales(x, axis, scale, scale->type.dtype, err);
}

pir_status pir_dequantize_shape(const pir_tensor *x, const pir_tensor *scale, pir_tensor *out,
                                pir_error *err) {
    return dequantized_type(x, -1, scale, out, err);
}

pir_status
pir_fake_channel_wise_dequantize_max_abs_shape(const pir_fake_channel_wise_dequantize_max_abs_args *a,
                                               pir_error *err) {
    PIR_REQUIRE(err, a->scales.count == 1 || a->scales.count == 2, "there must be one or two scales");
    PIR_REQUIRE(err, a->quant_bits.count >= a->scales.count, "quant_bits needs an item for each scale");
    for (size_t i = 0; i < a->scales.count; i++) {
        PIR_CHECK(check_bits(a->quant_bits.at[i], err));
        PIR_CHECK(
            check_scales(a->x, i ? -1 : pir_dequantized_axis(a), a->scales.at[i], a->x->type.dtype, err));
    }
    a->out->type = a->x->type;
    return PIR_OK;
}

pir_status pir_quantize_linear_shape(const pir_quantize_linear_args *a, pir_error *err) {
    pir_dtype dtype = a->x->type.dtype;
    PIR_CHECK(check_rounding(a->bit_length, a->round_type, err));
    PIR_CHECK(check_scales(a->x, a->quant_axis, a->scale, dtype, err));
    a->y->type = a->x->type;
    a->out_scale->type = a->scale->type;
    return carry_average(dtype, !a->is_test && a->quant_axis < 0, a->in_accum, a->in_state, a->out_accum,
                         a->out_state, err);
}

pir_status pir_dequantize_linear_shape(const pir_dequantize_linear_args *a, pir_error *err) {
    PIR_CHECK(dequantized_type(a->x, a->quant_axis, a->scale, a->y, err));
    a->out_scale->type = a->scale->type;
    return carry_average(a->y->type.dtype, false, a->in_accum, a->in_state, a->out_accum, a->out_state, err);
}
