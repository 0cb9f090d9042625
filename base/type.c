#include "base/type.h"

#include <inttypes.h>
#include <stdio.h>

pir_type pir_type_of_rank(pir_dtype dtype, int rank) {
    pir_type type = {.dtype = dtype, .rank = rank};
    for (int i = 0; i < PIR_MAX_RANK; i++) type.dims[i] = PIR_UNKNOWN;
    return type;
}

bool pir_type_is_static(const pir_type *type) {
    for (int i = 0; i < type->rank; i++)
        if (type->dims[i] < 0) return false;
    return type->rank >= 0;
}

bool pir_type_equal(const pir_type *a, const pir_type *b) {
    if (a->dtype != b->dtype || a->rank != b->rank || a->is_array != b->is_array) return false;
    for (int i = 0; i < a->rank; i++)
        if (a->dims[i] != b->dims[i]) return false;
    return true;
}

bool pir_type_compatible(const pir_type *a, const pir_type *b) {
    if (a->dtype != b->dtype || a->is_array != b->is_array) return false;
    if (a->rank < 0 || b->rank < 0) return true;
    if (a->rank != b->rank) return false;
    for (int i = 0; i < a->rank; i++)
        if (a->dims[i] >= 0 && b->dims[i] >= 0 && a->dims[i] != b->dims[i]) return false;
    return true;
}

pir_type pir_type_join(const pir_type *a, const pir_type *b) {
    pir_type joined = pir_type_of_rank(a->dtype, a->rank == b->rank ? a->rank : PIR_UNKNOWN);
    joined.is_array = a->is_array;
    for (int i = 0; i < joined.rank; i++)
        if (a->dims[i] == b->dims[i]) joined.dims[i] = a->dims[i];
    return joined;
}

pir_status pir_type_check(const pir_type *type, pir_error *err) {
    PIR_REQUIRE(err, type->rank >= PIR_UNKNOWN && type->rank <= PIR_MAX_RANK,
                "rank %d is outside the limit of 0 to %d", type->rank, PIR_MAX_RANK);
    int64_t count = 1; /* zeros are left out, so that a product of some of the dimensions is safe too */
    for (int i = 0; i < type->rank; i++) {
        int64_t dim = type->dims[i];
        PIR_REQUIRE(err, dim >= PIR_UNKNOWN, "dimension %d is negative: %" PRId64, i, dim);
        PIR_REQUIRE(err,
                    dim <= 0 || (!__builtin_mul_overflow(count, dim, &count) && count <= PIR_MAX_ELEMENTS),
                    "%s is over the limit of %" PRId64 " elements", PIR_DESCRIBE(type), PIR_MAX_ELEMENTS);
    }
    return PIR_OK;
}

int64_t pir_type_product(const pir_type *type, int from, int to) {
    uint64_t product = 1; /* unsigned, since a type may not have been checked yet */
    bool known = true;
    for (int i = from; i < to; i++) {
        if (type->dims[i] == 0) return 0;
        known &= type->dims[i] > 0;
        product *= (uint64_t)type->dims[i];
    }
    return known ? (int64_t)product : PIR_UNKNOWN;
}

int64_t pir_type_count(const pir_type *type) {
    return type->rank < 0 ? PIR_UNKNOWN : pir_type_product(type, 0, type->rank);
}

pir_type_text pir_type_describe(const pir_type *type) {
    pir_type_text out;
    char *at = out.text, *end = out.text + sizeof out.text;
    at += snprintf(at, (size_t)(end - at), "%s%s [%s", type->is_array ? "array of " : "",
                   pir_dtype_name(type->dtype), type->rank < 0 ? "..." : "");
    for (int i = 0; i < type->rank && i < PIR_MAX_RANK; i++) {
        const char *comma = i ? ", " : "";
        if (type->dims[i] == PIR_UNKNOWN)
            at += snprintf(at, (size_t)(end - at), "%s?", comma);
        else
            at += snprintf(at, (size_t)(end - at), "%s%" PRId64, comma, type->dims[i]);
    }
    snprintf(at, (size_t)(end - at), "]");
    return out;
}
