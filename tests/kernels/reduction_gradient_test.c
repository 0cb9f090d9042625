/* Gradients of reductions and running totals, worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

#define SIX "2x3xf32 [1 2 3 4 5 6]"

static const pir_op_case cases[] = {
    {"rows", &pir_op_sum_grad, NULL, SIX "; 2xf32 [7 8]; 1xi64 [-1]", "2x3xf32 [7 7 7 8 8 8]"},
    {"columns, kept", &pir_op_sum_grad, "keepdim:true", SIX "; 1x3xf32 [7 8 9]; 1xi64 [0]",
     "2x3xf32 [7 8 9 7 8 9]"},
    {"summed as doubles", &pir_op_sum_grad, "reduce_all:true", "2xf32 [1 2]; f64 [7]; 1xi64 [0]",
     "2xf32 [7 7]"},
    {"the other axis", &pir_op_sum_grad, NULL, SIX "; 2xf32 [7 8]; 1xi64 [0]",
     .error = "out_grad must be float32 [3]"},
    {"bad axis", &pir_op_sum_grad, NULL, SIX "; 2xf32 [7 8]; 1xi64 [2]", .error = "axis 2 is outside"},
    {"rows", &pir_op_mean_grad, NULL, SIX "; 2xf32 [3 6]; 1xi64 [1]", "2x3xf32 [1 1 1 2 2 2]"},
    {"empty", &pir_op_mean_grad, NULL, "2x0xf32 []; 2xf32 [3 6]; 1xi64 [1]", "2x0xf32 []"},
    {"whole", &pir_op_mean_all_grad, NULL, SIX "; f32 [3]", "2x3xf32 [.5 .5 .5 .5 .5 .5]"},
    {"an older loss", &pir_op_mean_all_grad, NULL, "2xf32 [1 2]; 1xf32 [4]", "2xf32 [2 2]"},
    {"no gradient", &pir_op_mean_all_grad, NULL, SIX "; 0xf32 []", .error = "out_grad must be"},
    {"ties have all", &pir_op_max_grad, NULL, "3xf32 [2 1 2]; f32 [2]; f32 [6]; 1xi64 [0]", "3xf32 [6 0 6]"},
    {"short result", &pir_op_max_grad, NULL, SIX "; 1xf32 [2]; 2xf32 [1 1]; 1xi64 [1]",
     .error = "out must be"},
    {"ties share", &pir_op_amin_grad, "axis:[0]", "3xf32 [1 2 1]; f32 [1]; f32 [6]", "3xf32 [3 0 3]"},
    {"an axis of 1", &pir_op_amin_grad, "axis:[0]", "1x2xf32 [1 2]; 2xf32 [1 2]; 2xf32 [5 6]",
     "1x2xf32 [5 6]"},
    {"zeros", &pir_op_prod_grad, NULL, "2x3xf32 [2 0 3 0 0 4]; 2xf32 [0 0]; 2xf32 [2 1]; 1xi64 [1]",
     "2x3xf32 [0 12 0 0 0 0]"},
    {"softmax", &pir_op_logsumexp_grad, NULL, "2xf32 [0 0]; f32 [.69314718]; f32 [4]", "2xf32 [2 2]"},
    {"3, 4, 5", &pir_op_p_norm_grad, NULL, "2x2xf32 [3 -4 0 0]; 2xf32 [5 0]; 2xf32 [10 1]",
     "2x2xf32 [6 -8 0 0]"},
    {"twice x", &pir_op_squared_l2_norm_grad, NULL, "2xf32 [3 -4]; 1xf32 [2]", "2xf32 [12 -16]"},
    {"from a point", &pir_op_dist_grad, NULL, "2xf32 [4 5]; f32 [1]; f32 [5]; f32 [5]",
     "2xf32 [3 4]; f32 [-7]"},
    {"across x", &pir_op_norm_grad, "axis:0", "2xf32 [2 0]; 1xf32 [2]; 2xf32 [6 8]", "2xf32 [0 4]"},
    {"short norm", &pir_op_norm_grad, "axis:0", SIX "; 1x2xf32 [1 1];" SIX, .error = "norm must be"},
    {"from the end", &pir_op_cumsum_grad, NULL, SIX ";" SIX "; i32 [1]", "2x3xf32 [6 5 3 15 11 6]"},
    {"a zero", &pir_op_cumprod_grad, "dim:0", "3xf32 [2 0 3]; 3xf32 [2 0 0]; 3xf32 [1 1 1]", "3xf32 [1 8 0]"},
    {"exclusive, reversed", &pir_op_cumprod_grad, "dim:0,exclusive:true,reverse:true",
     "3xf32 [2 5 3]; 3xf32 [15 3 1]; 3xf32 [1 10 100]", "3xf32 [0 3 15]"},
    {"frobenius_norm", &pir_op_frobenius_norm_grad, "reduce_all:true",
     "1x2xf32 [3 -4];f32 [5];f32 [10];0xi64 []", "1x2xf32 [6 -8]"},
    {"ties share", &pir_op_amax_grad, "axis:[0]", "3xf32 [2 1 2];f32 [2];f32 [6]", "3xf32 [3 0 3]"},
    {"ties each have it", &pir_op_min_grad, "", "3xf32 [1 2 1];f32 [1];f32 [6];1xi64 [0]", "3xf32 [6 0 6]"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
