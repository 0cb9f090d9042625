#include "ops/fused.h"

#include "ops/matmul.h"

#define CHANNELS_LAST_ATTRS(a)                                                                         \
    (&(pir_conv_attrs){2, (a)->strides, (a)->dilations, (a)->paddings, (a)->padding_algorithm, "NHWC", \
                       (a)->groups})

pir_fused_kind pir_fused_kind_named(const char *name) {
    static const char *const names[PIR_FUSED_KINDS] = {
        "none", "relu", "relu6", "hardswish", "leaky_relu", "hardsigmoid", "sigmoid", "swish", "tanh",
    };
    int kind = 0;
    while (kind < PIR_FUSED_KINDS && !pir_is(name, names[kind])) kind++;
    return (pir_fused_kind)kind;
}

pir_status pir_fused_conv_window(const pir_fused_conv2d_args *a, pir_window *window, pir_error *err) {
    return pir_conv_window(a->x, a->filter, CHANNELS_LAST_ATTRS(a), window, err);
}

pir_status pir_fused_conv_transpose_window(const pir_fused_conv2d_transpose_args *a, pir_window *window,
                                           pir_error *err) {
    pir_axis_ints output_size = pir_window_ints(a->output_size);
    return pir_conv_transpose_window(a->x, a->filter, CHANNELS_LAST_ATTRS(a), a->output_padding, &output_size,
                                     window, err);
}

/* What follows the product, whose type is `sums`. */
static pir_status check_ending(const pir_type *sums, int64_t channels, const pir_tensor *bias,
                               const char *activation, pir_error *err) {
    PIR_REQUIRE(err, pir_fused_kind_named(activation) != PIR_FUSED_KINDS, "activation \"%s\" cannot be fused",
                activation);
    return pir_check_type(bias, "bias", &PIR_TYPE(sums->dtype, channels), err);
}

pir_status pir_fused_conv2d_shape(const pir_fused_conv2d_args *a, pir_error *err) {
    pir_window window;
    PIR_CHECK(pir_fused_conv_window(a, &window, err));
    pir_type sums = a->out->type = pir_image_type(&window.out, a->x->type.dtype);
    PIR_CHECK(check_ending(&sums, window.out.channels, a->bias, a->activation, err));
    if (!a->residual) return PIR_OK;

    pir_type any_size = PIR_TYPE(sums.dtype, PIR_UNKNOWN, PIR_UNKNOWN, PIR_UNKNOWN, window.out.channels);
    PIR_CHECK(pir_check_type(a->residual, "residual", &any_size, err));
    const pir_type *residual = a->residual->type.rank < 0 ? &any_size : &a->residual->type;
    PIR_TRY(err, pir_broadcast_types(&sums, residual, &a->out->type, err), "residual");
    a->out->type.dims[3] = pir_dim_known(window.out.channels, residual->dims[3]);
    return PIR_OK;
}

pir_status pir_fused_conv2d_transpose_shape(const pir_fused_conv2d_transpose_args *a, pir_error *err) {
    pir_window window;
    PIR_CHECK(pir_fused_conv_transpose_window(a, &window, err));
    a->out->type = pir_image_type(&window.out, a->x->type.dtype);
    return check_ending(&a->out->type, window.out.channels, a->bias, a->activation, err);
}

pir_status pir_fused_linear_shape(const pir_fused_linear_args *a, pir_error *err) {
    pir_matmul product;
    PIR_CHECK(pir_check_rank(a->weight, "weight", 2, 2, err));
    PIR_CHECK(pir_matmul_geometry(a->x, a->weight, false, false, &product, err));
    a->out->type = product.out;
    return check_ending(&product.out, product.n, a->bias, a->activation, err);
}
