/* Whether two results are the same answer. */
#ifndef PIR_RUNTIME_AGREEMENT_H
#define PIR_RUNTIME_AGREEMENT_H

#include "base/tensor.h"

/* For tensors of one dtype and element count: max |a - b| over max |a|. It is infinite if integers differ at
 * all, or if a value that is not finite differs. Past `enough` it may stop and give any larger number. */
double pir_relative_error(const pir_tensor *a, const pir_tensor *b, double enough);

#endif
