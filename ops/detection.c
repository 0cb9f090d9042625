#include "ops/detection.h"

#include <math.h>

static bool has_ratio(const pir_aspect_ratios *ratios, float ratio) {
    for (size_t i = 0; i < ratios->count; i++)
        if (fabsf(ratios->at[i] - ratio) < 1e-6f) return true;
    return false;
}

pir_aspect_ratios pir_aspect_ratios_of(const pir_prior_box_args *a) {
    pir_aspect_ratios ratios = {1, {1}};
    for (size_t i = 0; i < a->aspect_ratios.count; i++) {
        float ratio = (float)a->aspect_ratios.at[i];
        if (has_ratio(&ratios, ratio)) continue;
        ratios.at[ratios.count++] = ratio;
        if (a->flip) ratios.at[ratios.count++] = 1 / ratio;
    }
    return ratios;
}

/* The type of `count` boxes around each cell of a feature map, and so of their variances. */
static pir_status grid_of_boxes(const pir_tensor *input, int64_t count, pir_reals variances, pir_type *type,
                                pir_error *err) {
    PIR_CHECK(pir_check_rank(input, "input", 4, 4, err));
    PIR_REQUIRE(err, variances.count == 4, "variances has %zu items, not 4", variances.count);
    *type = PIR_TYPE(input->type.dtype, pir_dim(input, 2), pir_dim(input, 3), count, 4);
    return PIR_OK;
}

pir_status pir_prior_box_shape(const pir_prior_box_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->image, "image", 4, 4, err));
    PIR_REQUIRE(err, a->aspect_ratios.count <= PIR_MAX_ASPECT_RATIOS, "there are more than %d aspect_ratios",
                PIR_MAX_ASPECT_RATIOS);
    PIR_REQUIRE(err, a->max_sizes.count == 0 || a->max_sizes.count == a->min_sizes.count,
                "there are %zu max_sizes for %zu min_sizes", a->max_sizes.count, a->min_sizes.count);
    size_t count = pir_aspect_ratios_of(a).count * a->min_sizes.count + a->max_sizes.count;
    PIR_CHECK(grid_of_boxes(a->input, (int64_t)count, a->variances, &a->out->type, err));
    a->var->type = a->out->type;
    return PIR_OK;
}

pir_status pir_density_prior_box_shape(const pir_density_prior_box_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->image, "image", 4, 4, err));
    PIR_REQUIRE(err, a->densities.count == a->fixed_sizes.count,
                "there are %zu densities for %zu fixed_sizes", a->densities.count, a->fixed_sizes.count);
    int64_t places = 0;
    for (size_t i = 0; i < a->densities.count; i++) {
        PIR_REQUIRE(err, a->densities.at[i] > 0, "densities must be positive");
        places = pir_dim_add(places, a->densities.at[i] * a->densities.at[i]);
    }
    pir_type type;
    PIR_CHECK(grid_of_boxes(a->input, pir_dim_mul(places, (int64_t)a->fixed_ratios.count), a->variances,
                            &type, err));
    if (a->flatten_to_2d)
        type = PIR_TYPE(type.dtype, pir_dim_mul(pir_dim_mul(type.dims[0], type.dims[1]), type.dims[2]), 4);
    a->out->type = a->var->type = type;
    return PIR_OK;
}

pir_status pir_anchor_generator_shape(const pir_anchor_generator_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->stride.count == 2, "stride has %zu items, not 2", a->stride.count);
    int64_t count = pir_dim_mul((int64_t)a->anchor_sizes.count, (int64_t)a->aspect_ratios.count);
    PIR_CHECK(grid_of_boxes(a->input, count, a->variances, &a->anchors->type, err));
    a->variances_out->type = a->anchors->type;
    return PIR_OK;
}

pir_status pir_yolo_box_shape(const pir_yolo_box_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->anchors.count > 0 && a->anchors.count % 2 == 0,
                "anchors must be pairs of width and height");
    PIR_REQUIRE(err, a->class_num > 0, "class_num must be positive");
    pir_dtype dtype = a->x->type.dtype;
    int64_t anchors = (int64_t)a->anchors.count / 2, channels = anchors * (5 + a->iou_aware + a->class_num);
    PIR_CHECK(
        pir_check_type(a->x, "x", &PIR_TYPE(dtype, PIR_UNKNOWN, channels, PIR_UNKNOWN, PIR_UNKNOWN), err));
    int64_t batch = pir_dim(a->x, 0),
            boxes = pir_dim_mul(anchors, pir_dim_mul(pir_dim(a->x, 2), pir_dim(a->x, 3)));
    a->boxes->type = PIR_TYPE(dtype, batch, boxes, 4);
    a->scores->type = PIR_TYPE(dtype, batch, boxes, a->class_num);
    return pir_check_matrix(a->img_size, "img_size", a->img_size->type.dtype, batch, 2, err);
}

pir_status pir_box_coder_shape(const pir_box_coder_args *a, pir_error *err) {
    bool decodes = pir_box_coder_decodes(a);
    PIR_REQUIRE(err, decodes || pir_is(a->code_type, "encode_center_size"),
                "code_type is \"%s\", not encode_center_size or decode_center_size", a->code_type);
    PIR_REQUIRE(err, a->variance.count == 0 || (a->variance.count == 4 && !a->prior_box_var),
                "variance must have 4 items, or with prior_box_var none");
    pir_dtype dtype = a->prior_box->type.dtype;
    PIR_CHECK(pir_check_matrix(a->prior_box, "prior_box", dtype, PIR_UNKNOWN, 4, err));
    int64_t priors = pir_dim(a->prior_box, 0);
    PIR_CHECK(pir_check_matrix(a->prior_box_var, "prior_box_var", dtype, priors, 4, err));
    if (!decodes) {
        PIR_CHECK(pir_check_matrix(a->target_box, "target_box", dtype, PIR_UNKNOWN, 4, err));
        a->output_box->type = PIR_TYPE(dtype, pir_dim(a->target_box, 0), priors, 4);
        return PIR_OK;
    }
    PIR_REQUIRE(err, a->axis == 0 || a->axis == 1, "axis must be 0 or 1");
    pir_type expected = PIR_TYPE(dtype, PIR_UNKNOWN, PIR_UNKNOWN, 4);
    expected.dims[1 - a->axis] = priors;
    PIR_CHECK(pir_check_type(a->target_box, "target_box", &expected, err));
    a->output_box->type = PIR_TYPE(dtype, pir_dim(a->target_box, 0), pir_dim(a->target_box, 1), 4);
    return PIR_OK;
}

pir_status pir_box_decoder_and_assign_shape(const pir_box_decoder_and_assign_args *a, pir_error *err) {
    pir_dtype dtype = a->prior_box->type.dtype;
    PIR_CHECK(pir_check_matrix(a->prior_box, "prior_box", dtype, PIR_UNKNOWN, 4, err));
    PIR_CHECK(pir_check_elements(a->prior_box_var, "prior_box_var", dtype, 4, err));
    PIR_CHECK(pir_check_matrix(a->box_score, "box_score", dtype, pir_dim(a->prior_box, 0), PIR_UNKNOWN, err));
    a->assign_box->type = PIR_TYPE(dtype, pir_dim(a->prior_box, 0), 4);
    a->decode_box->type = PIR_TYPE(dtype, pir_dim(a->prior_box, 0), pir_dim_mul(pir_dim(a->box_score, 1), 4));
    return pir_check_type(a->target_box, "target_box", &a->decode_box->type, err);
}

pir_status pir_box_clip_shape(const pir_box_clip_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->input, "input", 2, PIR_MAX_RANK, err));
    PIR_REQUIRE(err, pir_dims_agree(pir_dim(a->input, -1), 4), "input is %s, but a box has 4 coordinates",
                PIR_DESCRIBE(&a->input->type));
    a->output->type = a->input->type;
    return pir_check_matrix(a->im_info, "im_info", a->input->type.dtype, PIR_UNKNOWN, 3, err);
}

pir_status pir_iou_similarity_shape(const pir_iou_similarity_args *a, pir_error *err) {
    pir_dtype dtype = a->x->type.dtype;
    PIR_CHECK(pir_check_matrix(a->x, "x", dtype, PIR_UNKNOWN, 4, err));
    PIR_CHECK(pir_check_matrix(a->y, "y", dtype, PIR_UNKNOWN, 4, err));
    a->out->type = PIR_TYPE(dtype, pir_dim(a->x, 0), pir_dim(a->y, 0));
    return PIR_OK;
}

/* A grid of bins over each box, for each channel. */
static pir_status pooled_regions(const pir_tensor *x, const pir_tensor *boxes, const pir_tensor *boxes_num,
                                 int64_t height, int64_t width, pir_type *type, pir_error *err) {
    PIR_REQUIRE(err, height > 0 && width > 0, "pooled_height and pooled_width must be positive");
    PIR_CHECK(pir_check_rank(x, "x", 4, 4, err));
    PIR_REQUIRE(err, pir_dim(x, 2) != 0 && pir_dim(x, 3) != 0, "x is %s, which has no pixels",
                PIR_DESCRIBE(&x->type));
    PIR_CHECK(pir_check_matrix(boxes, "boxes", x->type.dtype, PIR_UNKNOWN, 4, err));
    PIR_CHECK(pir_check_lengths(boxes_num, "boxes_num", pir_dim(x, 0), err));
    *type = PIR_TYPE(x->type.dtype, pir_dim(boxes, 0), pir_dim(x, 1), height, width);
    return PIR_OK;
}

pir_status pir_roi_align_shape(const pir_roi_align_args *a, pir_error *err) {
    return pooled_regions(a->x, a->boxes, a->boxes_num, a->pooled_height, a->pooled_width, &a->out->type,
                          err);
}

pir_status pir_roi_pool_shape(const pir_roi_pool_args *a, pir_error *err) {
    PIR_CHECK(
        pooled_regions(a->x, a->boxes, a->boxes_num, a->pooled_height, a->pooled_width, &a->out->type, err));
    a->arg_max->type = a->out->type;
    a->arg_max->type.dtype = PIR_I64;
    return PIR_OK;
}

pir_status pir_psroi_pool_shape(const pir_psroi_pool_args *a, pir_error *err) {
    PIR_CHECK(
        pooled_regions(a->x, a->boxes, a->boxes_num, a->pooled_height, a->pooled_width, &a->out->type, err));
    PIR_REQUIRE(err,
                a->output_channels > 0 &&
                    pir_dims_agree(pir_dim(a->x, 1),
                                   pir_dim_mul(a->output_channels, a->pooled_height * a->pooled_width)),
                "x must have a channel for each bin of each of the output_channels");
    a->out->type.dims[1] = a->output_channels;
    return PIR_OK;
}
