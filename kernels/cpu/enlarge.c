#include "kernels/cpu/enlarge.h"

#include "generated/kernels.h"
#include "ops/rules.h"

pir_enlarged_row pir_enlarge_row(const pir_tensor *x, int64_t factor, const pir_tensor *out, size_t row) {
    const int64_t *dims = x->type.dims;
    int64_t image = dims[0] == 1 ? 0 : (int64_t)row / pir_dim(out, 1);
    int64_t y = dims[1] == 1 ? 0 : (int64_t)row % pir_dim(out, 1) / factor;
    return (pir_enlarged_row){(const float *)x->data + (image * dims[1] + y) * dims[2] * dims[3],
                              dims[2] == 1 ? 0 : (size_t)dims[3], __builtin_ctzll((uint64_t)factor)};
}

pir_status pir_share_rows(pir_context *ctx, const pir_tensor *out, pir_task *task, const void *closure) {
    if (pir_count(out) == 0) return PIR_OK;
    size_t rows = (size_t)(pir_dim(out, 0) * pir_dim(out, 1));
    pir_parallel_for(ctx->threads, rows, pir_count(out) / rows, task, closure);
    return PIR_OK;
}

static void join_rows(const void *closure, size_t row, size_t end, size_t worker) {
    const pir_fused_enlarge_args *a = closure;
    size_t width = (size_t)pir_dim(a->out, 2), step = (size_t)pir_dim(a->out, 3);
    for (; row < end; row++) {
        float *out = (float *)a->out->data + row * width * step;
        for (size_t i = 0; i < a->x.count; i++) {
            pir_enlarged_row x = pir_enlarge_row(a->x.at[i], a->factors.at[i], a->out, row);
            size_t channels = (size_t)pir_dim(a->x.at[i], 3);
            for (size_t column = 0; column < width; column++)
                memcpy(out + column * step, pir_enlarged_pixel(x, column), channels * sizeof *out);
            out += channels;
        }
    }
}

pir_status pir_fused_enlarge_f32_portable(pir_context *ctx, const pir_fused_enlarge_args *a, pir_error *err) {
    return pir_share_rows(ctx, a->out, join_rows, a);
}

static void add_rows(const void *closure, size_t row, size_t end, size_t worker) {
    const pir_fused_enlarge_add_args *a = closure;
    size_t width = (size_t)pir_dim(a->out, 2), channels = (size_t)pir_dim(a->out, 3);
    for (float *out = (float *)a->out->data + row * width * channels; row < end; row++) {
        pir_enlarged_row x = pir_enlarge_row(a->x, 1, a->out, row),
                         coarse = pir_enlarge_row(a->coarse, a->factor, a->out, row);
        pir_enlarged_row gate = a->gate ? pir_enlarge_row(a->gate, 1, a->out, row) : x;
        for (size_t i = 0; i < width; i++)
            for (size_t c = 0; c < channels; c++)
                *out++ = pir_enlarged_pixel(x, i)[c] * (a->gate ? pir_enlarged_pixel(gate, i)[c] : 1) +
                         pir_enlarged_pixel(coarse, i)[c];
    }
}

pir_status pir_fused_enlarge_add_f32_portable(pir_context *ctx, const pir_fused_enlarge_add_args *a,
                                              pir_error *err) {
    return pir_share_rows(ctx, a->out, add_rows, a);
}
