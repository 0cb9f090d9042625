#include "kernels/cpu/number/gemm.h"

pir_status PIR_KERNEL(matmul)(pir_context *ctx, const pir_matmul_args *a, pir_error *err) {
    pir_matmul product;
    PIR_CHECK(pir_matmul_geometry(a->x, a->y, a->transpose_x, a->transpose_y, &product, err));
    PIR_TYPED(gemm_batch)(ctx->threads, product, a->x->data, a->y->data, a->out->data);
    return PIR_OK;
}

pir_status PIR_KERNEL(product)(pir_context *ctx, const pir_tensor *x, const pir_tensor *y, pir_tensor *out,
                               pir_error *err) {
    return PIR_KERNEL(matmul)(ctx, &(pir_matmul_args){.x = x, .y = y, .out = out}, err);
}

pir_status PIR_KERNEL(dot)(pir_context *ctx, const pir_dot_args *a, pir_error *err) {
    const pir_type *batch = &a->out->type;
    pir_matmul product = {
        .m = 1, .n = 1, .k = pir_dim(a->x, -1), .batch = *batch, .x_batch = *batch, .y_batch = *batch};
    PIR_TYPED(gemm_batch)(ctx->threads, product, a->x->data, a->y->data, a->out->data);
    return PIR_OK;
}

#if PIR_ELEMENT_IS_REAL
pir_status PIR_KERNEL(addmm)(pir_context *ctx, const pir_addmm_args *a, pir_error *err) {
    PIR_CHECK(PIR_KERNEL(product)(ctx, a->x, a->y, a->out, err));
    size_t columns = (size_t)pir_dim(a->out, 1), input_columns = (size_t)pir_dim(a->input, -1),
           count = pir_count(a->out);
    size_t row_step = pir_count(a->input) == input_columns ? 0 : input_columns,
           column_step = input_columns > 1;
    const pir_element *input = a->input->data;
    pir_element *out = a->out->data;
    for (size_t i = 0; i < count; i++)
        out[i] = a->alpha * out[i] + a->beta * input[i / columns * row_step + i % columns * column_step];
    return PIR_OK;
}
#endif
