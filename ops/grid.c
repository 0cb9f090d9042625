/* Sampling grids. A point's coordinates run from -1 to 1 and start with the width's. */
#include "generated/ops.h"
#include "ops/window.h"

pir_status pir_grid_sample_shape(const pir_grid_sample_args *a, pir_error *err) {
    PIR_REQUIRE(err, pir_is(a->mode, "bilinear") || pir_is(a->mode, "nearest"),
                "mode \"%s\" is neither bilinear nor nearest", a->mode);
    PIR_REQUIRE(err,
                pir_is(a->padding_mode, "zeros") || pir_is(a->padding_mode, "border") ||
                    pir_is(a->padding_mode, "reflection"),
                "padding_mode \"%s\" is not one of zeros, border and reflection", a->padding_mode);
    PIR_CHECK(pir_check_rank(a->x, "x", 4, 5, err));
    pir_dtype dtype = a->x->type.dtype;
    a->out->type = pir_type_of_rank(dtype, PIR_UNKNOWN);
    if (a->x->type.rank < 0) return PIR_OK;
    pir_image points = {a->x->type.rank - 2,
                        true,
                        pir_dim(a->x, 0),
                        a->x->type.rank - 2,
                        {PIR_UNKNOWN, PIR_UNKNOWN, PIR_UNKNOWN}};
    pir_type grid = pir_image_type(&points, dtype);
    PIR_CHECK(pir_check_type(a->grid, "grid", &grid, err));
    PIR_CHECK(pir_read_image(a->grid, "grid", points.spatial, "NHWC", &points, err));
    points.channels_last = false;
    points.channels = pir_dim(a->x, 1);
    a->out->type = pir_image_type(&points, dtype);
    return PIR_OK;
}

pir_status pir_affine_grid_shape(const pir_affine_grid_args *a, pir_error *err) {
    pir_axis_ints shape;
    PIR_CHECK(pir_read_axis_ints(a->output_shape, "output_shape", &shape, err));
    PIR_REQUIRE(err, shape.count < 0 || shape.count == 4 || shape.count == 5,
                "output_shape needs 4 or 5 items, not %d", shape.count);
    PIR_CHECK(pir_check_rank(a->input, "input", 3, 3, err));
    pir_dtype dtype = a->input->type.dtype;
    a->output->type = pir_type_of_rank(dtype, PIR_UNKNOWN);
    if (shape.count < 0) return PIR_OK;
    int spatial = shape.count - 2;
    PIR_CHECK(pir_check_type(a->input, "input", &PIR_TYPE(dtype, PIR_UNKNOWN, spatial, spatial + 1), err));
    pir_image points = {spatial, true, pir_dim(a->input, 0), spatial};
    pir_axis_ints sizes = {spatial, {shape.at[2], shape.at[3], shape.at[4]}};
    PIR_CHECK(pir_read_spatial_sizes(&points, &sizes, "output_shape", points.size, err));
    a->output->type = pir_image_type(&points, dtype);
    return PIR_OK;
}
