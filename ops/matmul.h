/* The geometry of a batch of matrix products, as NumPy's matmul defines it.
 * Shape rules and kernels make the same call; a kernel may ignore the status, which its rule has seen. */
#ifndef PIR_OPS_MATMUL_H
#define PIR_OPS_MATMUL_H

#include "ops/rules.h"

/* Each product is [m, k] x [k, n], and the results lie end to end. */
typedef struct {
    pir_type out;
    int64_t m, n, k;
    bool transpose_x, transpose_y;    /* x is stored as [k, m], y as [n, k]; never so for a 1-D operand */
    pir_type batch, x_batch, y_batch; /* the leading dimensions of the result and of each operand */
} pir_matmul;

pir_status pir_matmul_geometry(const pir_tensor *x, const pir_tensor *y, bool transpose_x, bool transpose_y,
                               pir_matmul *product, pir_error *err);

static inline size_t pir_matmul_batches(const pir_matmul *product) {
    return (size_t)pir_type_count(&product->batch);
}

/* Where the operands of product `index` start, in elements. */
size_t pir_matmul_x_offset(const pir_matmul *product, size_t index);
size_t pir_matmul_y_offset(const pir_matmul *product, size_t index);

/* For kernels: if every product has the same y and x is not transposed, makes them one product of many rows.
 */
void pir_matmul_merge_rows(pir_matmul *product);

#endif
