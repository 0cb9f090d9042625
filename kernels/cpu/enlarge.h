/* Reading channels-last float32 images as if they were enlarged, and broadcast, to a result's size. */
#ifndef PIR_KERNELS_CPU_ENLARGE_H
#define PIR_KERNELS_CPU_ENLARGE_H

#include "kernels/kernel.h"

typedef struct {
    const float *data;
    size_t step; /* from pixel to pixel; 0 if there is only one */
    int shift;
} pir_enlarged_row;

/* `row` counts the rows of all the images of `out`. */
pir_enlarged_row pir_enlarge_row(const pir_tensor *x, int64_t factor, const pir_tensor *out, size_t row);

static inline const float *pir_enlarged_pixel(pir_enlarged_row row, size_t column) {
    return row.data + (column >> row.shift) * row.step;
}

/* Shares out the rows of all the images of `out`. Gives PIR_OK, so that a kernel can end with it. */
pir_status pir_share_rows(pir_context *ctx, const pir_tensor *out, pir_task *task, const void *closure);

#endif
