/* The portable matrix product, for the kernels of number/ and real/. */
#ifndef PIR_KERNELS_CPU_NUMBER_GEMM_H
#define PIR_KERNELS_CPU_NUMBER_GEMM_H

#include "kernels/cpu/typed.h"
#include "ops/matmul.h"

/* Element (i, j) is at[i * row_step + j * column_step]. */
typedef struct {
    const pir_element *at;
    size_t row_step, column_step;
} pir_matrix;

/* A dense `rows` by `columns` matrix, which if `transposed` is stored column by column. */
static inline pir_matrix pir_dense_matrix(const pir_element *at, size_t rows, size_t columns,
                                          bool transposed) {
    return transposed ? (pir_matrix){at, 1, rows} : (pir_matrix){at, columns, 1};
}

/* c [m, n] = a [m, k] x b [k, n], or c += that. */
typedef struct {
    size_t m, n, k;
    pir_matrix a, b;
    pir_element *c;
    size_t c_row_step;
    bool accumulate;
} pir_gemm;

/* Inside a task, pass NULL for `threads`. */
void PIR_TYPED(gemm)(pir_threads *threads, const pir_gemm *gemm);
/* Every product of a batch, with dense operands. */
void PIR_TYPED(gemm_batch)(pir_threads *threads, pir_matmul product, const pir_element *x,
                           const pir_element *y, pir_element *out);

#endif
