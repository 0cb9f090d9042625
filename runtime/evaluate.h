#ifndef PIR_RUNTIME_EVALUATE_H
#define PIR_RUNTIME_EVALUATE_H

#include "dialect/ir.h"

/* The pir_evaluator that runs portable kernels. */
pir_status pir_evaluate_op(const pir_op *op, pir_arena *arena, pir_error *err);

#endif
