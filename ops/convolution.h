/* The windows of the convolution ops that need more than PIR_CONV_ATTRS. */
#ifndef PIR_OPS_CONVOLUTION_H
#define PIR_OPS_CONVOLUTION_H

#include "generated/ops.h"
#include "ops/window.h"

pir_status pir_conv2d_transpose_window(const pir_tensor *x, const pir_tensor *filter,
                                       const pir_conv_attrs *attrs, pir_ints output_padding,
                                       pir_tensors output_size, pir_window *window, pir_error *err);
/* For conv2d_transpose and depthwise_conv2d_transpose, which differ in name alone. */
#define PIR_CONV2D_TRANSPOSE_WINDOW(a, window, err)                                             \
    pir_conv2d_transpose_window((a)->x, (a)->filter, PIR_CONV_ATTRS(a, 2), (a)->output_padding, \
                                (a)->output_size, (window), (err))

pir_status pir_conv3d_transpose_window(const pir_conv3d_transpose_args *a, pir_window *window,
                                       pir_error *err);
pir_status pir_deformable_conv_window(const pir_deformable_conv_args *a, pir_window *window, pir_error *err);
/* For both, `in` is the image and `out` the grid of its patches. */
pir_status pir_unfold_window(const pir_unfold_args *a, pir_window *window, pir_error *err);
pir_status pir_fold_window(const pir_fold_args *a, pir_window *window, pir_error *err);

#endif
