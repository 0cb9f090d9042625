/* Reading the sequences that a LoD, or a tensor of lengths, cuts out of a tensor's rows. */
#ifndef PIR_OPS_SEQUENCE_H
#define PIR_OPS_SEQUENCE_H

#include "ops/rules.h"

/* For rules: the number of innermost sequences, or PIR_UNKNOWN. */
int64_t pir_sequence_count(const pir_tensor *tensor);
/* The type of `tensor` with another first dimension. */
pir_type pir_type_with_rows(const pir_tensor *tensor, int64_t rows);
/* For rules: the check of pir_check_type against [rows, columns], either of which may be unknown. */
pir_status pir_check_matrix(const pir_tensor *tensor, const char *name, pir_dtype dtype, int64_t rows,
                            int64_t columns, pir_error *err);

/* For kernels: the innermost sequences. It fails, with advice, unless there is a LoD that fits the rows. */
pir_status pir_sequences_of(const pir_tensor *tensor, const char *name, pir_offsets *sequences,
                            pir_error *err);
/* For kernels: an element of a tensor of lengths, which must lie in [0, longest]. */
pir_status pir_length_at(const pir_tensor *lengths, size_t index, int64_t longest, size_t *length,
                         pir_error *err);

static inline size_t pir_sequence_start(pir_offsets sequences, size_t index) {
    return (size_t)sequences.at[index];
}

static inline size_t pir_sequence_length(pir_offsets sequences, size_t index) {
    return (size_t)(sequences.at[index + 1] - sequences.at[index]);
}

/* The number of elements under each index of the first axis. */
static inline size_t pir_row_width(const pir_tensor *tensor) {
    return (size_t)pir_type_product(&tensor->type, 1, tensor->type.rank);
}

typedef enum {
    PIR_SEQUENCE_AVERAGE,
    PIR_SEQUENCE_SUM,
    PIR_SEQUENCE_SQRT, /* the sum over the square root of the length */
    PIR_SEQUENCE_MAX,
    PIR_SEQUENCE_FIRST,
    PIR_SEQUENCE_LAST,
    PIR_SEQUENCE_POOL_UNKNOWN,
} pir_sequence_pooling;

pir_sequence_pooling pir_sequence_pooling_named(const char *name);

/* The position of `name` among `names`, or `count`. */
size_t pir_name_position(const char *name, const char *const *names, size_t count);

#endif
