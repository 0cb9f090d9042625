/* Making and moving boxes. Round numbers are worked by hand; the other answers are Paddle 2.6.2's. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

static const pir_op_case cases[] = {
    {"prior_box: the larger square comes last", &pir_op_prior_box,
     .attrs =
         "min_sizes:[4.0],max_sizes:[9.0],aspect_ratios:[1.0,4.0],variances:[1.0,2.0,3.0,4.0],clip:false",
     .in = "1x1x1x1xf32 [0]; 0x1x10x10xf32 []",
     .want = "1x1x4x4xf32 [.3 .3 .7 .7 .1 .4 .9 .6 .4 .1 .6 .9 .2 .2 .8 .8]; 1x1x4x4xf32 [1 2 3 4 1 2 3 4 1 "
             "2 3 4 1 2 3 4]"},
    {"prior_box: or second", &pir_op_prior_box,
     .attrs = "min_sizes:[4.0],max_sizes:[9.0],aspect_ratios:[4.0],variances:[1.0,1.0,1.0,1.0],flip:false,"
              "min_max_aspect_ratios_order:true",
     .in = "1x1x1x1xf32 [0]; 0x1x10x10xf32 []", .want = "1x1x3x4xf32 [.3 .3 .7 .7 .2 .2 .8 .8 .1 .4 .9 .6]"},
    {"prior_box: steps, offset and clipping", &pir_op_prior_box,
     .attrs = "min_sizes:[4.0],variances:[1.0,1.0,1.0,1.0],step_w:9.0,step_h:1.0,offset:0.0",
     .in = "1x1x1x2xf64 [0 0]; 0x1x20x10xf64 []", .want = "1x2x1x4xf64 [0 0 .2 .1 .7 0 1 .1]"},
    {"prior_box: sizes that do not pair", &pir_op_prior_box, .attrs = "min_sizes:[4.0],max_sizes:[5.0,6.0]",
     .in = "1x1x1x1xf32 [0]; 1x1x1x1xf32 [0]", .error = "2 max_sizes for 1 min_sizes"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
