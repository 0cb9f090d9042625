#ifndef PIR_KERNELS_CPU_JOINING_H
#define PIR_KERNELS_CPU_JOINING_H

#include "kernels/kernel.h"

/* Lays the pieces side by side along an axis of `out`. That serves for stacking too. */
void pir_join(pir_context *ctx, pir_tensors pieces, int64_t axis, pir_tensor *out);
/* Gives `out` the sequences of each piece in turn, if all have as many levels of them. */
pir_status pir_join_lods(pir_context *ctx, pir_tensors pieces, pir_tensor *out, pir_error *err);

#endif
