#include "ops/slicing.h"

#include "generated/ops.h"
#include "ops/axes.h"

typedef struct {
    int64_t first, count, step;
} span;

static int64_t clamp_bound(int64_t bound, int64_t dim, int64_t step) {
    int64_t lowest = step > 0 ? 0 : -1, highest = dim + lowest;
    if (bound < 0) bound += dim;
    return bound < lowest ? lowest : bound > highest ? highest : bound;
}

static span span_of(int64_t dim, int64_t start, int64_t end, int64_t step) {
    if (dim < 0 || start == PIR_UNKNOWN_INT || end == PIR_UNKNOWN_INT || step == PIR_UNKNOWN_INT)
        return (span){.count = PIR_UNKNOWN};
    int64_t first = clamp_bound(start, dim, step), distance = clamp_bound(end, dim, step) - first;
    if (step < 0) distance = -distance;
    return (span){first, distance > 0 ? (distance - 1) / imaxabs(step) + 1 : 0, step};
}

static pir_status check_bounds(pir_tensors bounds, const char *name, pir_ints axes, pir_error *err) {
    int64_t count = pir_int_array_count(bounds);
    PIR_REQUIRE(err, pir_dims_agree(count, (int64_t)axes.count), "%s has %" PRId64 " items, but axes has %zu",
                name, count, axes.count);
    return PIR_OK;
}

static pir_status find_spans(const pir_type *x, const pir_slicing *s, const bool *dropped, span *spans,
                             pir_error *err) {
    for (int axis = 0; axis < x->rank; axis++) spans[axis] = (span){0, x->dims[axis], 1};
    for (size_t i = 0; i < s->axes.count; i++) {
        int axis;
        PIR_CHECK(pir_check_real_axis(s->axes.at[i], x, &axis, err));
        int64_t start = pir_int_array_at(s->starts, i), end = pir_int_array_at(s->ends, i);
        int64_t step = s->steps ? pir_int_array_at(*s->steps, i) : 1;
        PIR_REQUIRE(err, step != 0, "the step along axis %d is 0", axis);
        if (dropped[axis] && start == -1 && end == 0 && step > 0)
            end = INT64_MAX; /* x[i] is x[i : i + 1], even for -1 */
        spans[axis] = span_of(x->dims[axis], start, end, step);
    }
    return PIR_OK;
}

pir_status pir_part_of(const pir_type *x, pir_slicing slicing, pir_part *part, pir_error *err) {
    PIR_REQUIRE(err, slicing.axes.count <= PIR_MAX_RANK, "axes has %zu items, but the rank is at most %d",
                slicing.axes.count, PIR_MAX_RANK);
    PIR_CHECK(check_bounds(slicing.starts, "starts", slicing.axes, err));
    PIR_CHECK(check_bounds(slicing.ends, "ends", slicing.axes, err));
    if (slicing.steps) PIR_CHECK(check_bounds(*slicing.steps, "steps", slicing.axes, err));
    *part = (pir_part){.type = *x, .placed = x->rank >= 0, .view = pir_view_of(x)};
    if (x->rank < 0) return PIR_OK;
    for (size_t i = 0; i < slicing.dropped.count; i++) {
        int axis;
        PIR_CHECK(pir_check_real_axis(slicing.dropped.at[i], x, &axis, err));
        part->dropped[axis] = true;
    }
    span spans[PIR_MAX_RANK];
    PIR_CHECK(find_spans(x, &slicing, part->dropped, spans, err));
    for (int axis = 0; axis < x->rank; axis++) {
        span taken = spans[axis];
        PIR_REQUIRE(err, !part->dropped[axis] || pir_dims_agree(taken.count, 1),
                    "axis %d of %s is indexed, but the bounds take %" PRId64 " positions, not one", axis,
                    PIR_DESCRIBE(x), taken.count);
        part->placed &= taken.count >= 0;
        part->type.dims[axis] = part->dropped[axis] ? 1 : taken.count;
        pir_view_narrow(&part->view, axis, taken.first, taken.count, taken.step);
    }
    return PIR_OK;
}

static pir_type without_dropped(const pir_part *part) {
    pir_type type = part->type;
    for (int axis = type.rank - 1; axis >= 0; axis--)
        if (part->dropped[axis]) pir_remove_dim(&type, axis);
    return type;
}

pir_status pir_spread_over(const pir_part *part, pir_ints none_axes, const pir_type *value, pir_view *view,
                           pir_error *err) {
    *view = (pir_view){.rank = part->type.rank};
    if (part->type.rank < 0) return PIR_OK;
    pir_view dense = pir_view_of(value);
    int left = value->rank; /* its axes are matched from the last */
    size_t nones = none_axes.count;
    bool fits = true;
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        for (; nones && none_axes.at[nones - 1] > axis; nones--)
            if (left > 0) fits &= pir_dims_agree(value->dims[--left], 1);
        view->dims[axis] = part->type.dims[axis];
        if (part->dropped[axis] || left <= 0 || value->dims[--left] == 1) continue;
        fits &= pir_dims_agree(value->dims[left], view->dims[axis]);
        view->strides[axis] = dense.strides[left];
    }
    while (left > 0) fits &= pir_dims_agree(value->dims[--left], 1);
    pir_type target = without_dropped(part);
    PIR_REQUIRE(err, fits, "the value, %s, does not broadcast to the slice, %s", PIR_DESCRIBE(value),
                PIR_DESCRIBE(&target));
    return PIR_OK;
}

pir_status pir_listed_type(pir_dtype dtype, pir_ints shape, size_t count, pir_type *type, pir_error *err) {
    PIR_REQUIRE(err, shape.count <= PIR_MAX_RANK, "shape has %zu items, but the rank is at most %d",
                shape.count, PIR_MAX_RANK);
    *type = pir_type_of_rank(dtype, (int)shape.count);
    for (int axis = 0; axis < type->rank; axis++) type->dims[axis] = shape.at[axis];
    PIR_CHECK(pir_type_check(type, err));
    PIR_REQUIRE(err, pir_type_is_static(type) && pir_type_count(type) == (int64_t)count,
                "%zu values do not fill %s", count, PIR_DESCRIBE(type));
    return PIR_OK;
}

static pir_status read_shape(const pir_tensor *x, pir_slicing slicing, pir_tensor *out, pir_error *err) {
    pir_part part;
    PIR_CHECK(pir_part_of(&x->type, slicing, &part, err));
    out->type = without_dropped(&part);
    pir_drop_stale_lod(x, out);
    return PIR_OK;
}

static void read_values(const pir_tensor *x, pir_slicing slicing, pir_tensor *out) {
    pir_part part;
    if (pir_part_of(&x->type, slicing, &part, NULL) == PIR_OK && part.placed)
        pir_know_view(out, x, &part.view);
}

pir_status pir_slice_shape(const pir_slice_args *a, pir_error *err) {
    return read_shape(a->input, PIR_SLICE_OF(a), a->out, err);
}

void pir_slice_values(const pir_slice_args *a) {
    read_values(a->input, PIR_SLICE_OF(a), a->out);
}

pir_status pir_strided_slice_shape(const pir_strided_slice_args *a, pir_error *err) {
    return read_shape(a->x, PIR_STRIDED_SLICE_OF(a), a->out, err);
}

void pir_strided_slice_values(const pir_strided_slice_args *a) {
    read_values(a->x, PIR_STRIDED_SLICE_OF(a), a->out);
}

pir_status pir_slice_grad_shape(const pir_slice_grad_args *a, pir_error *err) {
    pir_part part;
    PIR_CHECK(pir_part_of(&a->input->type, PIR_SLICE_OF(a), &part, err));
    PIR_CHECK(pir_check_dtype(a->out_grad, "out_grad", part.type.dtype, err));
    a->input_grad->type = a->input->type;
    return pir_check_count(a->out_grad, "out_grad", pir_type_count(&part.type), err);
}

static pir_status write_shape(const pir_tensor *x, pir_slicing slicing, pir_ints none_axes,
                              const pir_type *value, pir_tensor *out, pir_error *err) {
    pir_part part;
    pir_view spread;
    PIR_CHECK(pir_part_of(&x->type, slicing, &part, err));
    out->type = x->type;
    return pir_spread_over(&part, none_axes, value, &spread, err);
}

pir_status pir_set_value_shape(const pir_set_value_args *a, pir_error *err) {
    pir_type value;
    PIR_CHECK(pir_listed_type(a->x->type.dtype, a->shape, a->values.count, &value, err));
    return write_shape(a->x, PIR_TARGET_OF(a), a->none_axes, &value, a->out, err);
}

pir_status pir_set_value_with_tensor_shape(const pir_set_value_with_tensor_args *a, pir_error *err) {
    PIR_CHECK(pir_check_dtype(a->values, "values", a->x->type.dtype, err));
    return write_shape(a->x, PIR_TARGET_OF(a), a->none_axes, &a->values->type, a->out, err);
}
