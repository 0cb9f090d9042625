/* Softmax and losses. The answers are worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

static const pir_op_case cases[] = {
    {"softmax: huge logits", &pir_op_softmax, .in = "2xf32 [1000 1000]", .want = "2xf32 [.5 .5]"},
    {"softmax: an outer axis", &pir_op_softmax, .attrs = "axis:0", .in = "2x2xf32 [0 7 1.0986123 7]",
     .want = "2x2xf32 [.25 .5 .75 .5]"},
    {"softmax: a masked logit, with LoD", &pir_op_softmax, .in = "1x2xf32 [-inf 3] lod[0 1]",
     .want = "1x2xf32 [0 1] lod[0 1]"},
    {"softmax: 0-D", &pir_op_softmax, .in = "f64 [5]", .want = "f64 [1]"},
    {"softmax: no classes", &pir_op_softmax, .in = "3x0xf32 []", .want = "3x0xf32 []"},
    {"softmax: a bad axis", &pir_op_softmax, .attrs = "axis:3", .in = "1x2xf32 [0 0]",
     .error = "axis 3 is outside [-2, 1]"},
    {"log_softmax: a hopeless logit", &pir_op_log_softmax, .in = "2xf32 [0 1000]", .want = "2xf32 [-64 0]"},
    {"log_softmax", &pir_op_log_softmax, .in = "2xf32 [1000 1000]", .want = "2xf32 [-.6931472 -.6931472]"},

    {"cross_entropy_with_softmax: an ignored label", &pir_op_cross_entropy_with_softmax,
     .in = "2x2xf32 [0 1.0986123 5 5]; 2x1xi64 [0 -100]",
     .want = "2x2xf32 [.25 .75 .5 .5]; 2x1xf32 [1.3862944 0]"},
    {"cross_entropy_with_softmax: soft labels", &pir_op_cross_entropy_with_softmax,
     .attrs = "soft_label:true,axis:0", .in = "2x1xf32 [5 5]; 2x1xf32 [1 2]",
     .want = "2x1xf32 [.5 .5]; 1x1xf32 [2.0794415]"},
    {"cross_entropy_with_softmax: a hopeless logit", &pir_op_cross_entropy_with_softmax,
     .in = "1x2xf32 [0 1000]; 1x1xi32 [0]", .want = "1x2xf32 [0 1]; 1x1xf32 [64]"},
    {"cross_entropy_with_softmax: of probabilities", &pir_op_cross_entropy_with_softmax,
     .attrs = "use_softmax:false", .in = "1x2xf32 [.5 .25]; 1x1xi64 [1]",
     .want = "1x2xf32 [.5 .25]; 1x1xf32 [1.3862944]"},
    {"cross_entropy_with_softmax: a bad label", &pir_op_cross_entropy_with_softmax,
     .in = "1x2xf32 [0 0]; 1x1xi64 [2]", .error = "label 2 is outside the 2 classes"},
    {"log_loss", &pir_op_log_loss, .attrs = "epsilon:0.25", .in = "2x1xf32 [.25 1]; 2x1xf32 [1 0]",
     .want = "2x1xf32 [.6931472 1.3862944]"},
    {"accuracy: any of the guesses", &pir_op_accuracy,
     .in = "2x2xf32 random; 2x2xi64 [3 4 5 6]; 2x1xi64 [4 4]", .want = "f32 [.5]; i32 [1]; i32 [2]"},
    {"accuracy: too few labels", &pir_op_accuracy, .in = "2x2xf32 random; 2x2xi64 [3 4 5 6]; 1x1xi64 [4]",
     .error = "label"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
