#include "kernels/cpu/number/gemm.h"

enum {
    STRIP = 256, /* the columns of one row that make a task's item: their sums stay in the first cache */
    LANES = 8,   /* separate sums, which the compiler may keep in one vector */
};

static pir_element dot(const pir_element *a, size_t a_step, const pir_element *b, size_t b_step,
                       size_t count) {
    pir_element lanes[LANES] = {0}, sum = 0;
    size_t i = 0;
    if (a_step == 1 && b_step == 1)
        for (; i + LANES <= count; i += LANES)
            for (size_t lane = 0; lane < LANES; lane++) lanes[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++) sum += a[i * a_step] * b[i * b_step];
    for (size_t lane = 0; lane < LANES; lane++) sum += lanes[lane];
    return sum;
}

/* c += a's row times b, for a b whose rows are contiguous. Four at a time spares most loads and stores of c.
 */
static void add_rows(pir_element *restrict c, size_t width, const pir_element *a, size_t a_step,
                     const pir_element *b, size_t b_step, size_t count) {
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const pir_element *b0 = b + i * b_step, *b1 = b0 + b_step, *b2 = b1 + b_step, *b3 = b2 + b_step;
        pir_element a0 = a[i * a_step], a1 = a[(i + 1) * a_step], a2 = a[(i + 2) * a_step],
                    a3 = a[(i + 3) * a_step];
        for (size_t j = 0; j < width; j++) c[j] += a0 * b0[j] + a1 * b1[j] + a2 * b2[j] + a3 * b3[j];
    }
    for (; i < count; i++)
        for (size_t j = 0; j < width; j++) c[j] += a[i * a_step] * b[i * b_step + j];
}

/* Items go down each strip, so that its part of b stays in cache. */
static void multiply_strips(const void *closure, size_t begin, size_t end, size_t worker) {
    const pir_gemm *g = closure;
    for (size_t item = begin; item < end; item++) {
        size_t row = item % g->m, first = item / g->m * STRIP,
               width = g->n - first < STRIP ? g->n - first : STRIP;
        const pir_element *a = g->a.at + row * g->a.row_step, *b = g->b.at + first * g->b.column_step;
        pir_element *c = g->c + row * g->c_row_step + first;
        if (!g->accumulate) memset(c, 0, width * sizeof *c);
        if (g->b.column_step == 1 && width > 1)
            add_rows(c, width, a, g->a.column_step, b, g->b.row_step, g->k);
        else
            for (size_t j = 0; j < width; j++)
                c[j] += dot(a, g->a.column_step, b + j * g->b.column_step, g->b.row_step, g->k);
    }
}

void PIR_TYPED(gemm)(pir_threads *threads, const pir_gemm *gemm) {
    size_t strips = (gemm->n + STRIP - 1) / STRIP, width = strips > 1 ? STRIP : gemm->n;
    pir_parallel_for(threads, gemm->m * strips, (gemm->k + 1) * width, multiply_strips, gemm);
}

typedef struct {
    const pir_matmul *product;
    const pir_element *x, *y;
    pir_element *out;
    pir_threads *threads; /* for each product, if they are not what is shared out */
} batch;

static void multiply_matrices(const void *closure, size_t begin, size_t end, size_t worker) {
    const batch *job = closure;
    const pir_matmul *p = job->product;
    size_t m = (size_t)p->m, n = (size_t)p->n, k = (size_t)p->k;
    for (size_t i = begin; i < end; i++) {
        pir_matrix x = pir_dense_matrix(job->x + pir_matmul_x_offset(p, i), m, k, p->transpose_x);
        pir_matrix y = pir_dense_matrix(job->y + pir_matmul_y_offset(p, i), k, n, p->transpose_y);
        PIR_TYPED(gemm)(job->threads, &(pir_gemm){m, n, k, x, y, job->out + i * m * n, n});
    }
}

void PIR_TYPED(gemm_batch)(pir_threads *threads, pir_matmul product, const pir_element *x,
                           const pir_element *y, pir_element *out) {
    if (product.m == 0 || product.n == 0) return;
    pir_matmul_merge_rows(&product);
    size_t count = pir_matmul_batches(&product),
           cost = (size_t)pir_dim_mul(product.m * product.n, product.k + 1);
    batch job = {&product, x, y, out, count == 1 ? threads : NULL};
    pir_parallel_for(count == 1 ? NULL : threads, count, cost, multiply_matrices, &job);
}
