/* Laying tensors side by side, for the ops that take them from a list and the one that takes an array. */
#ifndef PIR_OPS_JOINING_H
#define PIR_OPS_JOINING_H

#include "ops/rules.h"

/* Checks that `next` has the dtype and dimensions of `common`, and adds to that what `next` knows of them. */
pir_status pir_agree_on_type(pir_type *common, const pir_type *next, pir_error *err);
/* The same, but their sizes along `axis`, which may be PIR_UNKNOWN_INT, are summed. */
pir_status pir_append_type(pir_type *joined, const pir_type *next, int64_t axis, pir_error *err);

#endif
