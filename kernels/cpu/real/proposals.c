/* Choosing the regions that the second stage of a detector looks at. */
#include "kernels/cpu/ranking.h"
#include "kernels/cpu/real/box.h"
#include "kernels/cpu/sequences.h"
#include "ops/detection.h"

static bool overlaps_any(pir_box box, const pir_box *others, size_t count, pir_element threshold,
                         bool normalized) {
    for (size_t i = 0; i < count; i++)
        if (pir_box_overlap(box, others[i], normalized) > threshold) return true;
    return false;
}

/* The boxes come best first. */
pir_status PIR_KERNEL(nms)(pir_context *ctx, const pir_nms_args *a, pir_error *err) {
    size_t boxes = (size_t)pir_dim(a->x, 0), count = 0;
    PIR_SCRATCH(ctx, pir_box, kept, boxes, err);
    PIR_SCRATCH(ctx, int64_t, indices, boxes, err);
    for (size_t i = 0; i < boxes; i++) {
        kept[count] = pir_box_at(a->x->data, i);
        if (!overlaps_any(kept[count], kept, count, a->threshold, true)) indices[count++] = (int64_t)i;
    }
    PIR_CHECK(pir_result_allocate_rows(ctx, a->out, count, err));
    memcpy(a->out->data, indices, count * sizeof *indices);
    return PIR_OK;
}

typedef struct {
    const pir_generate_proposals_args *a;
    size_t anchors, cells; /* a candidate's id is cell * anchors + anchor */
    pir_ranked *queue;
    bool scaled; /* im_shape has a third column, and min_size is a size before that scaling */
} proposer;

/* Moves an anchor by its deltas, into the image. Gives false if too little is left of it. */
static bool propose(const proposer *p, size_t image, size_t id, pir_box *box) {
    const pir_generate_proposals_args *a = p->a;
    size_t first = 4 * (image * p->anchors + id % p->anchors) * p->cells + id / p->anchors;
    const pir_element *deltas = a->bbox_deltas->data, *variances = a->variances->data;
    const pir_element *size = (const pir_element *)a->im_shape->data + image * pir_row_width(a->im_shape);
    pir_element shift[4], pixel = (pir_element)a->pixel_offset, least = pir_greater(a->min_size, 1);
    for (size_t i = 0; i < 4; i++) shift[i] = variances[4 * id + i] * deltas[first + i * p->cells];
    *box = pir_box_shifted(pir_box_at(a->anchors->data, id), shift, (pir_element)log(1000.0 / 16),
                           !a->pixel_offset);
    *box = pir_box_clipped(*box, size[1] - pixel, size[0] - pixel);
    pir_element scale = p->scaled ? size[2] : 1;
    return (box->right - box->left) / scale + pixel >= least &&
           (box->bottom - box->top) / scale + pixel >= least;
}

/* Gives the number of boxes. An image with none gets one of zeros, as in Paddle. */
static size_t propose_for_image(const proposer *p, size_t image, pir_box *boxes, pir_element *scores) {
    const pir_generate_proposals_args *a = p->a;
    size_t all = p->anchors * p->cells, count = 0;
    const pir_element *given = (const pir_element *)a->scores->data + image * all;
    for (size_t i = 0; i < all; i++)
        p->queue[i] = (pir_ranked){given[i], i % p->cells * p->anchors + i / p->cells};
    pir_ranking ranking = pir_ranking_of(p->queue, all);
    bool suppresses = a->nms_thresh > 0;
    size_t visits = a->pre_nms_top_n > 0 ? pir_at_most(all, a->pre_nms_top_n) : all;
    size_t wanted = suppresses && a->post_nms_top_n > 0 ? pir_at_most(all, a->post_nms_top_n) : all;
    pir_element threshold = a->nms_thresh;
    for (size_t visit = 0; visit < visits && count < wanted; visit++) {
        pir_ranked next = pir_ranking_take(&ranking);
        if (!propose(p, image, next.id, &boxes[count])) continue;
        if (suppresses && overlaps_any(boxes[count], boxes, count, threshold, !a->pixel_offset)) continue;
        scores[count++] = (pir_element)next.score;
        threshold = pir_lowered_threshold(threshold, a->eta);
    }
    if (count) return count;
    boxes[0] = (pir_box){0};
    scores[0] = 0;
    return 1;
}

/* `offsets` has room for a level of LoD, or is NULL. Only the older op has one, and only it scales. */
static pir_status generate(pir_context *ctx, const pir_generate_proposals_args *a, int64_t *offsets,
                           pir_error *err) {
    size_t images = (size_t)pir_dim(a->scores, 0), most = pir_count(a->scores) + images, total = 0;
    PIR_SCRATCH(ctx, pir_ranked, queue, pir_row_width(a->scores), err);
    PIR_SCRATCH(ctx, pir_box, boxes, most, err);
    PIR_SCRATCH(ctx, pir_element, scores, most, err);
    proposer p = {a, (size_t)pir_dim(a->scores, 1), (size_t)pir_type_product(&a->scores->type, 2, 4), queue,
                  offsets != NULL};
    for (size_t image = 0; image < images; image++) {
        size_t count = propose_for_image(&p, image, boxes + total, scores + total);
        total += count;
        if (offsets) offsets[image + 1] = (int64_t)total;
        if (a->rpn_rois_num->data) ((int32_t *)a->rpn_rois_num->data)[image] = (int32_t)count;
    }
    PIR_CHECK(pir_result_allocate_rows(ctx, a->rpn_rois, total, err));
    PIR_CHECK(pir_result_allocate_rows(ctx, a->rpn_roi_probs, total, err));
    memcpy(a->rpn_rois->data, boxes, pir_bytes(a->rpn_rois));
    memcpy(a->rpn_roi_probs->data, scores, pir_bytes(a->rpn_roi_probs));
    return PIR_OK;
}

pir_status PIR_KERNEL(generate_proposals)(pir_context *ctx, const pir_generate_proposals_args *a,
                                          pir_error *err) {
    return generate(ctx, a, NULL, err);
}

pir_status PIR_KERNEL(generate_proposals_v1)(pir_context *ctx, const pir_generate_proposals_v1_args *a,
                                             pir_error *err) {
    pir_generate_proposals_args newer = pir_newer_proposals(a);
    int64_t *offsets;
    PIR_CHECK(pir_result_sequences(ctx, a->rpn_rois, (size_t)pir_dim(a->scores, 0), &offsets, err));
    PIR_CHECK(generate(ctx, &newer, offsets, err));
    return pir_lod_copy(pir_result_lod(ctx, a->rpn_roi_probs), a->rpn_rois->lod, err);
}
