/* Ops that read or write the elements that a tensor of indices, or a mask, picks. */
#ifndef PIR_OPS_INDEXING_H
#define PIR_OPS_INDEXING_H

#include "ops/rules.h"

/* What becomes of an element and the values that are written to it. */
typedef enum {
    PIR_COMBINE_ASSIGN,
    PIR_COMBINE_ADD,
    PIR_COMBINE_MULTIPLY,
    PIR_COMBINE_MEAN,
    PIR_COMBINE_MAX,
    PIR_COMBINE_MIN,
} pir_combiner;

pir_status pir_find_combiner(const char *name, pir_combiner *combiner, pir_error *err);

/* Gives the type of the part of `x` that index_put writes, and checks that `value` broadcasts to it.
 * `indices` is the broadcast of all of them, in which a mask counts as a list of the places where it is true.
 */
pir_status pir_check_put_value(const pir_type *x, int indexed_axes, const pir_type *indices,
                               const pir_tensor *value, pir_type *part, pir_error *err);

#endif
