/* Sharing boxes out among the levels of a feature pyramid, and gathering them from it. */
#include "kernels/cpu/ranking.h"
#include "kernels/cpu/real/box.h"
#include "kernels/cpu/sequences.h"
#include "ops/detection.h"

/* Counted from min_level. Each level is for boxes twice as large as the last. */
static size_t level_of(const pir_distribute_fpn_proposals_args *a, pir_box box) {
    pir_element side = sqrt(pir_box_area(box, !a->pixel_offset));
    double level =
        floor(log2(side / (pir_element)a->refer_scale + (pir_element)1e-6) + (pir_element)a->refer_level);
    return (size_t)(fmin(fmax(level, (double)a->min_level), (double)a->max_level) - (double)a->min_level);
}

/* `placed` counts the boxes of all levels so far. */
static pir_status fill_level(pir_context *ctx, const pir_distribute_fpn_proposals_args *a, pir_offsets images,
                             const size_t *levels, size_t level, size_t *placed, pir_error *err) {
    pir_tensor *out = a->multi_fpn_rois.at[level];
    int32_t *counts = a->multi_level_rois_num.count ? a->multi_level_rois_num.at[level]->data : NULL;
    int64_t *offsets, count = 0;
    PIR_CHECK(pir_result_sequences(ctx, out, images.sequences, &offsets, err));
    for (size_t image = 0; image < images.sequences; image++) {
        for (int64_t i = images.at[image]; i < images.at[image + 1]; i++) count += levels[i] == level;
        offsets[image + 1] = count;
        if (counts) counts[image] = (int32_t)(count - offsets[image]);
    }
    PIR_CHECK(pir_result_allocate_rows(ctx, out, (size_t)count, err));
    for (size_t i = 0, row = 0; row < (size_t)count; i++) {
        if (levels[i] != level) continue;
        pir_box_store(out->data, row++, pir_box_at(a->fpn_rois->data, i));
        ((int32_t *)a->restore_index->data)[i] = (int32_t)(*placed)++;
    }
    return PIR_OK;
}

pir_status PIR_KERNEL(distribute_fpn_proposals)(pir_context *ctx, const pir_distribute_fpn_proposals_args *a,
                                                pir_error *err) {
    pir_offsets images;
    PIR_CHECK(pir_boxes_by_image(ctx, a->fpn_rois, "fpn_rois", a->rois_num, &images, err));
    size_t boxes = (size_t)pir_dim(a->fpn_rois, 0), placed = 0;
    PIR_SCRATCH(ctx, size_t, levels, boxes, err);
    for (size_t i = 0; i < boxes; i++) levels[i] = level_of(a, pir_box_at(a->fpn_rois->data, i));
    for (size_t level = 0; level < a->multi_fpn_rois.count; level++)
        PIR_CHECK(fill_level(ctx, a, images, levels, level, &placed, err));
    return PIR_OK;
}

typedef struct {
    pir_box box;
    size_t image;
} proposal;

/* Adds one level to `all`, from its end backwards, since of equal scores Paddle takes the last. */
static pir_status list_level(pir_context *ctx, const pir_collect_fpn_proposals_args *a, size_t level,
                             proposal *all, pir_ranked *queue, size_t *left, pir_offsets *images,
                             pir_error *err) {
    const pir_tensor *rois = a->multi_level_rois.at[level];
    const pir_tensor *counts = a->multi_level_rois_num.count ? a->multi_level_rois_num.at[level] : NULL;
    const pir_element *scores = a->multi_level_scores.at[level]->data;
    PIR_CHECK(pir_boxes_by_image(ctx, rois, "a level", counts, images, err));
    PIR_CHECK(pir_check_sequence_count(*images, "the first level",
                                       pir_image_count(a->multi_level_rois.at[0], counts), err));
    for (size_t image = 0; image < images->sequences; image++)
        for (size_t i = pir_sequence_start(*images, image); i < pir_sequence_start(*images, image + 1); i++) {
            size_t id = --*left;
            all[id] = (proposal){pir_box_at(rois->data, i), image};
            queue[id] = (pir_ranked){scores[i], id};
        }
    return PIR_OK;
}

/* The best of the whole batch, by image. An image that keeps none has an empty sequence; Paddle skips it. */
pir_status PIR_KERNEL(collect_fpn_proposals)(pir_context *ctx, const pir_collect_fpn_proposals_args *a,
                                             pir_error *err) {
    size_t levels = a->multi_level_rois.count, total = 0, wanted = (size_t)pir_dim(a->fpn_rois, 0);
    for (size_t level = 0; level < levels; level++) total += pir_count(a->multi_level_scores.at[level]);
    PIR_SCRATCH(ctx, proposal, all, total, err);
    PIR_SCRATCH(ctx, pir_ranked, queue, total, err);
    PIR_SCRATCH(ctx, proposal, kept, wanted, err);
    pir_offsets images = {0};
    for (size_t level = 0, left = total; level < levels; level++)
        PIR_CHECK(list_level(ctx, a, level, all, queue, &left, &images, err));
    pir_ranking ranking = pir_ranking_of(queue, total);
    for (size_t i = 0; i < wanted; i++) kept[i] = all[pir_ranking_take(&ranking).id];
    for (size_t i = 0; i < wanted; i++) queue[i] = (pir_ranked){-(double)kept[i].image, i};
    ranking = pir_ranking_of(queue, wanted);
    int64_t *offsets;
    PIR_CHECK(pir_result_sequences(ctx, a->fpn_rois, images.sequences, &offsets, err));
    for (size_t image = 0, row = 0; image < images.sequences; image++) {
        while (row < wanted && kept[ranking.at[0].id].image == image)
            pir_box_store(a->fpn_rois->data, row++, kept[pir_ranking_take(&ranking).id].box);
        offsets[image + 1] = (int64_t)row;
        if (a->rois_num->data)
            ((int32_t *)a->rois_num->data)[image] = (int32_t)(offsets[image + 1] - offsets[image]);
    }
    return PIR_OK;
}
