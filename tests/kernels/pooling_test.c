/* Pooling. The answers are worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

#define GRID "1x1x3x3xf32 [1 2 3 4 5 6 7 8 9]"
#define AVERAGE "pooling_type:\"avg\","

static const pir_op_case cases[] = {
    {"pool2d: padding is never the maximum", &pir_op_pool2d, .attrs = "paddings:[0,1]",
     .in = "1x1x1x2xf32 [-1 -2]; 2xi64 [1 2]", .want = "1x1x1x3xf32 [-1 -1 -2]"},
    {"pool2d: an exclusive average", &pir_op_pool2d, .attrs = AVERAGE "paddings:[1,1],strides:[2,2]",
     .in = GRID "; 2xi64 [2 2]", .want = "1x1x2x2xf32 [1 2.5 5.5 7]"},
    {"pool2d: an inclusive average", &pir_op_pool2d,
     .attrs = AVERAGE "paddings:[1,1],strides:[2,2],exclusive:false", .in = GRID "; 2xi64 [2 2]",
     .want = "1x1x2x2xf32 [.25 1.25 2.75 7]"},
    {"pool2d: the overhang of ceil_mode is not counted", &pir_op_pool2d,
     .attrs = AVERAGE "strides:[2,2],exclusive:false,ceil_mode:true", .in = GRID "; 2xi64 [2 2]",
     .want = "1x1x2x2xf32 [3 4.5 7.5 9]"},
    {"pool2d: global, channels last", &pir_op_pool2d,
     .attrs = AVERAGE "global_pooling:true,data_format:\"NHWC\"",
     .in = "1x1x2x2xf64 [1 10 3 30]; 2xi64 [-1 -1]", .want = "1x1x1x2xf64 [2 20]"},
    {"pool2d: adaptive windows overlap", &pir_op_pool2d, .attrs = AVERAGE "adaptive:true",
     .in = GRID "; 2xi64 [1 2]", .want = "1x1x1x2xf32 [4.5 5.5]"},
    {"pool2d: adaptive, to a larger size", &pir_op_pool2d, .attrs = "adaptive:true",
     .in = "1x1x1x2xf32 [1 2]; i32 [1], i32 [3]", .want = "1x1x1x3xf32 [1 2 2]"},
    {"pool2d: SAME", &pir_op_pool2d, .attrs = "padding_algorithm:\"SAME\",strides:[2,2]",
     .in = GRID "; 2xi64 [2 2]", .want = "1x1x2x2xf32 [5 6 8 9]"},
    {"pool2d: an empty batch", &pir_op_pool2d, .in = "0x2x3x3xf32 []; 2xi64 [2 2]", .want = "0x2x2x2xf32 []"},
    {"pool2d: an empty image", &pir_op_pool2d, .attrs = "global_pooling:true",
     .in = "1x1x0x3xf32 []; 2xi64 [2 2]", .error = "the input's height is 0"},
    {"pool2d: an empty window", &pir_op_pool2d, .in = GRID "; 2xi64 [0 2]",
     .error = "kernel_size must be from 1"},
    {"pool2d: an unknown type", &pir_op_pool2d, .attrs = "pooling_type:\"min\"", .in = GRID "; 2xi64 [2 2]",
     .error = "neither max nor avg"},
    {"pool3d", &pir_op_pool3d, .attrs = AVERAGE "kernel_size:[2,1,1]", .in = "1x1x2x1x2xf32 [1 2 3 4]",
     .want = "1x1x1x1x2xf32 [2 3]"},
    {"lp_pool2d", &pir_op_lp_pool2d, .attrs = "kernel_size:[1,2],paddings:[0,1],norm_type:2.0",
     .in = "1x1x1x2xf32 [3 -4]", .want = "1x1x1x3xf32 [3 5 4]"},
    {"max_pool2d_with_index: the first of equals", &pir_op_max_pool2d_with_index,
     .attrs = "kernel_size:[2,2]", .in = "1x1x2x3xf32 [7 1 2 7 3 4]",
     .want = "1x1x1x2xf32 [7 4]; 1x1x1x2xi32 [0 5]"},
    {"max_pool3d_with_index", &pir_op_max_pool3d_with_index, .attrs = "kernel_size:[1,1,1],adaptive:true",
     .in = "1x2x2x1x1xf32 [1 2 4 3]", .want = "1x2x1x1x1xf32 [2 4]; 1x2x1x1x1xi32 [1 0]"},
    {"unpool", &pir_op_unpool, .attrs = "ksize:[2,2]",
     .in = "1x2x1x1xf32 [5 6]; 1x2x1x1xi32 [3 0]; 2xi64 [2 2]", .want = "1x2x2x2xf32 [0 0 0 5 6 0 0 0]"},
    {"unpool: a bad index", &pir_op_unpool, .attrs = "ksize:[2,2]",
     .in = "1x1x1x1xf32 [5]; 1x1x1x1xi32 [4]; 2xi64 [2 2]", .error = "index 4 is outside"},
    {"unpool3d", &pir_op_unpool3d, .attrs = "ksize:[2,1,1],output_size:[2,1,1]",
     .in = "1x1x1x1x1xf32 [5]; 1x1x1x1x1xi32 [1]", .want = "1x1x2x1x1xf32 [0 5]"},
    {"maxout: of neighbouring channels", &pir_op_maxout, .attrs = "groups:2",
     .in = "1x4x1x2xf32 [1 8 2 7 3 6 4 5]", .want = "1x2x1x2xf32 [2 8 4 6]"},
    {"maxout: uneven groups", &pir_op_maxout, .attrs = "groups:3", .in = "1x4x1x2xf32 random",
     .error = "do not divide"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
