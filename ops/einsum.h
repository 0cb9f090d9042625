/* What an einsum equation means for its operands. Like Paddle's op, ours takes one or two of them. */
#ifndef PIR_OPS_EINSUM_H
#define PIR_OPS_EINSUM_H

#include "generated/ops.h"
#include "ops/rules.h"

enum { PIR_EINSUM_X, PIR_EINSUM_Y, PIR_EINSUM_OUT, PIR_EINSUM_TERMS };

/* An index of the sum: a letter, or one of the dimensions that "..." stands for. */
typedef struct {
    char label;
    int64_t size;
    bool in[PIR_EINSUM_TERMS];
    size_t step[PIR_EINSUM_TERMS]; /* in each dense tensor; 0 where it is absent or broadcast */
} pir_einsum_index;

typedef struct {
    pir_einsum_index indices[2 * PIR_MAX_RANK];
    size_t count;
    pir_type out;
    char equation[PIR_EINSUM_TERMS *
                  (PIR_MAX_RANK + 2)]; /* in letters alone, with "->"; "" if a rank is unknown */
} pir_einsum;

pir_status pir_einsum_geometry(const pir_einsum_args *a, pir_einsum *sum, pir_error *err);

#endif
