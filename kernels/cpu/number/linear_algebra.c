#include "ops/linear_algebra.h"

#include "kernels/cpu/typed.h"

pir_status PIR_KERNEL(cross)(pir_context *ctx, const pir_cross_args *a, pir_error *err) {
    pir_lanes lanes = pir_lanes_along(&a->x->type, pir_cross_axis(a));
    const pir_element *x = a->x->data, *y = a->y->data;
    for (size_t lane = 0; lane < lanes.outer * lanes.inner; lane++)
        for (size_t i = 0, start = pir_lane_start(lanes, lane); i < 3; i++) {
            size_t next = start + (i + 1) % 3 * lanes.inner, last = start + (i + 2) % 3 * lanes.inner;
            ((pir_element *)a->out->data)[start + i * lanes.inner] = x[next] * y[last] - x[last] * y[next];
        }
    return PIR_OK;
}

#if PIR_ELEMENT_IS_REAL
/* A square matrix, with any further columns to its right. */
typedef struct {
    double *at;
    size_t rows, columns;
} tableau;

/* Puts the identity in the further columns. */
static void load(tableau t, const pir_element *matrix) {
    for (size_t row = 0; row < t.rows; row++)
        for (size_t i = 0; i < t.columns; i++)
            t.at[row * t.columns + i] = i < t.rows ? matrix[row * t.rows + i] : i - t.rows == row;
}

/* Brings up the row with the largest element in column `k`. Says whether that took a swap. */
static bool choose_pivot(tableau t, size_t k) {
    double *top = t.at + k * t.columns, *best = top;
    for (size_t row = k + 1; row < t.rows; row++)
        if (fabs(t.at[row * t.columns + k]) > fabs(best[k])) best = t.at + row * t.columns;
    for (size_t i = k; i < t.columns; i++) {
        double kept = top[i];
        top[i] = best[i];
        best[i] = kept;
    }
    return best != top;
}

/* Gauss-Jordan elimination, which makes the square the identity. Fails if it is singular. */
static bool eliminate(tableau t, double *determinant) {
    *determinant = 1;
    for (size_t k = 0; k < t.rows; k++) {
        bool swapped = choose_pivot(t, k);
        double *pivot_row = t.at + k * t.columns, pivot = pivot_row[k];
        *determinant *= swapped ? -pivot : pivot;
        if (pivot == 0) return false;
        for (size_t i = k; i < t.columns; i++) pivot_row[i] /= pivot;
        for (size_t row = 0; row < t.rows; row++) {
            double *other = t.at + row * t.columns, factor = other[k];
            for (size_t i = k; row != k && i < t.columns; i++) other[i] -= factor * pivot_row[i];
        }
    }
    return true;
}

pir_status PIR_KERNEL(det)(pir_context *ctx, const pir_det_args *a, pir_error *err) {
    size_t n = (size_t)pir_dim(a->x, -1), count = pir_count(a->out);
    PIR_SCRATCH(ctx, double, elements, count ? n *n : 0, err);
    tableau t = {elements, n, n};
    for (size_t i = 0; i < count; i++) {
        double determinant;
        load(t, (const pir_element *)a->x->data + i * n * n);
        ((pir_element *)a->out->data)[i] = eliminate(t, &determinant) ? (pir_element)determinant : 0;
    }
    return PIR_OK;
}

pir_status PIR_KERNEL(inverse)(pir_context *ctx, const pir_inverse_args *a, pir_error *err) {
    size_t n = (size_t)pir_dim(a->x, -1), count = pir_count(a->out);
    PIR_SCRATCH(ctx, double, elements, count ? 2 * n *n : 0, err);
    tableau t = {elements, n, 2 * n};
    for (size_t matrix = 0; matrix * n * n < count; matrix++) {
        pir_element *out = (pir_element *)a->out->data + matrix * n * n;
        double determinant;
        load(t, (const pir_element *)a->x->data + matrix * n * n);
        PIR_REQUIRE(err, eliminate(t, &determinant), "matrix %zu of x is singular", matrix);
        for (size_t row = 0; row < n; row++)
            for (size_t i = 0; i < n; i++) out[row * n + i] = (pir_element)elements[row * t.columns + n + i];
    }
    return PIR_OK;
}
#endif
