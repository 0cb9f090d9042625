/* Softmax and its logarithm. The answers are worked by hand. */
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

};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
