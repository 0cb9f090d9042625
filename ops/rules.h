/* What shape rules share, and kernels use to read the same arguments.
 *
 * A rule runs when a program is built, when it is planned and, if it left anything unknown, just before the
 * kernel. So any rank, dimension or operand content may be unknown: it checks what is known and says what it
 * can. A kernel only ever sees operands that its rule accepted with everything known. */
#ifndef PIR_OPS_RULES_H
#define PIR_OPS_RULES_H

#include <inttypes.h>
#include <string.h>

#include "ops/def.h"

#define PIR_UNKNOWN_INT INT64_MIN /* an element whose value is not known yet */
#define PIR_MAX_TRACKED 64        /* value rules run for results of at most this many elements */

static inline bool pir_is(const char *text, const char *expected) {
    return strcmp(text, expected) == 0;
}

bool pir_element_known(const pir_tensor *tensor, size_t index);
/* An element as an integer, or PIR_UNKNOWN_INT. Element 0 is the value of a mutable Scalar. */
int64_t pir_int_at(const pir_tensor *tensor, size_t index);
/* An element that is known, as a real number. */
double pir_real_at(const pir_tensor *tensor, size_t index);

/* A mutable IntArray: its length or PIR_UNKNOWN, and an item or PIR_UNKNOWN_INT. */
int64_t pir_int_array_count(pir_tensors array);
int64_t pir_int_array_at(pir_tensors array, size_t index);

/* A mutable IntArray with at most one item for each axis. */
typedef struct {
    int count; /* or PIR_UNKNOWN */
    int64_t at[PIR_MAX_RANK];
    bool known; /* the count and every item */
} pir_axis_ints;
/* Fails, naming it, if it is longer than that. Kernels may ignore the status, which their rule has seen. */
pir_status pir_read_axis_ints(pir_tensors array, const char *name, pir_axis_ints *ints, pir_error *err);

/* For value rules: each makes one element of `out` known. Copying an unknown element leaves it unknown. */
void pir_know_int(pir_tensor *out, size_t index, int64_t value);
void pir_know_real(pir_tensor *out, size_t index, double value);
void pir_know_copy(pir_tensor *out, size_t index, const pir_tensor *from, size_t from_index);

/* Checks an axis against a known rank and makes it non-negative. A 0-D tensor has the axes -1 and 0. */
pir_status pir_check_axis(int64_t axis, int rank, int *normalized, pir_error *err);
/* The same for an axis that has been checked. */
static inline int pir_axis(int64_t axis, int rank) {
    return (int)(axis >= 0 ? axis : rank > 0 ? axis + rank : 0);
}

/* Dimension `axis` (negative: from the end), or PIR_UNKNOWN if the rank is unknown. */
static inline int64_t pir_dim(const pir_tensor *tensor, int axis) {
    return tensor->type.rank < 0 ? PIR_UNKNOWN
                                 : tensor->type.dims[axis < 0 ? axis + tensor->type.rank : axis];
}

static inline bool pir_dims_agree(int64_t a, int64_t b) {
    return a < 0 || b < 0 || a == b;
}

/* Of two dimensions that agree, the one that is known. */
static inline int64_t pir_dim_known(int64_t a, int64_t b) {
    return a < 0 ? b : a;
}

/* These give PIR_UNKNOWN for an unknown operand. Overflow saturates, for the limit on elements to refuse. */
int64_t pir_dim_add(int64_t a, int64_t b);
int64_t pir_dim_mul(int64_t a, int64_t b);

/* These pass what is unknown or absent, and name the operand when they fail. */
pir_status pir_check_rank(const pir_tensor *tensor, const char *name, int lowest, int highest,
                          pir_error *err);
pir_status pir_check_dtype(const pir_tensor *tensor, const char *name, pir_dtype dtype, pir_error *err);
pir_status pir_check_indices(const pir_tensor *tensor, const char *name, pir_error *err); /* int32 or int64 */
pir_status pir_check_count(const pir_tensor *tensor, const char *name, int64_t count, pir_error *err);
/* The dtype, rank and dimensions of `expected`. */
pir_status pir_check_type(const pir_tensor *tensor, const char *name, const pir_type *expected,
                          pir_error *err);

/* NumPy's broadcasting. The result has the dtype of `a`. */
pir_status pir_broadcast_types(const pir_type *a, const pir_type *b, pir_type *out, pir_error *err);

/* A tensor seen as [outer, length, inner] around one axis. Lane i's elements are `inner` apart. */
typedef struct {
    size_t outer, length, inner;
} pir_lanes;
pir_lanes pir_lanes_along(const pir_type *type, int64_t axis);

static inline size_t pir_lane_start(pir_lanes lanes, size_t lane) {
    return lane / lanes.inner * lanes.length * lanes.inner + lane % lanes.inner;
}

#endif
