/* Ops that put elements in order. */
#include "generated/ops.h"
#include "ops/axes.h"

static pir_status check_ordered(const pir_tensor *x, pir_error *err) {
    PIR_REQUIRE(err, x->type.dtype != PIR_C64 && x->type.dtype != PIR_C128, "complex numbers have no order");
    return PIR_OK;
}

static pir_status give_both(const pir_tensor *x, pir_tensor *out, pir_tensor *indices, pir_error *err) {
    indices->type = out->type;
    indices->type.dtype = PIR_I64;
    return check_ordered(x, err);
}

/* `out` is `x` with `k` along the axis, whose number comes back in `at` if it has one. */
static pir_status keep_first(const pir_tensor *x, int64_t axis, int64_t k, pir_tensor *out, int *at,
                             pir_error *err) {
    PIR_REQUIRE(err, k >= 0 || k == PIR_UNKNOWN_INT, "k is %" PRId64, k);
    out->type = x->type;
    if (x->type.rank < 0) return PIR_OK;
    PIR_CHECK(pir_check_axis(axis, x->type.rank, at, err));
    int64_t length = x->type.rank ? x->type.dims[*at] : 1;
    PIR_REQUIRE(err, length < 0 || k <= length, "k is %" PRId64 ", but the axis has size %" PRId64, k,
                length);
    out->type.dims[*at] = k < 0 ? PIR_UNKNOWN : k;
    return PIR_OK;
}

pir_status pir_topk_shape(const pir_topk_args *a, pir_error *err) {
    int axis;
    PIR_CHECK(keep_first(a->x, a->axis, pir_int_at(a->k, 0), a->out, &axis, err));
    PIR_CHECK(give_both(a->x, a->out, a->indices, err));
    pir_drop_stale_lod(a->x, a->out);
    pir_drop_stale_lod(a->x, a->indices);
    return PIR_OK;
}

pir_status pir_kthvalue_shape(const pir_kthvalue_args *a, pir_error *err) {
    int axis = 0;
    PIR_REQUIRE(err, a->k > 0, "k counts from 1, but is %" PRId64, a->k);
    PIR_CHECK(keep_first(a->x, a->axis, a->k, a->out, &axis, err));
    a->out->type.dims[axis] = 1;
    if (!a->keepdim && a->x->type.rank > 0) pir_remove_dim(&a->out->type, axis);
    return give_both(a->x, a->out, a->indices, err);
}

pir_status pir_argsort_shape(const pir_argsort_args *a, pir_error *err) {
    if (a->x->type.rank >= 0) PIR_CHECK(pir_check_axis(a->axis, a->x->type.rank, NULL, err));
    a->out->type = a->x->type;
    return give_both(a->x, a->out, a->indices, err);
}

pir_status pir_searchsorted_shape(const pir_searchsorted_args *a, pir_error *err) {
    const pir_type *sorted = &a->sorted_sequence->type, *values = &a->values->type;
    PIR_CHECK(pir_check_rank(a->sorted_sequence, "sorted_sequence", 1, PIR_MAX_RANK, err));
    PIR_CHECK(check_ordered(a->sorted_sequence, err));
    bool paired = sorted->rank <= 1 || pir_dims_agree(sorted->rank, values->rank);
    for (int axis = 0; paired && axis < sorted->rank - 1; axis++)
        paired = pir_dims_agree(sorted->dims[axis], pir_dim(a->values, axis));
    PIR_REQUIRE(err, paired, "%s and %s must differ only in their last axis", PIR_DESCRIBE(sorted),
                PIR_DESCRIBE(values));
    a->out->type = *values;
    a->out->type.dtype = a->out_int32 ? PIR_I32 : PIR_I64;
    return check_ordered(a->values, err);
}

static pir_status distinct_shapes(const pir_tensor *x, pir_ints axis, pir_dtype dtype, pir_tensor *out,
                                  pir_tensor *inverse, pir_tensor *counts, pir_error *err) {
    PIR_REQUIRE(err, axis.count <= 1, "axis has %zu items, not one or none", axis.count);
    int64_t items = axis.count ? PIR_UNKNOWN : pir_type_count(&x->type);
    out->type = axis.count ? x->type : PIR_TYPE(x->type.dtype, PIR_UNKNOWN);
    if (axis.count && x->type.rank >= 0) {
        int at;
        PIR_CHECK(pir_check_real_axis(axis.at[0], &x->type, &at, err));
        items = x->type.dims[at];
        out->type.dims[at] = PIR_UNKNOWN;
    }
    if (dtype != PIR_I32) dtype = PIR_I64;
    inverse->type = PIR_TYPE(dtype, items);
    counts->type = PIR_TYPE(dtype, PIR_UNKNOWN);
    return check_ordered(x, err);
}

pir_status pir_unique_shape(const pir_unique_args *a, pir_error *err) {
    PIR_CHECK(distinct_shapes(a->x, a->axis, a->dtype, a->out, a->inverse, a->counts, err));
    a->indices->type = a->counts->type;
    return PIR_OK;
}

pir_status pir_unique_consecutive_shape(const pir_unique_consecutive_args *a, pir_error *err) {
    return distinct_shapes(a->x, a->axis, a->dtype, a->out, a->index, a->counts, err);
}
