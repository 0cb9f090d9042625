/* Runs table rows on every kernel variant of an op that this processor has, and on the test device. */
#ifndef PIR_TESTS_KERNELS_HARNESS_H
#define PIR_TESTS_KERNELS_HARNESS_H

#include "ops/def.h"
#include "tests/support.h"

/* `in` and `want` are spelt as tests/tensor_text.h says. Ports are in PIR's order, mutable attributes last.
 * "-" is an absent operand, or a result that is not checked. A result with no content has only its type
 * checked. A list result has as many tensors as `want` gives it, also in a row with an `error`: "-,-,-" is
 * three. */
typedef struct {
    const char *name;
    const pir_op_def *op;
    const char *attrs; /* as in the text form: axis:-1,mode:"all",strides:[1,1] */
    const char *in;
    const char *want;  /* from outside our code: worked by hand, or by NumPy or Paddle */
    const char *error; /* instead of `want`: a part of the message */
} pir_op_case;

/* Adds one test for each row. Besides the values, it checks that the kernel reads and writes only inside its
 * tensors and leaves the operands alone, the op's `storage` promises, and that with dimensions, ranks or
 * content unknown the shape rule still gives types that fit. */
void add_op_cases(TCase *tests, const pir_op_case *cases, size_t count);

/* Runs a row that has no `want` on every tuned kernel and compares each with the portable one.
 * tuned_coverage_test.c requires this of each tuned kernel: on five shapes, one with odd channels. */
void check_against_portable(const pir_op_case *row);

#endif
