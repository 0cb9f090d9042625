/* A kernel is chosen by one dtype. It must convert the operands that have another, or decline them. The
 * answers are worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

#define PAIR "2xf32 [1 2];"
#define HALF "1xf32 [0.5];"

static const pir_op_case cases[] = {
    {"the root of uint64", &pir_op_sqrt, "", "2xu64 [4 65536]", "2xf32 [2 256]"},
    {"the logarithm of uint64", &pir_op_log2, "", "2xu64 [4 65536]", "2xf32 [2 16]"},
    {"a bool rate", &pir_op_sgd_, "", PAIR "1xb [1]; 2xf32 [4 4]", "2xf32 [-3 -2]"},
    {"a bool scale", &pir_op_check_finite_and_unscale_, "", PAIR "1xb [1]", PAIR "1xb [0]"},
    {"a real reason to skip", &pir_op_adam_, "",
     PAIR PAIR HALF PAIR PAIR "-;" HALF HALF "-; 1xf32 [1];" HALF HALF HALF, PAIR PAIR PAIR},
    {"a real verdict", &pir_op_update_loss_scaling_, "incr_every_n_steps:3,decr_every_n_nan_or_inf:1",
     PAIR "1xf32 [1]; 1xf32 [8]; 1xi32 [0]; 1xi32 [0]; 1xb [0]", "2xf32 [0 0]; 1xf32 [4]"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
