/* Checks an op's shape and value rules as they run before a model does, with parts of the operands unknown.
 */
#ifndef PIR_TESTS_KERNELS_INFERENCE_CHECK_H
#define PIR_TESTS_KERNELS_INFERENCE_CHECK_H

#include "tests/kernels/op_call.h"

/* Hides one thing after another. Whatever the rules still say must be true of the results of `finished`. */
pir_status check_inference(const pir_op_case *row, const op_call *finished, pir_error *err);

#endif
