/* The type of a tensor: its dtype and dimensions, any of which may be unknown before a run. */
#ifndef PIR_BASE_TYPE_H
#define PIR_BASE_TYPE_H

#include "base/dtype.h"
#include "base/error.h"
#include "base/limits.h"

#define PIR_UNKNOWN (-1) /* as a rank or a dimension */

typedef struct {
    pir_dtype dtype; /* PIR_UNDEFINED makes this PIR's null type: a result that does not exist */
    int rank;
    int64_t dims[PIR_MAX_RANK];
    bool is_array; /* a tensor array; the other fields describe what its elements have in common */
} pir_type;

/* A type whose dimensions are all unknown. The rank may be PIR_UNKNOWN too. */
pir_type pir_type_of_rank(pir_dtype dtype, int rank);
#define PIR_TYPE(element, ...) \
    ((pir_type){               \
        .dtype = (element), .rank = (int)PIR_COUNT(((int64_t[]){__VA_ARGS__})), .dims = {__VA_ARGS__}})

/* Whether the rank and every dimension are known. */
bool pir_type_is_static(const pir_type *type);
bool pir_type_equal(const pir_type *a, const pir_type *b);
/* Whether they could describe the same tensor. */
bool pir_type_compatible(const pir_type *a, const pir_type *b);
/* The most exact type that describes both. It has the dtype of `a`. */
pir_type pir_type_join(const pir_type *a, const pir_type *b);
/* Refuses a rank, dimension or size past the limits. After it, products of dimensions cannot overflow. */
pir_status pir_type_check(const pir_type *type, pir_error *err);

/* The product of dimensions [from, to): 0 if any is 0, else PIR_UNKNOWN if any is unknown. */
int64_t pir_type_product(const pir_type *type, int from, int to);
/* The number of elements, or PIR_UNKNOWN. */
int64_t pir_type_count(const pir_type *type);

/* For messages: "float32 [1, 3, ?, ?]". The text lives to the end of the full expression. */
typedef struct {
    char text[32 + 22 * PIR_MAX_RANK];
} pir_type_text;
pir_type_text pir_type_describe(const pir_type *type);
#define PIR_DESCRIBE(type) (pir_type_describe(type).text)

#endif
