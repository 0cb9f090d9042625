/* Special cases of convolution, pooling, norms, interpolation and matmul. */
#include <math.h>

#include "ops/einsum.h"
#include "ops/normalization.h"
#include "translator/special/math.h"
#include "translator/special/shaping.h"

/* For the retired ops that have an activation built in. */
static pir_value *activated(pir_case *c, pir_value *x, const char *name, double alpha) {
    if (pir_is(name, "") || pir_is(name, "identity")) return x;
    if (pir_is(name, "relu")) return PIR_EMIT(c->b, relu, NULL, x);
    if (pir_is(name, "relu6")) return PIR_EMIT(c->b, relu6, NULL, x);
    if (pir_is(name, "sigmoid")) return PIR_EMIT(c->b, sigmoid, NULL, x);
    if (pir_is(name, "tanh")) return PIR_EMIT(c->b, tanh, NULL, x);
    if (pir_is(name, "elu")) return PIR_EMIT(c->b, elu, &(pir_elu_args){.alpha = (float)alpha}, x);
    if (pir_is(name, "leaky_relu"))
        return PIR_EMIT(c->b, leaky_relu, &(pir_leaky_relu_args){.negative_slope = (float)alpha}, x);
    pir_builder_fail(c->b, PIR_UNSUPPORTED, "activation \"%s\" is not supported", name);
    return NULL;
}

/* ---- Convolution and pooling. ---- */

/* Paddle 1.x wrote "AnyLayout" where it meant channels first. */
static void settle_data_format(pir_case *c) {
    if (pir_is(pir_case_string(c, "data_format", ""), "AnyLayout")) pir_case_rename(c, "data_format", NULL);
}

static void with_settled_format(pir_case *c) {
    settle_data_format(c);
    pir_case_apply(c, c->def);
}

static pir_value *convolve_with_bias(pir_case *c) {
    pir_value *bias = pir_case_optional_input(c, "Bias");
    settle_data_format(c);
    pir_value *out = pir_case_apply(c, c->def);
    if (!out || !bias) return out;
    pir_ints along_channels = PIR_INTS(1, -1, 1, 1, 1);
    along_channels.count = (size_t)out->tensor.type.rank;
    bool channels_last = pir_channel_axis(pir_case_string(c, "data_format", "NCHW")) < 0;
    return PIR_EMIT(c->b, add, NULL, out,
                    pir_emit_reshape(c->b, bias, channels_last ? PIR_INTS(-1) : along_channels));
}

static void convolution(pir_case *c) {
    pir_case_bind(c, "Output", convolve_with_bias(c));
}

static void conv2d_fusion(pir_case *c) {
    PIR_CASE_REQUIRE(c, pir_case_ints(c, "split_channels").count == 0, "split_channels is not supported");
    pir_value *out = convolve_with_bias(c), *residual = pir_case_optional_input(c, "ResidualData");
    if (residual) out = PIR_EMIT(c->b, add, NULL, out, residual);
    pir_case_bind(c, "Output", activated(c, out, pir_case_string(c, "activation", "relu"), 0));
}

/* ---- Normalisation. ---- */

static bool is_frozen(pir_case *c) {
    return pir_batch_norm_is_frozen(&(pir_batch_norm_args){
        .is_test = pir_case_bool(c, "is_test", false),
        .use_global_stats = pir_case_bool(c, "use_global_stats", false),
        .trainable_statistics = pir_case_bool(c, "trainable_statistics", false),
    });
}

/* MeanOut and VarianceOut name the weights even in inference, where they do not change. Frozen statistics
 * need no synchronising either, so every kind of batch norm is then the plain one. */
static pir_value *normalize_batch(pir_case *c) {
    if (!is_frozen(c))
        return pir_case_apply(c, pir_case_bool(c, "use_sync_bn", false) ? &pir_op_sync_batch_norm_ : c->def);
    pir_value *out = pir_case_apply(c, &pir_op_batch_norm);
    pir_case_bind(c, "MeanOut", NULL);
    pir_case_bind(c, "VarianceOut", NULL);
    return out;
}

static void batch_norm(pir_case *c) {
    normalize_batch(c);
}

static void inplace_abn(pir_case *c) {
    pir_value *out = normalize_batch(c);
    pir_case_bind(c, "Y",
                  activated(c, out, pir_case_string(c, "activation", ""), pir_case_real(c, "alpha", 0.1)));
}

/* A row is a series of slots, each starting with how often it was shown. One that never was gives zeros. */
static pir_value *clear_unshown_slots(pir_builder *b, pir_value *x, pir_value *y, int64_t slot_size) {
    pir_value *shows = PIR_EMIT(
        b, abs, NULL, pir_emit_slice(b, pir_emit_reshape(b, x, PIR_INTS(0, -1, slot_size)), 2, 0, 1));
    pir_dtype dtype = pir_dtype_of(x);
    pir_value *shown = PIR_EMIT(b, greater_equal, NULL, shows, pir_emit_scalar(b, dtype, 1e-7F));
    pir_value *slots = pir_emit_reshape(b, y, PIR_INTS(0, -1, slot_size));
    return pir_emit_reshape(b, PIR_EMIT(b, multiply, NULL, slots, pir_emit_cast(b, shown, dtype)),
                            PIR_INTS(0, -1));
}

static void data_norm(pir_case *c) {
    pir_builder *b = c->b;
    pir_value *x = pir_case_input(c, "X"), *size = pir_case_input(c, "BatchSize");
    pir_value *means = PIR_EMIT(b, divide, NULL, pir_case_input(c, "BatchSum"), size);
    pir_value *scales =
        PIR_EMIT(b, sqrt, NULL, PIR_EMIT(b, divide, NULL, size, pir_case_input(c, "BatchSquareSum")));
    pir_value *y = PIR_EMIT(b, multiply, NULL, PIR_EMIT(b, subtract, NULL, x, means), scales);
    if (pir_case_bool(c, "enable_scale_and_shift", false))
        y = PIR_EMIT(b, add, NULL, PIR_EMIT(b, multiply, NULL, y, pir_case_input(c, "scale_w")),
                     pir_case_input(c, "bias"));
    int64_t slot_size = pir_case_int(c, "slot_dim", -1);
    pir_case_bind(c, "Y", slot_size > 0 ? clear_unshown_slots(b, x, y, slot_size) : y);
    pir_case_bind(c, "Means", means);
    pir_case_bind(c, "Scales", scales);
}

/* ---- Resizing. ---- */

/* The spatial dimensions of X times `factor`, computed as Paddle does: in float32, then truncated. */
static pir_value *scaled_size(pir_case *c, int spatial, pir_value *factor) {
    pir_builder *b = c->b;
    int first = pir_channel_axis(pir_case_string(c, "data_layout", "NCHW")) < 0 ? 1 : 2;
    pir_value *size =
        pir_emit_slice(b, PIR_EMIT(b, shape, NULL, pir_case_input(c, "X")), 0, first, first + spatial);
    return pir_emit_cast(b, PIR_EMIT(b, multiply, NULL, pir_emit_cast(b, size, PIR_F32), factor), PIR_I32);
}

/* The first version's scale only sets the size. The second also samples at steps of 1 / scale, which is the
 * same only if no size is rounded, or if the corners are aligned. */
static void interp_v1(pir_case *c) {
    int spatial = pir_case_rank(c, "X") - 2;
    PIR_CASE_REQUIRE(c, spatial >= 1 && spatial <= PIR_SPATIAL_AXES, "X must have a known rank from 3 to 5");
    double scale = pir_case_real(c, "scale", 0), scales[PIR_SPATIAL_AXES] = {scale, scale, scale};
    pir_value *factor = pir_case_optional_input(c, "Scale");
    bool by_scale =
        (factor || scale > 0) && !pir_case_has_input(c, "SizeTensor") && !pir_case_has_input(c, "OutSize");
    bool same = !factor && (scale == floor(scale) || pir_case_bool(c, "align_corners", true));
    if (by_scale && !same)
        pir_case_set_operand(
            c, "out_size", scaled_size(c, spatial, factor ? factor : pir_emit_scalar(c->b, PIR_F32, scale)));
    pir_case_set_operand(c, "scale_tensor", NULL);
    pir_case_set_attr(c, "scale",
                      PIR_REALS_ATTR(((pir_reals){scales, by_scale && same ? (size_t)spatial : 0})));
    pir_case_apply(c, c->def);
}

/* ---- Matrix products. ---- */

/* Unlike the second version, the first transposes a vector: X is a row and Y a column until then. */
static void matmul_v1(pir_case *c) {
    bool quantised = pir_case_real(c, "Scale_x", 1) != 1 || pir_case_real(c, "Scale_y", 1) != 1 ||
                     pir_case_real(c, "Scale_out", 1) != 1;
    PIR_CASE_REQUIRE(c, !quantised,
                     "oneDNN's int8 form, with Scale_x, Scale_y or Scale_out, is not supported");
    pir_matmul_args attrs = {.transpose_x = pir_case_bool(c, "transpose_X", false),
                             .transpose_y = pir_case_bool(c, "transpose_Y", false)};
    pir_value *x = pir_case_input(c, "X"), *y = pir_case_input(c, "Y");
    if (attrs.transpose_x && pir_case_rank(c, "X") == 1) x = pir_emit_unsqueeze(c->b, x, 0);
    if (attrs.transpose_y && pir_case_rank(c, "Y") == 1) y = pir_emit_unsqueeze(c->b, y, 1);
    pir_value *out = PIR_EMIT(c->b, matmul, &attrs, x, y);
    double alpha = pir_case_real(c, "alpha", 1);
    pir_case_bind(c, "Out", alpha == 1 ? out : pir_emit_line(c->b, out, (float)alpha, 0));
}

/* Splits the last axis of `product` as y's are from `first` on. In a shape, 0 keeps the dimension there is.
 */
static pir_value *with_columns_of(pir_builder *b, pir_value *product, size_t row_axes, pir_value *y,
                                  int64_t first) {
    static const int64_t zeros[PIR_MAX_RANK] = {0};
    pir_value *columns = pir_emit_slice(b, PIR_EMIT(b, shape, NULL, y), 0, first, PIR_MAX_RANK);
    pir_value *rows = pir_emit_cast(b, pir_emit_ints(b, (pir_ints){zeros, row_axes}), PIR_I32);
    return PIR_EMIT(b, reshape, NULL, product, pir_emit_concat(b, rows, columns));
}

/* matmul takes X's leading axes as they are, so only the axes that are summed over need joining. */
static void mul(pir_case *c) {
    int x_rank = pir_case_rank(c, "X"), y_rank = pir_case_rank(c, "Y");
    int64_t x_split = pir_case_int(c, "x_num_col_dims", 1), y_split = pir_case_int(c, "y_num_col_dims", 1);
    PIR_CASE_REQUIRE(c, x_split > 0 && x_split < (x_rank < 0 ? PIR_MAX_RANK : x_rank),
                     "x_num_col_dims is %" PRId64 ", but X has rank %d", x_split, x_rank);
    PIR_CASE_REQUIRE(c, y_split > 0 && y_split < y_rank, "y_num_col_dims is %" PRId64 ", but Y has rank %d",
                     y_split, y_rank);
    pir_value *x = pir_emit_flatten(c->b, pir_case_input(c, "X"), x_split, x_rank < 0 ? -1 : x_rank - 1);
    pir_value *y = pir_case_input(c, "Y"), *rows_joined = pir_emit_flatten(c->b, y, 0, y_split - 1);
    pir_value *out =
        PIR_EMIT(c->b, matmul, NULL, x, pir_emit_flatten(c->b, rows_joined, 1, y_rank - y_split));
    pir_case_bind(c, "Out",
                  y_split + 1 == y_rank ? out : with_columns_of(c->b, out, (size_t)x_split, y, y_split));
}

/* Paddle 3's op no longer reads "...", so the equation is spelt out. It also needs the two lists of spare
 * results, which saved models may have dropped. */
static void einsum(pir_case *c) {
    pir_port operands = pir_case_inputs(c, "Operands");
    PIR_CASE_REQUIRE(c, operands.count == 1 || operands.count == 2, "it takes 1 or 2 Operands, not %zu",
                     operands.count);
    pir_tensor *x[] = {&operands.at[0]->tensor, &operands.at[operands.count - 1]->tensor};
    pir_einsum_args args = {.x = {x, operands.count}, .equation = pir_case_string(c, "equation", "")};
    pir_einsum sum;
    if (pir_einsum_geometry(&args, &sum, NULL) == PIR_OK && sum.equation[0]) args.equation = sum.equation;
    pir_op *op = pir_op_create(c->b, &pir_op_einsum, &args);
    pir_op_set_operand_list(c->b, op, 0, operands.at, operands.count);
    pir_op_set_result_count(c->b, op, 1, operands.count);
    pir_op_set_result_count(c->b, op, 2, operands.count);
    if (pir_op_insert(c->b, op)) pir_case_bind(c, "Out", pir_result(op, 0));
}

/* Its ids end in a dimension of 1, which the result does not have. */
static void lookup_table(pir_case *c) {
    pir_case_bind(c, "Out", pir_emit_squeeze(c->b, pir_case_apply(c, &pir_op_embedding), -2));
}

/* ---- Losses. ---- */

/* X holds probabilities. Hard labels may lack their last dimension of 1, and then the loss does too. */
static pir_value *cross_entropy_of_probabilities(pir_case *c) {
    pir_cross_entropy_with_softmax_args attrs = pir_cross_entropy_with_softmax_defaults;
    attrs.use_softmax = false;
    attrs.soft_label = pir_case_bool(c, "soft_label", false);
    attrs.ignore_index = pir_case_int(c, "ignore_index", attrs.ignore_index);
    bool bare = pir_case_rank(c, "Label") >= 0 && pir_case_rank(c, "Label") == pir_case_rank(c, "X") - 1;
    pir_value *label = pir_case_input(c, "Label");
    pir_value *copy = PIR_EMIT(c->b, cross_entropy_with_softmax, &attrs, pir_case_input(c, "X"),
                               bare ? pir_emit_unsqueeze(c->b, label, -1) : label);
    pir_value *loss = copy ? pir_result(copy->producer, 1) : NULL;
    return bare ? pir_emit_squeeze(c->b, loss, -1) : loss;
}

static void cross_entropy(pir_case *c) {
    pir_case_bind(c, "Y", cross_entropy_of_probabilities(c));
}

/* The extra outputs are for the gradient op, which reads no MatchX of an ignored label. */
static void cross_entropy2(pir_case *c) {
    pir_value *loss = cross_entropy_of_probabilities(c);
    pir_case_bind(c, "Y", loss);
    pir_case_bind(c, "MatchX", PIR_EMIT(c->b, exp, NULL, pir_emit_line(c->b, loss, -1, 0)));
    pir_case_bind(c, "XShape", pir_case_input(c, "X"));
}

const pir_special_case pir_nn_special_cases[] = {
    {"conv2d", convolution},
    {"depthwise_conv2d", convolution},
    {"conv3d", convolution},
    {"conv2d_transpose", convolution},
    {"depthwise_conv2d_transpose", convolution},
    {"conv3d_transpose", convolution},
    {"conv2d_fusion", conv2d_fusion, &pir_op_conv2d},
    {"pool2d", with_settled_format},
    {"pool3d", with_settled_format},
    {"conv2d_grad", with_settled_format},
    {"depthwise_conv2d_grad", with_settled_format},
    {"conv3d_grad", with_settled_format},
    {"conv2d_transpose_grad", with_settled_format},
    {"depthwise_conv2d_transpose_grad", with_settled_format},
    {"conv3d_transpose_grad", with_settled_format},
    {"pool2d_grad", with_settled_format},
    {"pool3d_grad", with_settled_format},
    {"batch_norm", batch_norm},
    {"sync_batch_norm", batch_norm},
    {"inplace_abn", inplace_abn, &pir_op_batch_norm},
    {"data_norm", data_norm},
    {"nearest_interp", interp_v1, &pir_op_nearest_interp},
    {"linear_interp", interp_v1, &pir_op_linear_interp},
    {"bilinear_interp", interp_v1, &pir_op_bilinear_interp},
    {"bicubic_interp", interp_v1, &pir_op_bicubic_interp},
    {"trilinear_interp", interp_v1, &pir_op_trilinear_interp},
    {"nearest_interp_grad", interp_v1, &pir_op_nearest_interp_grad},
    {"linear_interp_grad", interp_v1, &pir_op_linear_interp_grad},
    {"bilinear_interp_grad", interp_v1, &pir_op_bilinear_interp_grad},
    {"bicubic_interp_grad", interp_v1, &pir_op_bicubic_interp_grad},
    {"trilinear_interp_grad", interp_v1, &pir_op_trilinear_interp_grad},
    {"matmul", matmul_v1},
    {"mul", mul},
    {"einsum", einsum},
    {"lookup_table", lookup_table},
    {"cross_entropy", cross_entropy},
    {"cross_entropy2", cross_entropy2},
    {0},
};
