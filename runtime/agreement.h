/* Whether two results are the same answer. */
#ifndef PIR_RUNTIME_AGREEMENT_H
#define PIR_RUNTIME_AGREEMENT_H

#include "base/tensor.h"

/* For tensors of one dtype and element count: max |a - b| over max |a|. It is infinite if integers differ at
 * all, or if a value that is not finite differs. */
double pir_relative_error(const pir_tensor *a, const pir_tensor *b);

/* Its two halves, for holding one tensor against many. The first leaves out values that are not finite. Past
 * `enough` the second may stop, and give any larger number. */
double pir_largest_magnitude(const pir_tensor *a);
double pir_largest_difference(const pir_tensor *a, const pir_tensor *b, double enough);

#endif
