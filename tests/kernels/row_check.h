/* Judging one run of a row, on the CPU or a device. */
#ifndef PIR_TESTS_KERNELS_ROW_CHECK_H
#define PIR_TESTS_KERNELS_ROW_CHECK_H

#include "tests/kernels/op_call.h"

/* Applies the shape rule and finds the portable kernel, if the op needs one. */
pir_status plan_call(const op_call *call, const pir_kernel **kernel, pir_error *err);
/* For tests that judge the results themselves: runs the best kernel up to `isa`, and fails the test if it
 * fails or strays. */
op_call *run_call(op_call *call, pir_isa isa, size_t threads);
/* Whether `status` is a failure whose message, which is in `err`, has that part. */
pir_status check_refusal(pir_status status, const char *part, pir_error *err);
/* Runs the kernel, and checks it against the row, or against the results of `reference` if there is one. */
pir_status check_run(const pir_op_case *row, op_call *call, const pir_kernel *kernel, const op_manner *manner,
                     const op_call *reference, pir_error *err);
/* The same in each manner that the kernel accepts, if any, which sets `ran`. */
pir_status check_in_every_manner(const pir_op_case *row, const pir_kernel *kernel, const op_call *reference,
                                 bool *ran, pir_error *err);

#endif
