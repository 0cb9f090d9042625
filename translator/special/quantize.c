/* Special cases of quantisation ops. */
#include "ops/quantize.h"
#include "translator/special/math.h"

/* An exported model still lists its scales as outputs, but does not write them. */
static void drop_state(pir_case *c) {
    static const char *const names[] = {"in_accum",   "in_state",  "out_scale",
                                        "out_scales", "out_state", "out_accum"};
    for (size_t i = 0; i < PIR_COUNT(names); i++) pir_case_rename(c, names[i], NULL);
}

static void fake_quantize(pir_case *c) {
    if (pir_case_bool(c, "is_test", false)) drop_state(c);
    pir_case_apply(c, c->def);
}

static void observer(pir_case *c) {
    if (pir_case_bool(c, "is_test", false))
        pir_case_bind(c, "Out", pir_case_input(c, "X"));
    else
        pir_case_apply(c, c->def);
}

/* Until Paddle 3, the range followed from the number of bits. */
static void apply_linear(pir_case *c, const pir_op_def *def) {
    int64_t bits = pir_case_int(c, "bit_length", 8);
    PIR_CASE_REQUIRE(c, bits >= 1 && bits <= PIR_MAX_QUANTIZED_BITS, "bit_length is outside [1, %d]",
                     PIR_MAX_QUANTIZED_BITS);
    pir_case_set_attr(c, "qmax", PIR_INT_ATTR(pir_case_int(c, "qmax", pir_quantized_range(bits))));
    pir_case_set_attr(c, "qmin", PIR_INT_ATTR(pir_case_int(c, "qmin", -pir_quantized_range(bits) - 1)));
    if (def == &pir_op_dequantize_linear || pir_case_bool(c, "is_test", true)) drop_state(c);
    pir_case_apply(c, def);
}

static void quantize_linear(pir_case *c) {
    apply_linear(c, c->def);
}

/* Paddle 3 runs dequantize_linear with the kernel of its inverse, so an older op of the same formula stands
 * in. */
static void dequantize_linear(pir_case *c) {
    int64_t axis = pir_case_int(c, "quant_axis", 0), bits = pir_case_int(c, "bit_length", 8);
    bool usual_range = bits >= 1 && bits <= PIR_MAX_QUANTIZED_BITS &&
                       pir_case_int(c, "qmax", pir_quantized_range(bits)) == pir_quantized_range(bits);
    if (axis > 1 || !usual_range) {
        apply_linear(c, c->def);
        return;
    }
    pir_value *x = pir_case_input(c, "X"), *scale = pir_case_input(c, "Scale");
    x = pir_emit_cast(c->b, x, pir_dtype_of(scale));
    pir_fake_dequantize_max_abs_args whole = {.max_range = (float)pir_quantized_range(bits)};
    pir_fake_channel_wise_dequantize_max_abs_args channels = {
        .quant_bits = PIR_INTS(bits), .quant_axis = axis, .x_num_col_dims = 1};
    if (!pir_case_bool(c, "only_observer", false))
        x = axis < 0 ? PIR_EMIT(c->b, fake_dequantize_max_abs, &whole, x, scale)
                     : PIR_EMIT(c->b, fake_channel_wise_dequantize_max_abs, &channels, x, scale);
    pir_case_bind(c, "Y", x);
}

/* In a test, it reads its scales from what it calls its output. */
static void channel_wise_quantize(pir_case *c) {
    if (!pir_case_bool(c, "is_test", false)) {
        pir_case_apply(c, c->def);
        return;
    }
    pir_case_set_operand(c, "scale", pir_case_old_output(c, "OutScale"));
    pir_case_set_operand(c, "zero_point", pir_emit_scalar(c->b, PIR_F32, 0));
    pir_case_set_attr(c, "round_type", PIR_INT_ATTR(pir_case_int(c, "round_type", 1)));
    pir_case_rename(c, "y", "Out");
    apply_linear(c, &pir_op_quantize_linear);
}

const pir_special_case pir_quantize_special_cases[] = {
    {"fake_quantize_moving_average_abs_max", fake_quantize},
    {"fake_quantize_dequantize_moving_average_abs_max", fake_quantize},
    {"fake_quantize_range_abs_max", fake_quantize},
    {"fake_channel_wise_quantize_abs_max", channel_wise_quantize},
    {"moving_average_abs_max_scale", observer},
    {"quantize_linear", quantize_linear},
    {"dequantize_linear", dequantize_linear},
    {0},
};
