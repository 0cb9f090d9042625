/* Resizing and sampling. The answers are worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

#define PAIR "1x1x1x2xf32 [0 12]"
#define UNALIGNED "align_corners:false,"

static const pir_op_case cases[] = {
    {"nearest_interp: by attributes", &pir_op_nearest_interp, .attrs = UNALIGNED "out_h:2,out_w:3",
     .in = PAIR, .want = "1x1x2x3xf32 [0 0 12 0 0 12]"},
    {"nearest_interp: aligned corners round", &pir_op_nearest_interp, .attrs = "out_h:1,out_w:3",
     .in = "1x1x1x2xi64 [5 6]", .want = "1x1x1x3xi64 [5 6 6]"},
    {"nearest_interp: the scale sets the step", &pir_op_nearest_interp, .attrs = UNALIGNED "scale:[1.0,0.7]",
     .in = "1x1x1x4xf32 [1 2 3 4]", .want = "1x1x1x2xf32 [1 2]"},
    {"nearest_interp: a scale that keeps the size copies", &pir_op_nearest_interp,
     .attrs = UNALIGNED "scale:[1.0,1.4]", .in = PAIR, .want = PAIR},
    {"nearest_interp: channels last", &pir_op_nearest_interp,
     .attrs = UNALIGNED "scale:[1.0,2.0],data_format:\"NHWC\"", .in = "1x1x2x2xf32 [1 2 3 4]",
     .want = "1x1x4x2xf32 [1 2 1 2 3 4 3 4]"},
    {"nearest_interp: scale_tensor beats scale", &pir_op_nearest_interp, .attrs = UNALIGNED "scale:[9.0,9.0]",
     .in = PAIR "; -; -; 1xf32 [1.5]", .want = "1x1x1x3xf32 [0 0 12]"},
    {"nearest_interp: out_size beats attributes", &pir_op_nearest_interp, .attrs = "out_h:9,out_w:9",
     .in = PAIR "; 2xi32 [2 1]", .want = "1x1x2x1xf32 [0 0]"},
    {"nearest_interp: size_tensor beats out_size", &pir_op_nearest_interp,
     .in = PAIR "; 2xi32 [9 9]; 1xi32 [1], i64 [4]", .want = "1x1x1x4xf32 [0 0 12 12]"},
    {"nearest_interp: an empty batch", &pir_op_nearest_interp, .attrs = "out_h:2,out_w:3",
     .in = "0x1x1x1xf32 []", .want = "0x1x2x3xf32 []"},
    {"nearest_interp: no size", &pir_op_nearest_interp, .in = PAIR,
     .error = "the output's height must be positive, not 0"},
    {"nearest_interp: a negative scale", &pir_op_nearest_interp, .in = PAIR "; -; -; 1xf32 [-1]",
     .error = "scale must be positive"},
    {"nearest_interp: a huge scale", &pir_op_nearest_interp, .attrs = "scale:[1e30,1e30]", .in = PAIR,
     .error = "over the limit"},
    {"nearest_interp: a short out_size", &pir_op_nearest_interp, .in = PAIR "; 1xi32 [2]",
     .error = "out_size must have 2 elements"},
    {"nearest_interp: integers do not blend", &pir_op_nearest_interp,
     .attrs = "out_h:1,out_w:3,interp_method:\"bilinear\"", .in = "1x1x1x2xi32 [5 6]",
     .error = "only the nearest method"},
    {"bilinear_interp: aligned corners", &pir_op_bilinear_interp, .attrs = "out_h:1,out_w:4", .in = PAIR,
     .want = "1x1x1x4xf32 [0 4 8 12]"},
    {"bilinear_interp: align_mode 1", &pir_op_bilinear_interp, .attrs = UNALIGNED "out_h:1,out_w:4",
     .in = PAIR, .want = "1x1x1x4xf32 [0 6 12 12]"},
    {"bilinear_interp: align_mode 0", &pir_op_bilinear_interp,
     .attrs = UNALIGNED "out_h:1,out_w:4,align_mode:0", .in = PAIR, .want = "1x1x1x4xf32 [0 3 9 12]"},
    {"bilinear_interp: a wrong rank", &pir_op_bilinear_interp, .attrs = "out_w:4", .in = "1x1x2xf32 [0 1]",
     .error = "is for rank 4, not 3"},
    {"linear_interp", &pir_op_linear_interp, .attrs = "out_w:3", .in = "1x1x2xf64 [0 12]",
     .want = "1x1x3xf64 [0 6 12]"},
    {"trilinear_interp", &pir_op_trilinear_interp, .attrs = "out_d:3,out_h:1,out_w:1",
     .in = "1x1x2x1x1xf32 [0 12]", .want = "1x1x3x1x1xf32 [0 6 12]"},
    {"bicubic_interp: it overshoots", &pir_op_bicubic_interp, .attrs = "out_h:1,out_w:5",
     .in = "1x1x1x3xf32 [0 0 32]", .want = "1x1x1x5xf32 [0 -3 0 16 32]"},

    {"grid_sample: zeros outside", &pir_op_grid_sample, .in = PAIR "; 1x1x3x2xf32 [0 0 2 0 1e30 0]",
     .want = "1x1x1x3xf32 [6 6 0]"},
    {"grid_sample: border", &pir_op_grid_sample, .attrs = UNALIGNED "padding_mode:\"border\"",
     .in = PAIR "; 1x1x2x2xf32 [.25 0 9 9]", .want = "1x1x1x2xf32 [9 12]"},
    {"grid_sample: reflection", &pir_op_grid_sample, .attrs = "padding_mode:\"reflection\"",
     .in = PAIR "; 1x1x2x2xf32 [1.5 0 -1.5 7]", .want = "1x1x1x2xf32 [9 3]"},
    {"grid_sample: nearest, in a volume", &pir_op_grid_sample, .attrs = "mode:\"nearest\"",
     .in = "1x1x2x1x1xf32 [5 6]; 1x1x1x2x3xf32 [0 0 -.2 0 0 .2]", .want = "1x1x1x1x2xf32 [5 6]"},
    {"grid_sample: a wrong batch", &pir_op_grid_sample, .in = PAIR "; 2x1x1x2xf32 random",
     .error = "grid must be float32 [1, ?, ?, 2]"},
    {"affine_grid", &pir_op_affine_grid, .attrs = "align_corners:false",
     .in = "1x2x3xf32 [2 0 10 0 1 20]; 4xi32 [1 9 1 2]", .want = "1x1x2x2xf32 [9 20 11 20]"},
    {"affine_grid: a volume needs a larger matrix", &pir_op_affine_grid,
     .in = "1x2x3xf32 random; 5xi32 [1 1 2 2 2]", .error = "input must be float32 [?, 3, 4]"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
