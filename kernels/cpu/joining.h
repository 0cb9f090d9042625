#ifndef PIR_KERNELS_CPU_JOINING_H
#define PIR_KERNELS_CPU_JOINING_H

#include "kernels/kernel.h"

/* Lays the pieces side by side along an axis of `out`. That serves for stacking too. */
void pir_join(pir_context *ctx, pir_tensors pieces, int64_t axis, pir_tensor *out);

#endif
