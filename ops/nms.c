/* Shape rules of the ops that choose among boxes. How many they keep is known only after running. */
#include "ops/detection.h"

/* Either all classes share [images, boxes, size] and scores is [images, classes, boxes], or each has its own
 * in [boxes, classes, size] and scores is [boxes, classes]. */
static pir_status check_scored_boxes(const pir_tensor *bboxes, const pir_tensor *scores, pir_error *err) {
    PIR_CHECK(pir_check_rank(bboxes, "bboxes", 3, 3, err));
    PIR_CHECK(pir_check_rank(scores, "scores", 2, 3, err));
    int64_t size = pir_dim(bboxes, 2);
    PIR_REQUIRE(err, size < 0 || size == 4 || (size > 0 && size % 8 == 0 && size <= PIR_MAX_BOX_SIZE),
                "a box has %" PRId64 " coordinates, not 4, 8, 16, 24 or 32", size);
    pir_type expected = PIR_TYPE(scores->type.dtype, pir_dim(scores, 0), pir_dim(scores, -1), size);
    return pir_check_type(bboxes, "bboxes", &expected, err);
}

/* A detection is its class, its score and its box. */
static void set_detection_types(const pir_tensor *bboxes, int64_t images, pir_tensor *out, pir_tensor *index,
                                pir_tensor *counts) {
    out->type = PIR_TYPE(bboxes->type.dtype, PIR_UNKNOWN, pir_dim_add(pir_dim(bboxes, 2), 2));
    index->type = PIR_TYPE(PIR_I32, PIR_UNKNOWN, 1);
    counts->type = PIR_TYPE(PIR_I32, images);
}

pir_status pir_multiclass_nms3_shape(const pir_multiclass_nms3_args *a, pir_error *err) {
    PIR_CHECK(check_scored_boxes(a->bboxes, a->scores, err));
    PIR_CHECK(pir_check_indices(a->rois_num, "rois_num", err));
    int64_t images = PIR_UNKNOWN;
    if (a->scores->type.rank == 3) images = pir_dim(a->scores, 0);
    if (a->scores->type.rank == 2) images = pir_image_count(a->bboxes, a->rois_num);
    set_detection_types(a->bboxes, images, a->out, a->index, a->nms_rois_num);
    return PIR_OK;
}

pir_status pir_matrix_nms_shape(const pir_matrix_nms_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->scores, "scores", 3, 3, err));
    PIR_CHECK(check_scored_boxes(a->bboxes, a->scores, err));
    PIR_REQUIRE(err, pir_dims_agree(pir_dim(a->bboxes, 2), 4), "a box must have 4 coordinates");
    set_detection_types(a->bboxes, pir_dim(a->scores, 0), a->out, a->index, a->roisnum);
    return PIR_OK;
}

pir_status pir_locality_aware_nms_shape(const pir_locality_aware_nms_args *a, pir_error *err) {
    pir_dtype dtype = a->bboxes->type.dtype;
    PIR_CHECK(pir_check_type(a->scores, "scores", &PIR_TYPE(dtype, PIR_UNKNOWN, 1, PIR_UNKNOWN), err));
    a->out->type = pir_type_of_rank(dtype, 2); /* with no detections it is [[-1]] */
    return check_scored_boxes(a->bboxes, a->scores, err);
}

pir_status pir_retinanet_detection_output_shape(const pir_retinanet_detection_output_args *a,
                                                pir_error *err) {
    size_t levels = a->scores.count;
    PIR_REQUIRE(err, levels > 0 && a->bboxes.count == levels && a->anchors.count == levels,
                "each level needs bboxes, scores and anchors");
    pir_dtype dtype = a->im_info->type.dtype;
    PIR_CHECK(pir_check_matrix(a->im_info, "im_info", dtype, PIR_UNKNOWN, 3, err));
    PIR_CHECK(pir_check_rank(a->scores.at[0], "scores", 3, 3, err));
    int64_t images = pir_dim(a->im_info, 0), classes = pir_dim(a->scores.at[0], 2);
    for (size_t i = 0; i < levels; i++) {
        PIR_CHECK(pir_check_matrix(a->anchors.at[i], "anchors", dtype, PIR_UNKNOWN, 4, err));
        int64_t boxes = pir_dim(a->anchors.at[i], 0);
        PIR_CHECK(pir_check_type(a->bboxes.at[i], "bboxes", &PIR_TYPE(dtype, images, boxes, 4), err));
        PIR_CHECK(pir_check_type(a->scores.at[i], "scores", &PIR_TYPE(dtype, images, boxes, classes), err));
    }
    a->out->type = PIR_TYPE(dtype, PIR_UNKNOWN, 6);
    return PIR_OK;
}

pir_status pir_nms_shape(const pir_nms_args *a, pir_error *err) {
    a->out->type = PIR_TYPE(PIR_I64, PIR_UNKNOWN);
    return pir_check_matrix(a->x, "x", a->x->type.dtype, PIR_UNKNOWN, 4, err);
}

pir_status pir_generate_proposals_shape(const pir_generate_proposals_args *a, pir_error *err) {
    pir_dtype dtype = a->scores->type.dtype;
    PIR_CHECK(pir_check_rank(a->scores, "scores", 4, 4, err));
    int64_t batch = pir_dim(a->scores, 0), height = pir_dim(a->scores, 2), width = pir_dim(a->scores, 3);
    int64_t channels = pir_dim_mul(pir_dim(a->scores, 1), 4),
            coordinates = pir_dim_mul(channels, pir_dim_mul(height, width));
    PIR_CHECK(
        pir_check_type(a->bbox_deltas, "bbox_deltas", &PIR_TYPE(dtype, batch, channels, height, width), err));
    PIR_CHECK(pir_check_matrix(a->im_shape, "im_shape", dtype, batch, PIR_UNKNOWN, err));
    PIR_REQUIRE(err, pir_dim(a->im_shape, 1) < 0 || pir_dim(a->im_shape, 1) >= 2,
                "im_shape needs a height and a width");
    PIR_CHECK(pir_check_elements(a->anchors, "anchors", dtype, coordinates, err));
    PIR_CHECK(pir_check_elements(a->variances, "variances", dtype, coordinates, err));
    a->rpn_rois->type = PIR_TYPE(dtype, PIR_UNKNOWN, 4);
    a->rpn_roi_probs->type = PIR_TYPE(dtype, PIR_UNKNOWN, 1);
    a->rpn_rois_num->type = PIR_TYPE(PIR_I32, batch);
    return PIR_OK;
}

pir_generate_proposals_args pir_newer_proposals(const pir_generate_proposals_v1_args *a) {
    return (pir_generate_proposals_args){.scores = a->scores,
                                         .bbox_deltas = a->bbox_deltas,
                                         .im_shape = a->im_info,
                                         .anchors = a->anchors,
                                         .variances = a->variances,
                                         .pre_nms_top_n = a->pre_nms_top_n,
                                         .post_nms_top_n = a->post_nms_top_n,
                                         .nms_thresh = a->nms_thresh,
                                         .min_size = a->min_size,
                                         .eta = a->eta,
                                         .pixel_offset = true,
                                         .rpn_rois = a->rpn_rois,
                                         .rpn_roi_probs = a->rpn_roi_probs,
                                         .rpn_rois_num = a->rpn_rois_num};
}

pir_status pir_generate_proposals_v1_shape(const pir_generate_proposals_v1_args *a, pir_error *err) {
    PIR_CHECK(pir_check_matrix(a->im_info, "im_info", a->scores->type.dtype, PIR_UNKNOWN, 3, err));
    pir_generate_proposals_args newer = pir_newer_proposals(a);
    return pir_generate_proposals_shape(&newer, err);
}

pir_status pir_collect_fpn_proposals_shape(const pir_collect_fpn_proposals_args *a, pir_error *err) {
    pir_tensors rois = a->multi_level_rois, counts = a->multi_level_rois_num;
    PIR_REQUIRE(err,
                rois.count > 0 && a->multi_level_scores.count == rois.count &&
                    (counts.count == 0 || counts.count == rois.count),
                "each level needs boxes and scores, and all or none need counts");
    PIR_REQUIRE(err, a->post_nms_topn >= 0, "post_nms_topn must not be negative");
    pir_dtype dtype = rois.at[0]->type.dtype;
    int64_t total = 0, images = PIR_UNKNOWN;
    for (size_t i = 0; i < rois.count; i++) {
        const pir_tensor *count = counts.count ? counts.at[i] : NULL;
        PIR_CHECK(pir_check_matrix(rois.at[i], "a level's boxes", dtype, PIR_UNKNOWN, 4, err));
        PIR_CHECK(pir_check_elements(a->multi_level_scores.at[i], "a level's scores", dtype,
                                     pir_dim(rois.at[i], 0), err));
        PIR_CHECK(pir_check_indices(count, "a level's counts", err));
        PIR_REQUIRE(err, pir_dims_agree(images, pir_image_count(rois.at[i], count)),
                    "the levels differ in their number of images");
        images = pir_dim_known(images, pir_image_count(rois.at[i], count));
        total = pir_dim_add(total, pir_dim(rois.at[i], 0));
    }
    a->fpn_rois->type = PIR_TYPE(dtype, total < a->post_nms_topn ? total : a->post_nms_topn, 4);
    a->rois_num->type = PIR_TYPE(PIR_I32, images);
    return PIR_OK;
}

pir_status pir_distribute_fpn_proposals_shape(const pir_distribute_fpn_proposals_args *a, pir_error *err) {
    pir_dtype dtype = a->fpn_rois->type.dtype;
    int64_t levels = a->max_level - a->min_level + 1;
    PIR_REQUIRE(err, levels > 0, "max_level is below min_level");
    PIR_REQUIRE(err,
                a->multi_fpn_rois.count == (size_t)levels &&
                    (a->multi_level_rois_num.count == 0 || a->multi_level_rois_num.count == (size_t)levels),
                "there must be a result for each of the %" PRId64 " levels", levels);
    PIR_CHECK(pir_check_matrix(a->fpn_rois, "fpn_rois", dtype, PIR_UNKNOWN, 4, err));
    PIR_CHECK(pir_check_indices(a->rois_num, "rois_num", err));
    for (size_t i = 0; i < a->multi_fpn_rois.count; i++)
        a->multi_fpn_rois.at[i]->type = PIR_TYPE(dtype, PIR_UNKNOWN, 4);
    for (size_t i = 0; i < a->multi_level_rois_num.count; i++)
        a->multi_level_rois_num.at[i]->type = PIR_TYPE(PIR_I32, pir_image_count(a->fpn_rois, a->rois_num));
    a->restore_index->type = PIR_TYPE(PIR_I32, pir_dim(a->fpn_rois, 0), 1);
    return PIR_OK;
}
