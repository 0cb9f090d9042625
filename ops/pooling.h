/* The windows of the pooling ops, for their shape rules and kernels. */
#ifndef PIR_OPS_POOLING_H
#define PIR_OPS_POOLING_H

#include "generated/ops.h"
#include "ops/window.h"

pir_status pir_pool2d_window(const pir_pool2d_args *a, pir_window *window, pir_error *err);
/* For the ops whose kernel_size is a constant. */
pir_status pir_fixed_pool_window(const pir_tensor *x, pir_ints kernel_size, const pir_pool_attrs *attrs,
                                 pir_window *window, pir_error *err);

/* From the arguments of max_pool2d_with_index or max_pool3d_with_index. */
#define PIR_INDEXED_POOL_ATTRS(a, spatial)                                                         \
    (&(pir_pool_attrs){(spatial), (a)->strides, (a)->paddings, "EXPLICIT", "NCHW", (a)->ceil_mode, \
                       (a)->global_pooling, (a)->adaptive})

#endif
