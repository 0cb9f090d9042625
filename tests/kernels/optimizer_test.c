/* The answers are worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

#define PARAM "2xf32 [1 2];"
#define GRAD "2xf32 [2 -4];"
#define HALF "f32 [0.5];"
#define ONES "2xf32 [1 1];"
#define ZEROS "2xf32 [0 0];"
/* With both powers at their betas, the first step of Adam moves each element by the rate. */
#define POWERS "1xf32 [0.5];1xf32 [0.75];"
#define BETAS "1xf32 [0.5];1xf32 [0.75];1xf32 [0]"
#define MOMENTS "2xf32 [1 -2];2xf32 [1 4];"
#define NEXT_POWERS "1xf32 [0.25];1xf32 [0.5625]"

static const pir_op_case descents[] = {
    {"sgd", &pir_op_sgd_, "", PARAM HALF GRAD, "2xf32 [0 4]"},
    {"a float32 rate for float64", &pir_op_sgd_, "", "f64 [1];" HALF "f64 [4]", "f64 [-1]"},
    {"nothing to update", &pir_op_sgd_, "", "0x2xf32 [];" HALF "0x2xf32 []", "0x2xf32 []"},
    {"a narrower gradient", &pir_op_sgd_, "", "2xf64 [1 2];" HALF GRAD, .error = "grad must be float64 [2]"},
    {"a shorter gradient", &pir_op_sgd_, "", PARAM HALF "1xf32 [1]", .error = "grad must be float32 [2]"},
    {"two rates", &pir_op_sgd_, "", PARAM ONES GRAD, .error = "learning_rate"},
    {"momentum", &pir_op_momentum_, "mu:0.5", PARAM GRAD ONES HALF, "2xf32 [-0.25 3.75];2xf32 [2.5 -3.5]"},
    {"Nesterov", &pir_op_momentum_, "mu:0.5,use_nesterov:true", PARAM GRAD ONES HALF,
     "2xf32 [-0.625 4.875];2xf32 [2.5 -3.5]"},
    {"rescaled, then decayed", &pir_op_momentum_,
     "mu:0,rescale_grad:0.5,regularization_method:\"l2_decay\",regularization_coeff:2", PARAM GRAD ONES HALF,
     "2xf32 [-0.5 1];2xf32 [3 2]"},
    {"one rate for two", &pir_op_merged_momentum_, "mu:1",
     "f32 [1],f32 [2];f32 [2],f32 [4];f32 [0],f32 [2];" HALF, "f32 [0],f32 [-1];f32 [2],f32 [6]"},
    {"too few methods", &pir_op_merged_momentum_, "mu:1,regularization_method:[\"l2_decay\"]",
     "f32 [1],f32 [2];f32 [2],f32 [4];f32 [0],f32 [2];" HALF, "-,-;-,-",
     "regularization_method has 1 items for 2"},
    {"mixed dtypes", &pir_op_merged_momentum_, "mu:1",
     "f64 [1],f32 [2];f64 [2],f32 [4];f64 [0],f32 [2];" HALF, "-,-;-,-", "velocity must be float64"},
    {"LARS", &pir_op_lars_momentum_, "mu:0,lars_coeff:3,lars_weight_decay:[1],rescale_grad:2",
     "2xf32 [3 4];2xf32 [0 5];" ZEROS HALF, "2xf32 [1.5 -3];2xf32 [1.5 7]"},
};

static const pir_op_case adams[] = {
    {"adam", &pir_op_adam_, "", PARAM GRAD HALF ZEROS ZEROS "-;" POWERS "-;-;" BETAS,
     "2xf32 [0.5 2.5];" MOMENTS "-;" NEXT_POWERS},
    {"skipped", &pir_op_adam_, "", PARAM GRAD HALF ZEROS ZEROS "-;" POWERS "-;1xb [1];" BETAS,
     PARAM ZEROS ZEROS "-;" POWERS},
    {"AMSGrad", &pir_op_adam_, "amsgrad:true", PARAM GRAD HALF ZEROS ZEROS "2xf32 [4 1];" POWERS "-;-;" BETAS,
     "2xf32 [0.75 2.5];" MOMENTS "2xf32 [4 4];" NEXT_POWERS},
    {"AMSGrad without its state", &pir_op_adam_, "amsgrad:true",
     PARAM GRAD HALF ZEROS ZEROS "-;" POWERS "-;-;" BETAS, .error = "amsgrad needs moment2_max"},
    {"an empty beta", &pir_op_adam_, "", PARAM GRAD HALF ZEROS ZEROS "-;" POWERS "-;-;0xf32 [];" HALF HALF,
     .error = "beta1 must have 1 element"},
    {"adamw, with a share of the rate", &pir_op_adamw_, "with_decay:true,coeff:2,lr_ratio:0.5",
     PARAM GRAD HALF ZEROS ZEROS "-;" POWERS "-;-;" BETAS, "2xf32 [0.25 1.25];" MOMENTS "-;" NEXT_POWERS},
    {"merged", &pir_op_merged_adam_, "", PARAM GRAD HALF ZEROS ZEROS "-;" POWERS "-;" BETAS,
     "2xf32 [0.5 2.5];" MOMENTS "-;" NEXT_POWERS},
    {"LAMB", &pir_op_lamb_, "beta1:0.5,beta2:0.75,epsilon:0,weight_decay:0,always_adapt:true",
     "2xf32 [3 3];" GRAD HALF ZEROS ZEROS POWERS, "2xf32 [1.5 4.5];" MOMENTS NEXT_POWERS},
};

static const pir_op_case others[] = {
    {"adagrad", &pir_op_adagrad_, "epsilon:0", PARAM GRAD "2xf32 [12 0];" HALF,
     "2xf32 [0.75 2.5];2xf32 [16 16]"},
    {"decayed", &pir_op_decayed_adagrad, "decay:0.75,epsilon:0", PARAM GRAD ZEROS HALF,
     "2xf32 [0 3];2xf32 [1 4]"},
    {"adadelta", &pir_op_adadelta_, "rho:0.75,epsilon:0", PARAM GRAD ZEROS ONES HALF,
     "2xf32 [0 3];2xf32 [1 4];2xf32 [1.75 1.75]"},
    {"adamax", &pir_op_adamax_, "beta1:0.5,beta2:0.5,epsilon:0", PARAM GRAD HALF ZEROS "2xf32 [8 2];" HALF,
     "2xf32 [0.75 2.5];2xf32 [1 -2];2xf32 [4 4]"},
    {"rmsprop", &pir_op_rmsprop_, "decay:0.75,momentum:0.5,epsilon:0", PARAM ZEROS GRAD ONES HALF,
     "2xf32 [-0.5 2.5];2xf32 [1.5 -0.5];2xf32 [1 4]"},
    {"centred without a mean", &pir_op_rmsprop_, "centered:true", PARAM ZEROS GRAD ONES HALF,
     .error = "centered needs mean_grad"},
    {"ftrl", &pir_op_ftrl, "l1:4", PARAM ZEROS ZEROS GRAD HALF, "2xf32 [0 2];2xf32 [4 16];2xf32 [-2 -20]"},
    {"unscaled", &pir_op_check_finite_and_unscale_, "", GRAD "1xf32 [2]", "2xf32 [1 -2];1xb [0]"},
    {"an overflow", &pir_op_check_finite_and_unscale_, "", "f32 [1],f32 [inf];1xf32 [2]",
     "f32 [0.5],f32;1xb [1]"},
    {"the scale rises", &pir_op_update_loss_scaling_, "incr_every_n_steps:3,decr_every_n_nan_or_inf:2",
     GRAD "1xb [0];1xf32 [8];1xi32 [2];1xi32 [1];1xb [0]", GRAD "1xf32 [16];1xi32 [0];1xi32 [0]"},
    {"the scale falls", &pir_op_update_loss_scaling_, "incr_every_n_steps:3,decr_every_n_nan_or_inf:2",
     GRAD "1xb [1];1xf32 [8];1xi32 [2];1xi32 [1];1xb [0]", ZEROS "1xf32 [4];1xi32 [0];1xi32 [0]"},
    {"a narrow counter", &pir_op_update_loss_scaling_, "incr_every_n_steps:3,decr_every_n_nan_or_inf:2",
     GRAD "1xb [1];1xf32 [8];1xu8 [2];1xi32 [1];1xb [0]", "-", "in_good_steps"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, descents, PIR_COUNT(descents));
    add_op_cases(tests, adams, PIR_COUNT(adams));
    add_op_cases(tests, others, PIR_COUNT(others));
}
