/* On one rank, the counts that a mixture of experts refuses. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

#define ROWS "3x2xf32 random;"

static const pir_op_case cases[] = {
    {"more rows than there are", &pir_op_global_scatter, "", ROWS "2xi64 [2 2]; 2xi64 [2 2]",
     .error = "the counts send 4 rows, but x has 3"},
    {"a negative count", &pir_op_global_gather, "", ROWS "2xi64 [4 -1]; 2xi64 [1 2]",
     .error = "a count of rows is -1"},
    {"too many experts", &pir_op_global_scatter, "", ROWS "1025xi64 random; 1025xi64 random",
     .error = "1025 experts, over the limit of 1024"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
