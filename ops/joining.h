/* Laying tensors side by side, for the ops that take them from a list and the one that takes an array. */
#ifndef PIR_OPS_JOINING_H
#define PIR_OPS_JOINING_H

#include "ops/rules.h"

/* Both check that the pieces fit together. The axis of the first may be PIR_UNKNOWN_INT. */
pir_status pir_concatenated_type(pir_tensors pieces, int64_t axis, pir_type *type, pir_error *err);
pir_status pir_stacked_type(pir_tensors pieces, int64_t axis, pir_type *type, pir_error *err);

#endif
