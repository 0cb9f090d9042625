/* Shape rules of non-maximum suppression. How many boxes survive is known only after running. */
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
    if (a->scores->type.rank == 2)
        images = a->rois_num ? pir_type_count(&a->rois_num->type) : pir_sequence_count(a->bboxes);
    set_detection_types(a->bboxes, images, a->out, a->index, a->nms_rois_num);
    return PIR_OK;
}
