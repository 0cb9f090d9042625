#include "ops/matmul.h"

#include "generated/ops.h"

static pir_type batch_of(const pir_tensor *operand) {
    pir_type batch = operand->type;
    if (batch.rank >= 0) batch.rank = batch.rank > 2 ? batch.rank - 2 : 0;
    return batch;
}

pir_status pir_matmul_geometry(const pir_tensor *x, const pir_tensor *y, bool transpose_x, bool transpose_y,
                               pir_matmul *product, pir_error *err) {
    PIR_CHECK(pir_check_rank(x, "x", 1, PIR_MAX_RANK, err));
    PIR_CHECK(pir_check_rank(y, "y", 1, PIR_MAX_RANK, err));
    PIR_CHECK(pir_check_dtype(y, "y", x->type.dtype, err));
    bool x_is_vector = x->type.rank == 1, y_is_vector = y->type.rank == 1;
    transpose_x &= !x_is_vector;
    transpose_y &= !y_is_vector;
    int64_t x_k = pir_dim(x, transpose_x ? -2 : -1), y_k = pir_dim(y, transpose_y || y_is_vector ? -1 : -2);
    PIR_REQUIRE(err, pir_dims_agree(x_k, y_k),
                "cannot multiply %s%s by %s%s: %" PRId64 " columns meet %" PRId64 " rows",
                PIR_DESCRIBE(&x->type), transpose_x ? " transposed" : "", PIR_DESCRIBE(&y->type),
                transpose_y ? " transposed" : "", x_k, y_k);
    *product = (pir_matmul){
        .m = x_is_vector ? 1 : pir_dim(x, transpose_x ? -1 : -2),
        .n = y_is_vector ? 1 : pir_dim(y, transpose_y ? -2 : -1),
        .k = pir_dim_known(x_k, y_k),
        .transpose_x = transpose_x,
        .transpose_y = transpose_y,
        .x_batch = batch_of(x),
        .y_batch = batch_of(y),
    };
    PIR_TRY(err, pir_broadcast_types(&product->x_batch, &product->y_batch, &product->batch, err),
            "batch dimensions");
    pir_type *out = &product->out;
    *out = product->batch;
    if (out->rank >= 0 && !x_is_vector) out->dims[out->rank++] = product->m;
    if (out->rank >= 0 && !y_is_vector) out->dims[out->rank++] = product->n;
    return PIR_OK;
}

/* Which of an operand's matrices is broadcast to place `index` of the batch. */
static size_t matrix_at(const pir_type *own, const pir_type *batch, size_t index) {
    size_t matrix = 0, step = 1;
    for (int back = 1; back <= own->rank; back++) {
        size_t length = (size_t)batch->dims[batch->rank - back],
               own_length = (size_t)own->dims[own->rank - back];
        if (own_length > 1) matrix += index % length * step;
        index /= length;
        step *= own_length;
    }
    return matrix;
}

size_t pir_matmul_x_offset(const pir_matmul *product, size_t index) {
    return matrix_at(&product->x_batch, &product->batch, index) * (size_t)(product->m * product->k);
}

size_t pir_matmul_y_offset(const pir_matmul *product, size_t index) {
    return matrix_at(&product->y_batch, &product->batch, index) * (size_t)(product->k * product->n);
}

void pir_matmul_merge_rows(pir_matmul *product) {
    if (product->transpose_x || pir_type_count(&product->y_batch) != 1) return;
    product->m *= pir_type_count(&product->batch);
    product->batch.rank = product->x_batch.rank = product->y_batch.rank = 0;
}

static pir_status product_shape(const pir_tensor *x, const pir_tensor *y, bool transpose_x, bool transpose_y,
                                pir_tensor *out, pir_error *err) {
    pir_matmul product;
    PIR_CHECK(pir_matmul_geometry(x, y, transpose_x, transpose_y, &product, err));
    out->type = product.out;
    return PIR_OK;
}

pir_status pir_matmul_shape(const pir_matmul_args *a, pir_error *err) {
    return product_shape(a->x, a->y, a->transpose_x, a->transpose_y, a->out, err);
}

pir_status pir_matmul_grad_shape(const pir_matmul_grad_args *a, pir_error *err) {
    pir_tensor out;
    PIR_CHECK(product_shape(a->x, a->y, a->transpose_x, a->transpose_y, &out, err));
    PIR_CHECK(pir_check_type(a->out_grad, "out_grad", &out.type, err));
    a->x_grad->type = a->x->type;
    a->y_grad->type = a->y->type;
    return PIR_OK;
}

pir_status pir_bmm_shape(const pir_bmm_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->x, "x", 3, 3, err));
    pir_type y = PIR_TYPE(a->x->type.dtype, pir_dim(a->x, 0), pir_dim(a->x, 2), PIR_UNKNOWN);
    PIR_CHECK(pir_check_type(a->y, "y", &y, err));
    return product_shape(a->x, a->y, false, false, a->out, err);
}

pir_status pir_mv_shape(const pir_mv_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->x, "x", 2, 2, err));
    PIR_CHECK(pir_check_rank(a->vec, "vec", 1, 1, err));
    return product_shape(a->x, a->vec, false, false, a->out, err);
}

pir_status pir_dot_shape(const pir_dot_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->x, "x", 1, 2, err));
    PIR_CHECK(pir_check_type(a->y, "y", &a->x->type, err));
    a->out->type = a->x->type;
    if (a->out->type.rank > 0) a->out->type.rank--;
    return PIR_OK;
}

pir_status pir_addmm_shape(const pir_addmm_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->input, "input", 1, 2, err));
    PIR_CHECK(pir_check_rank(a->x, "x", 2, 2, err));
    PIR_CHECK(pir_check_rank(a->y, "y", 2, 2, err));
    PIR_CHECK(pir_check_dtype(a->input, "input", a->x->type.dtype, err));
    PIR_CHECK(product_shape(a->x, a->y, false, false, a->out, err));
    for (int back = 1; back <= a->input->type.rank; back++) {
        int64_t dim = pir_dim(a->input, -back);
        PIR_REQUIRE(err, dim == 1 || pir_dims_agree(dim, pir_dim(a->out, -back)),
                    "input %s does not broadcast to %s", PIR_DESCRIBE(&a->input->type),
                    PIR_DESCRIBE(&a->out->type));
    }
    return PIR_OK;
}

pir_status pir_bilinear_shape(const pir_bilinear_args *a, pir_error *err) {
    pir_dtype dtype = a->x->type.dtype;
    PIR_CHECK(pir_check_rank(a->x, "x", 2, 2, err));
    PIR_CHECK(pir_check_type(a->y, "y", &PIR_TYPE(dtype, pir_dim(a->x, 0), PIR_UNKNOWN), err));
    PIR_CHECK(pir_check_type(a->weight, "weight",
                             &PIR_TYPE(dtype, PIR_UNKNOWN, pir_dim(a->x, 1), pir_dim(a->y, 1)), err));
    PIR_CHECK(pir_check_type(a->bias, "bias", &PIR_TYPE(dtype, 1, pir_dim(a->weight, 0)), err));
    a->out->type = PIR_TYPE(dtype, pir_dim(a->x, 0), pir_dim(a->weight, 0));
    return PIR_OK;
}

/* The product of one-hot rows with `weight`. */
pir_status pir_embedding_shape(const pir_embedding_args *a, pir_error *err) {
    PIR_CHECK(pir_check_indices(a->x, "x", err));
    PIR_CHECK(pir_check_rank(a->x, "x", 0, PIR_MAX_RANK - 1, err));
    PIR_CHECK(pir_check_rank(a->weight, "weight", 2, 2, err));
    pir_type *out = &a->out->type;
    *out = a->x->type;
    out->dtype = a->weight->type.dtype;
    if (out->rank >= 0) out->dims[out->rank++] = pir_dim(a->weight, 1);
    return PIR_OK;
}
