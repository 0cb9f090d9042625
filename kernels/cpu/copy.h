/* The strided copy behind every kernel that only moves elements. */
#ifndef PIR_KERNELS_CPU_COPY_H
#define PIR_KERNELS_CPU_COPY_H

#include "kernels/kernel.h"
#include "ops/view.h"

/* The views have the same dimensions and the tensors one dtype. No element is written twice, or both read and
 * written. */
void pir_copy_view(pir_context *ctx, pir_tensor *to, const pir_view *to_view, const pir_tensor *from,
                   const pir_view *from_view);

/* Fills `out` with the view's elements, in order. Gives PIR_OK, so that a kernel can end with it. */
pir_status pir_read_view(pir_context *ctx, pir_tensor *out, const pir_tensor *from, const pir_view *view);
/* The reverse: all of `from` goes, in order, to the view's places. */
pir_status pir_write_view(pir_context *ctx, pir_tensor *to, const pir_view *view, const pir_tensor *from);

/* `rows` runs of `width` elements, the first at `offset` and each `pitch` after the one before. */
static inline pir_view pir_band(size_t rows, size_t pitch, size_t offset, size_t width) {
    return (pir_view){.rank = 2,
                      .offset = (int64_t)offset,
                      .dims = {(int64_t)rows, (int64_t)width},
                      .strides = {(int64_t)pitch, 1}};
}

#endif
