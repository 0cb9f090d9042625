#include "ops/rearranging.h"

#include "generated/ops.h"
#include "ops/axes.h"

static pir_status keep_type_along(const pir_tensor *x, pir_ints axes, pir_tensor *out, pir_error *err) {
    out->type = x->type;
    for (size_t i = 0; i < axes.count && x->type.rank >= 0; i++)
        PIR_CHECK(pir_check_axis(axes.at[i], x->type.rank, NULL, err));
    return PIR_OK;
}

pir_status pir_flip_shape(const pir_flip_args *a, pir_error *err) {
    return keep_type_along(a->x, a->axis, a->out, err);
}

pir_status pir_reverse_shape(const pir_reverse_args *a, pir_error *err) {
    pir_axis_ints axes;
    PIR_CHECK(pir_read_axis_ints(a->axis, "axis", &axes, err));
    return keep_type_along(a->x, (pir_ints){axes.at, axes.known ? (size_t)axes.count : 0}, a->out, err);
}

pir_status pir_roll_shape(const pir_roll_args *a, pir_error *err) {
    int64_t shifts = pir_int_array_count(a->shifts), wanted = a->axis.count ? (int64_t)a->axis.count : 1;
    PIR_REQUIRE(err, pir_dims_agree(shifts, wanted), "shifts has %" PRId64 " items, not %" PRId64, shifts,
                wanted);
    return keep_type_along(a->x, a->axis, a->out, err);
}

/* Gives `out` the type of a batch of images. Their rows and columns are the two axes from `rows` on. */
static pir_status start_images(const pir_tensor *x, const char *data_format, pir_tensor *out,
                               int64_t **channels, int64_t **rows, pir_error *err) {
    PIR_REQUIRE(err, pir_is(data_format, "NCHW") || pir_is(data_format, "NHWC"),
                "data_format is \"%s\", not NCHW or NHWC", data_format);
    PIR_CHECK(pir_check_rank(x, "x", 4, 4, err));
    out->type = x->type.rank < 0 ? pir_type_of_rank(x->type.dtype, 4) : x->type;
    *channels = &out->type.dims[pir_ends_in_channels(data_format) ? 3 : 1];
    *rows = &out->type.dims[pir_ends_in_channels(data_format) ? 1 : 2];
    return PIR_OK;
}

static pir_status check_factor(int64_t factor, const char *name, pir_error *err) {
    PIR_REQUIRE(err, factor > 0 && factor <= INT32_MAX, "%s must be positive, not %" PRId64, name, factor);
    return PIR_OK;
}

static pir_status divide(int64_t *dim, int64_t divisor, const char *what, pir_error *err) {
    if (*dim < 0) return PIR_OK;
    PIR_REQUIRE(err, *dim % divisor == 0, "%" PRId64 " %s cannot be cut into groups of %" PRId64, *dim, what,
                divisor);
    *dim /= divisor;
    return PIR_OK;
}

pir_status pir_pixel_shuffle_shape(const pir_pixel_shuffle_args *a, pir_error *err) {
    int64_t *channels, *size, factor = a->upscale_factor;
    PIR_CHECK(check_factor(factor, "upscale_factor", err));
    PIR_CHECK(start_images(a->x, a->data_format, a->out, &channels, &size, err));
    for (int i = 0; i < 2; i++) size[i] = pir_dim_mul(size[i], factor);
    return divide(channels, factor * factor, "channels", err);
}

pir_status pir_pixel_unshuffle_shape(const pir_pixel_unshuffle_args *a, pir_error *err) {
    int64_t *channels, *size, factor = a->downscale_factor;
    PIR_CHECK(check_factor(factor, "downscale_factor", err));
    PIR_CHECK(start_images(a->x, a->data_format, a->out, &channels, &size, err));
    *channels = pir_dim_mul(*channels, factor * factor);
    PIR_CHECK(divide(&size[0], factor, "rows", err));
    return divide(&size[1], factor, "columns", err);
}

pir_status pir_channel_shuffle_shape(const pir_channel_shuffle_args *a, pir_error *err) {
    int64_t *channels, *size;
    PIR_CHECK(check_factor(a->groups, "groups", err));
    PIR_CHECK(start_images(a->x, a->data_format, a->out, &channels, &size, err));
    PIR_REQUIRE(err, *channels < 0 || *channels % a->groups == 0,
                "%" PRId64 " channels do not make %" PRId64 " groups", *channels, a->groups);
    return PIR_OK;
}

pir_status pir_temporal_shift_shape(const pir_temporal_shift_args *a, pir_error *err) {
    int64_t *channels, *size;
    PIR_CHECK(check_factor(a->seg_num, "seg_num", err));
    PIR_REQUIRE(err, a->shift_ratio >= 0 && a->shift_ratio <= 0.5, "shift_ratio is %g, outside [0, 0.5]",
                a->shift_ratio);
    PIR_CHECK(start_images(a->x, a->data_format, a->out, &channels, &size, err));
    int64_t frames = a->out->type.dims[0];
    return divide(&frames, a->seg_num, "frames", err);
}

/* ---- Diagonals. ---- */

static int64_t diagonal_length(int64_t rows, int64_t columns, int64_t offset) {
    if (rows < 0 || columns < 0) return PIR_UNKNOWN;
    if (offset >= columns || offset <= -rows) return 0;
    if (offset < 0) rows += offset;
    if (offset > 0) columns -= offset;
    return rows < columns ? rows : columns;
}

pir_view pir_diagonal_view(const pir_type *type, int64_t offset, int64_t row_axis, int64_t column_axis) {
    pir_view whole = pir_view_of(type), view = {0};
    int rows = pir_axis(row_axis, type->rank), columns = pir_axis(column_axis, type->rank);
    for (int axis = 0; axis < whole.rank; axis++) {
        if (axis == rows || axis == columns) continue;
        view.dims[view.rank] = whole.dims[axis];
        view.strides[view.rank++] = whole.strides[axis];
    }
    int64_t length = diagonal_length(whole.dims[rows], whole.dims[columns], offset);
    if (length > 0) view.offset = imaxabs(offset) * whole.strides[offset < 0 ? rows : columns];
    view.dims[view.rank] = length;
    view.strides[view.rank++] = whole.strides[rows] + whole.strides[columns];
    return view;
}

static pir_status check_plane(int64_t row_axis, int64_t column_axis, int rank, int *rows, int *columns,
                              pir_error *err) {
    PIR_CHECK(pir_check_axis(row_axis, rank, rows, err));
    PIR_CHECK(pir_check_axis(column_axis, rank, columns, err));
    PIR_REQUIRE(err, *rows != *columns, "a diagonal needs two axes, but both are %d", *rows);
    return PIR_OK;
}

pir_status pir_diagonal_shape(const pir_diagonal_args *a, pir_error *err) {
    a->out->type = a->x->type;
    if (a->x->type.rank < 0) return PIR_OK;
    int rows, columns;
    PIR_CHECK(check_plane(a->axis1, a->axis2, a->x->type.rank, &rows, &columns, err));
    pir_view view = pir_diagonal_view(&a->x->type, a->offset, rows, columns);
    a->out->type.rank = view.rank;
    memcpy(a->out->type.dims, view.dims, sizeof a->out->type.dims);
    return PIR_OK;
}

static int64_t side_around(int64_t diagonal, int64_t offset) {
    return pir_dim_add(diagonal, offset == INT64_MIN ? INT64_MAX : imaxabs(offset));
}

pir_status pir_diag_embed_shape(const pir_diag_embed_args *a, pir_error *err) {
    pir_type *out = &a->out->type;
    *out = a->input->type;
    if (out->rank < 0) return PIR_OK;
    int rows, columns;
    PIR_CHECK(check_plane(a->dim1, a->dim2, out->rank + 1, &rows, &columns, err));
    int64_t side = side_around(out->dims[--out->rank], a->offset);
    PIR_CHECK(pir_insert_dim(out, rows < columns ? rows : columns, side, err));
    return pir_insert_dim(out, rows < columns ? columns : rows, side, err);
}

pir_status pir_diag_shape(const pir_diag_args *a, pir_error *err) {
    const pir_type *x = &a->x->type;
    PIR_CHECK(pir_check_rank(a->x, "x", 0, 2, err));
    int64_t side = side_around(pir_type_count(x), a->offset);
    a->out->type = x->rank < 0    ? *x
                   : x->rank == 2 ? PIR_TYPE(x->dtype, diagonal_length(x->dims[0], x->dims[1], a->offset))
                                  : PIR_TYPE(x->dtype, side, side);
    return PIR_OK;
}

pir_status pir_triangle_shape(const pir_tensor *x, pir_tensor *out, pir_error *err) {
    out->type = x->type;
    return pir_check_rank(x, "x", 2, PIR_MAX_RANK, err);
}
