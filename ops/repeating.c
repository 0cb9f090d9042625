/* Ops that repeat a tensor's elements. */
#include "generated/ops.h"
#include "ops/axes.h"

/* `target` is matched with `x` from the last axis. A size of -1 keeps that of `x`. */
static pir_status expand_to(const pir_tensor *x, const pir_axis_ints *target, pir_tensor *out,
                            pir_error *err) {
    out->type = pir_type_of_rank(x->type.dtype, target->count);
    PIR_REQUIRE(err, target->count < 0 || x->type.rank <= target->count, "cannot expand %s to %d axes",
                PIR_DESCRIBE(&x->type), target->count);
    for (int back = 1; back <= target->count; back++) {
        int64_t size = target->at[target->count - back];
        bool is_new = x->type.rank >= 0 && back > x->type.rank;
        int64_t dim = is_new ? 1 : pir_dim(x, -back);
        if (size == PIR_UNKNOWN_INT)
            size = dim == 1 ? PIR_UNKNOWN : dim;
        else if (size == -1 && !is_new)
            size = dim;
        else
            PIR_REQUIRE(err, size >= 0 && (dim == 1 || pir_dims_agree(dim, size)),
                        "cannot expand axis %d of %s to %" PRId64, -back, PIR_DESCRIBE(&x->type), size);
        out->type.dims[target->count - back] = size;
    }
    pir_drop_stale_lod(x, out);
    return PIR_OK;
}

pir_status pir_expand_shape(const pir_expand_args *a, pir_error *err) {
    pir_axis_ints shape;
    PIR_CHECK(pir_read_axis_ints(a->shape, "shape", &shape, err));
    return expand_to(a->x, &shape, a->out, err);
}

/* `y` counts only if `target_shape` is incomplete. */
pir_status pir_expand_as_shape(const pir_expand_as_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->target_shape.count <= PIR_MAX_RANK,
                "target_shape has %zu items, but the rank is at most %d", a->target_shape.count,
                PIR_MAX_RANK);
    pir_axis_ints target = {.count = (int)a->target_shape.count};
    bool complete = target.count > 0;
    for (int i = 0; i < target.count; i++) {
        target.at[i] = a->target_shape.at[i];
        PIR_REQUIRE(err, target.at[i] >= -1, "target_shape holds %" PRId64, target.at[i]);
        complete &= target.at[i] >= 0;
    }
    if (a->y && !complete) {
        target.count = a->y->type.rank;
        for (int i = 0; i < target.count; i++)
            target.at[i] = pir_dim(a->y, i) < 0 ? PIR_UNKNOWN_INT : pir_dim(a->y, i);
    }
    return expand_to(a->x, &target, a->out, err);
}

pir_status pir_tile_shape(const pir_tile_args *a, pir_error *err) {
    const pir_type *x = &a->x->type;
    pir_axis_ints times;
    PIR_CHECK(pir_read_axis_ints(a->repeat_times, "repeat_times", &times, err));
    int rank = x->rank < 0 || times.count < 0 ? PIR_UNKNOWN : x->rank > times.count ? x->rank : times.count;
    a->out->type = pir_type_of_rank(x->dtype, rank);
    for (int back = 1; back <= rank; back++) {
        int64_t count = back <= times.count ? times.at[times.count - back] : 1;
        PIR_REQUIRE(err, count >= 0 || count == PIR_UNKNOWN_INT, "repeat_times holds %" PRId64, count);
        a->out->type.dims[rank - back] = pir_dim_mul(back <= x->rank ? pir_dim(a->x, -back) : 1, count);
    }
    pir_drop_stale_lod(a->x, a->out);
    return PIR_OK;
}

static pir_status give_all(pir_tensors inputs, pir_type type, pir_tensors out, pir_error *err) {
    PIR_REQUIRE(err, inputs.count == out.count, "there are %zu operands, but %zu results", inputs.count,
                out.count);
    for (size_t i = 0; i < out.count; i++) {
        type.dtype = inputs.at[i]->type.dtype;
        out.at[i]->type = type;
    }
    return PIR_OK;
}

pir_status pir_meshgrid_shape(const pir_meshgrid_args *a, pir_error *err) {
    pir_type grid = {0};
    for (size_t i = 0; i < a->inputs.count; i++) {
        PIR_CHECK(pir_check_rank(a->inputs.at[i], "each input", 0, 1, err));
        PIR_CHECK(pir_insert_dim(&grid, -1, pir_type_count(&a->inputs.at[i]->type), err));
    }
    return give_all(a->inputs, grid, a->out, err);
}

pir_status pir_broadcast_tensors_shape(const pir_broadcast_tensors_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->input.count > 0, "input holds no tensors");
    pir_type common = a->input.at[0]->type;
    for (size_t i = 1; i < a->input.count; i++)
        PIR_CHECK(pir_broadcast_types(&common, &a->input.at[i]->type, &common, err));
    return give_all(a->input, common, a->out, err);
}

pir_status pir_repeat_interleave_shape(const pir_repeat_interleave_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->repeats >= 0, "repeats is %" PRId64, a->repeats);
    a->out->type = a->x->type;
    if (a->x->type.rank < 0) return PIR_OK;
    int axis;
    PIR_CHECK(pir_check_real_axis(a->axis, &a->x->type, &axis, err));
    a->out->type.dims[axis] = pir_dim_mul(a->x->type.dims[axis], a->repeats);
    return PIR_OK;
}

pir_status
pir_repeat_interleave_with_tensor_index_shape(const pir_repeat_interleave_with_tensor_index_args *a,
                                              pir_error *err) {
    PIR_CHECK(pir_check_indices(a->repeats, "repeats", err));
    a->out->type = a->x->type;
    if (a->x->type.rank < 0) return PIR_OK;
    int axis;
    PIR_CHECK(pir_check_real_axis(a->axis, &a->x->type, &axis, err));
    a->out->type.dims[axis] = PIR_UNKNOWN;
    return pir_check_count(a->repeats, "repeats", a->x->type.dims[axis], err);
}
