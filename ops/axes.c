#include "ops/axes.h"

pir_status pir_insert_dim(pir_type *type, int64_t axis, int64_t dim, pir_error *err) {
    if (type->rank < 0) return PIR_OK;
    PIR_REQUIRE(err, type->rank < PIR_MAX_RANK, "the result would be over the limit of %d axes",
                PIR_MAX_RANK);
    int at;
    PIR_CHECK(pir_check_axis(axis, type->rank + 1, &at, err));
    for (int i = type->rank++; i > at; i--) type->dims[i] = type->dims[i - 1];
    type->dims[at] = dim;
    return PIR_OK;
}

void pir_remove_dim(pir_type *type, int axis) {
    type->rank--;
    for (int i = axis; i < type->rank; i++) type->dims[i] = type->dims[i + 1];
}

pir_status pir_check_real_axis(int64_t axis, const pir_type *type, int *normalized, pir_error *err) {
    PIR_REQUIRE(err, type->rank != 0, "a 0-D tensor has no axis %" PRId64, axis);
    return pir_check_axis(axis, type->rank, normalized, err);
}

void pir_drop_stale_lod(const pir_tensor *x, pir_tensor *out) {
    if (x->type.rank <= 0 || out->type.rank <= 0 || x->type.dims[0] != out->type.dims[0]) out->lod = NULL;
}
