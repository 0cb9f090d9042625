#include "generated/kernels.h"
#include "kernels/cpu/elements.h"
#include "kernels/cpu/picks.h"

static pir_status gather_along(pir_context *ctx, const pir_tensor *x, const pir_tensor *index, int64_t axis,
                               pir_tensor *out, pir_error *err) {
    pir_picks picks;
    PIR_CHECK(pir_picks_along(ctx, &x->type, index, axis, &picks, err));
    return pir_gather(ctx, out, x, &picks);
}

pir_status pir_gather_any_portable(pir_context *ctx, const pir_gather_args *a, pir_error *err) {
    return gather_along(ctx, a->x, a->index, pir_int_at(a->axis, 0), a->out, err);
}

pir_status pir_index_select_any_portable(pir_context *ctx, const pir_index_select_args *a, pir_error *err) {
    return gather_along(ctx, a->x, a->index, a->axis, a->out, err);
}

pir_status pir_gather_nd_any_portable(pir_context *ctx, const pir_gather_nd_args *a, pir_error *err) {
    pir_picks picks;
    PIR_CHECK(pir_picks_by_rows(ctx, &a->x->type, a->index, &picks, err));
    return pir_gather(ctx, a->out, a->x, &picks);
}

pir_status pir_take_along_axis_any_portable(pir_context *ctx, const pir_take_along_axis_args *a,
                                            pir_error *err) {
    pir_picks picks;
    PIR_CHECK(pir_picks_in_place(ctx, &a->arr->type, a->indices, a->axis, &picks, err));
    return pir_gather(ctx, a->out, a->arr, &picks);
}

pir_status pir_index_sample_any_portable(pir_context *ctx, const pir_index_sample_args *a, pir_error *err) {
    return pir_take_along_axis_any_portable(
        ctx, &(pir_take_along_axis_args){.arr = a->x, .indices = a->index, .axis = 1, .out = a->out}, err);
}

pir_status pir_masked_select_any_portable(pir_context *ctx, const pir_masked_select_args *a, pir_error *err) {
    pir_type common;
    pir_tensor x, mask;
    pir_picks picks;
    PIR_CHECK(pir_broadcast_types(&a->x->type, &a->mask->type, &common, err));
    PIR_CHECK(pir_broadcast_copy(ctx, a->x, &common, &x, err));
    PIR_CHECK(pir_broadcast_copy(ctx, a->mask, &common, &mask, err));
    PIR_CHECK(pir_picks_where(ctx, &mask, &picks, err));
    PIR_CHECK(pir_result_allocate(ctx, a->out, &PIR_TYPE(x.type.dtype, (int64_t)picks.count), err));
    return pir_gather(ctx, a->out, &x, &picks);
}

pir_status pir_nonzero_any_portable(pir_context *ctx, const pir_nonzero_args *a, pir_error *err) {
    const pir_type *type = &a->condition->type;
    pir_picks picks;
    PIR_CHECK(pir_picks_where(ctx, a->condition, &picks, err));
    PIR_CHECK(pir_result_allocate(ctx, a->out, &PIR_TYPE(PIR_I64, (int64_t)picks.count, type->rank), err));
    int64_t *row = a->out->data;
    for (size_t i = 0; i < picks.count; i++, row += type->rank) {
        int64_t rest = (int64_t)picks.at[i];
        for (int axis = type->rank - 1; axis >= 0; axis--) {
            row[axis] = rest % type->dims[axis];
            rest /= type->dims[axis];
        }
    }
    return PIR_OK;
}

pir_status pir_one_hot_any_portable(pir_context *ctx, const pir_one_hot_args *a, pir_error *err) {
    int64_t classes = pir_dim(a->out, -1);
    float *row = a->out->data;
    pir_fill(a->out, 0);
    for (size_t i = 0, count = pir_count(a->x); i < count; i++, row += classes) {
        int64_t label = pir_int_at(a->x, i);
        PIR_REQUIRE(err, label >= 0 && label < classes, "%" PRId64 " is not one of %" PRId64 " classes",
                    label, classes);
        row[label] = 1;
    }
    return PIR_OK;
}
