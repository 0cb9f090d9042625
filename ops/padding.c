#include "ops/padding.h"

#include "ops/axes.h"
#include "ops/rearranging.h"

pir_status pir_pad_shape(const pir_pad_args *a, pir_error *err) {
    size_t rank = a->paddings.count / 2;
    PIR_REQUIRE(
        err,
        a->paddings.count % 2 == 0 && rank <= PIR_MAX_RANK && pir_dims_agree(a->x->type.rank, (int64_t)rank),
        "paddings has %zu items, not two for each axis of %s", a->paddings.count, PIR_DESCRIBE(&a->x->type));
    a->out->type = pir_type_of_rank(a->x->type.dtype, (int)rank);
    for (size_t axis = 0; axis < rank; axis++) {
        int64_t margins = pir_dim_add(a->paddings.at[2 * axis], a->paddings.at[2 * axis + 1]);
        PIR_REQUIRE(err, margins >= 0, "the paddings of axis %zu must not be negative", axis);
        a->out->type.dims[axis] = pir_dim_add(pir_dim(a->x, (int)axis), margins);
    }
    pir_drop_stale_lod(a->x, a->out);
    return PIR_OK;
}

static pir_status find_mode(const char *name, pir_pad_mode *mode, pir_error *err) {
    static const char *const names[] = {"constant", "reflect", "replicate", "circular"};
    for (*mode = PIR_PAD_CONSTANT; *mode <= PIR_PAD_CIRCULAR; ++*mode)
        if (pir_is(name, names[*mode])) return PIR_OK;
    return pir_fail(err, PIR_INVALID, "mode is \"%s\", not constant, reflect, replicate or circular", name);
}

pir_status pir_pad3d_margins(const pir_pad3d_args *a, pir_margins *margins, pir_error *err) {
    *margins = (pir_margins){0};
    PIR_REQUIRE(err, pir_is(a->data_format, "NCDHW") || pir_is(a->data_format, "NDHWC"),
                "data_format is \"%s\", not NCDHW or NDHWC", a->data_format);
    int64_t count = pir_int_array_count(a->paddings);
    PIR_REQUIRE(err, pir_dims_agree(count, 6), "paddings has %" PRId64 " items, not 6", count);
    size_t columns = pir_ends_in_channels(a->data_format) ? 3 : 4;
    for (size_t i = 0; i < 6; i++) { /* the columns' come first */
        int64_t margin = pir_int_array_at(a->paddings, i);
        PIR_REQUIRE(err, margin == PIR_UNKNOWN_INT || imaxabs(margin) <= PIR_MAX_ELEMENTS,
                    "paddings holds %" PRId64 ", which is over the limit", margin);
        (i % 2 ? margins->after : margins->before)[columns - i / 2] = margin;
    }
    return find_mode(a->mode, &margins->mode, err);
}

static pir_status pad_dim(const pir_margins *margins, int axis, int64_t *dim, pir_error *err) {
    int64_t before = margins->before[axis], after = margins->after[axis],
            widest = before > after ? before : after;
    if (*dim < 0 || before == PIR_UNKNOWN_INT || after == PIR_UNKNOWN_INT) {
        *dim = PIR_UNKNOWN;
        return PIR_OK;
    }
    PIR_REQUIRE(err, *dim + before + after >= 0, "paddings take more than all of axis %d away", axis);
    PIR_REQUIRE(err,
                widest <= 0 || margins->mode == PIR_PAD_CONSTANT ||
                    *dim > (margins->mode == PIR_PAD_REFLECT ? widest : 0),
                "axis %d has size %" PRId64 ", too small to fill a margin of %" PRId64 " from", axis, *dim,
                widest);
    *dim += before + after;
    return PIR_OK;
}

pir_status pir_pad3d_shape(const pir_pad3d_args *a, pir_error *err) {
    pir_margins margins;
    PIR_CHECK(pir_check_rank(a->x, "x", 5, 5, err));
    PIR_CHECK(pir_pad3d_margins(a, &margins, err));
    a->out->type = a->x->type.rank < 0 ? pir_type_of_rank(a->x->type.dtype, 5) : a->x->type;
    for (int axis = 1; axis < 5; axis++) PIR_CHECK(pad_dim(&margins, axis, &a->out->type.dims[axis], err));
    return PIR_OK;
}

/* A size of -1 takes the rest of the axis. */
static pir_status crop_dim(int64_t dim, int64_t offset, int64_t size, int64_t *kept, pir_error *err) {
    PIR_REQUIRE(err, offset >= 0 || offset == PIR_UNKNOWN_INT, "the offset is %" PRId64, offset);
    PIR_REQUIRE(err, size >= -1 || size == PIR_UNKNOWN_INT, "the size is %" PRId64, size);
    *kept = size < 0 ? PIR_UNKNOWN : size;
    if (dim < 0 || offset < 0) return PIR_OK;
    PIR_REQUIRE(err, offset <= dim && size <= dim - offset, "the crop goes past its size of %" PRId64, dim);
    if (size == -1) *kept = dim - offset;
    return PIR_OK;
}

pir_status pir_crop_shape(const pir_crop_args *a, pir_error *err) {
    pir_axis_ints shape;
    PIR_CHECK(pir_read_axis_ints(a->shape, "shape", &shape, err));
    int rank = (int)pir_dim_known(a->x->type.rank, shape.count);
    int64_t offsets = pir_int_array_count(a->offsets);
    PIR_REQUIRE(err, pir_dims_agree(rank, shape.count) && (offsets == 0 || pir_dims_agree(rank, offsets)),
                "shape and offsets need an item for each axis of %s", PIR_DESCRIBE(&a->x->type));
    a->out->type = pir_type_of_rank(a->x->type.dtype, rank);
    for (int axis = 0; axis < shape.count; axis++) {
        int64_t offset = offsets ? pir_int_array_at(a->offsets, (size_t)axis) : 0;
        PIR_TRY(err, crop_dim(pir_dim(a->x, axis), offset, shape.at[axis], &a->out->type.dims[axis], err),
                "axis %d", axis);
    }
    return PIR_OK;
}
