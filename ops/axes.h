/* What the rules of ops that add, remove and resize axes share. */
#ifndef PIR_OPS_AXES_H
#define PIR_OPS_AXES_H

#include "ops/rules.h"

/* Makes `axis` of the result a new dimension. A type of unknown rank stays as it is. */
pir_status pir_insert_dim(pir_type *type, int64_t axis, int64_t dim, pir_error *err);
void pir_remove_dim(pir_type *type, int axis);

/* As pir_check_axis, for ops that need a real axis: a 0-D tensor has none. */
pir_status pir_check_real_axis(int64_t axis, const pir_type *type, int *normalized, pir_error *err);

/* Takes away the LoD that `out` has from `x` if their rows differ, since it would no longer fit. */
void pir_drop_stale_lod(const pir_tensor *x, pir_tensor *out);

#endif
