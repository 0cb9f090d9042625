/* Products of matrices: by constant weights, packed once, and by an operand, packed on each run. */
#include <string.h>

#include "generated/kernels.h"
#include "kernels/cpu/simd/gemm.h"
#include "ops/fused.h"
#include "ops/matmul.h"

typedef struct {
    pir_packed weights;
    pir_fused_activation activation;
} prepared_linear;

bool PIR_SUPPORTS(fused_linear)(const pir_fused_linear_args *a) {
    return a->weight->data && pir_count(a->weight) > 0 && (!a->bias || a->bias->data);
}

pir_status PIR_PREPARE(fused_linear)(const pir_fused_linear_args *a, pir_arena *keep, const void **prepared,
                                     pir_error *err) {
    size_t depth = (size_t)pir_dim(a->weight, 0), columns = (size_t)pir_dim(a->weight, 1);
    prepared_linear *made = PIR_NEW(keep, prepared_linear, 1);
    float *data = pir_arena_alloc_data(keep, pir_packed_size(depth, columns), sizeof(float));
    if (!made || !data) return pir_out_of_memory(err);
    *made = (prepared_linear){{data, depth, columns}, PIR_FUSED_ACTIVATION(a)};
    PIR_SIMD(pack)
    (made->weights, a->weight->data, pir_evenly(columns), pir_evenly(1), a->bias ? a->bias->data : NULL);
    *prepared = made;
    return PIR_OK;
}

pir_status PIR_KERNEL(fused_linear)(pir_context *ctx, const pir_fused_linear_args *a, pir_error *err) {
    const prepared_linear *made = ctx->prepared;
    pir_gemm gemm =
        pir_dense_gemm(a->x->data, pir_count(a->x) / made->weights.depth, made->weights, a->out->data);
    gemm.activation = made->activation;
    PIR_SIMD(gemm_parallel)(ctx->threads, &gemm);
    return PIR_OK;
}

typedef struct {
    const pir_matmul_args *a;
    pir_matmul product;
    size_t m, n, k;
    float *room; /* for each worker: a packed y, then x if it has to be transposed */
    size_t room_floats;
} batch_job;

static pir_gemm arrange_product(const batch_job *j, size_t index, size_t worker) {
    const float *x = (const float *)j->a->x->data + pir_matmul_x_offset(&j->product, index);
    const float *y = (const float *)j->a->y->data + pir_matmul_y_offset(&j->product, index);
    pir_packed packed = {j->room + worker * j->room_floats, j->k, j->n};
    if (j->product.transpose_y)
        PIR_SIMD(pack)(packed, y, pir_evenly(1), pir_evenly(j->k), NULL);
    else
        PIR_SIMD(pack)(packed, y, pir_evenly(j->n), pir_evenly(1), NULL);
    if (j->product.transpose_x) {
        float *rows = pir_packed_at(packed, 1).data;
        for (size_t k = 0; k < j->k; k++)
            for (size_t m = 0; m < j->m; m++) rows[m * j->k + k] = x[k * j->m + m];
        x = rows;
    }
    return pir_dense_gemm(x, j->m, packed, (float *)j->a->out->data + index * j->m * j->n);
}

static void multiply_batch(const void *closure, size_t begin, size_t end, size_t worker) {
    for (size_t index = begin; index < end; index++) {
        pir_gemm gemm = arrange_product(closure, index, worker);
        pir_gemm_run(&gemm);
    }
}

pir_status PIR_KERNEL(matmul)(pir_context *ctx, const pir_matmul_args *a, pir_error *err) {
    if (pir_count(a->x) == 0 || pir_count(a->y) == 0) {
        memset(a->out->data, 0, pir_bytes(a->out));
        return PIR_OK;
    }
    batch_job j = {a};
    PIR_CHECK(pir_matmul_geometry(a->x, a->y, a->transpose_x, a->transpose_y, &j.product, err));
    pir_matmul_merge_rows(&j.product);
    j.m = (size_t)j.product.m;
    j.n = (size_t)j.product.n;
    j.k = (size_t)j.product.k;
    j.room_floats =
        pir_packed_size(j.k, j.n) + (j.product.transpose_x ? pir_groups(j.m * j.k, LANES) * LANES : 0);

    size_t batches = pir_matmul_batches(&j.product), workers = pir_threads_count(ctx->threads);
    bool by_batch = batches >= workers;
    PIR_SCRATCH(ctx, float, room, (by_batch ? workers : 1) * j.room_floats, err);
    j.room = room;
    if (by_batch) {
        size_t cost = (j.m + 1) * pir_gemm_row_cost((pir_packed){NULL, j.k, j.n});
        pir_parallel_flushing(ctx->threads, batches, cost, multiply_batch, &j);
        return PIR_OK;
    }
    for (size_t index = 0; index < batches; index++) {
        pir_gemm gemm = arrange_product(&j, index, 0);
        PIR_SIMD(gemm_parallel)(ctx->threads, &gemm);
    }
    return PIR_OK;
}
