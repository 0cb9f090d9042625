/* What the shape rules of linear algebra share with their kernels. */
#ifndef PIR_OPS_LINEAR_ALGEBRA_H
#define PIR_OPS_LINEAR_ALGEBRA_H

#include "generated/ops.h"
#include "ops/rules.h"

/* An `axis` of 9, which no tensor has, stands for the first whose dimension is, or may be, 3. */
int64_t pir_cross_axis(const pir_cross_args *a);

#endif
