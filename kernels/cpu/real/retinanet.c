/* RetinaNet's last step: decodes the best boxes of each level, and suppresses them together. */
#include "kernels/cpu/ranking.h"
#include "kernels/cpu/real/box.h"
#include "kernels/cpu/sequences.h"
#include "ops/detection.h"

/* A row of the result. Labels start at 1. */
typedef struct {
    pir_element label, score;
    pir_box box;
} detection;

typedef struct {
    const pir_retinanet_detection_output_args *a;
    size_t classes;
    pir_ranked *queue;
    detection *candidates;
    pir_element *thresholds; /* by class */
} decoder;

static pir_box decode(const pir_retinanet_detection_output_args *a, size_t level, size_t image,
                      size_t anchor) {
    const pir_tensor *deltas = a->bboxes.at[level];
    const pir_element *shift = (const pir_element *)deltas->data + image * pir_row_width(deltas) + 4 * anchor;
    const pir_element *info = (const pir_element *)a->im_info->data + 3 * image, scale = info[2];
    pir_box box = pir_box_shifted(pir_box_at(a->anchors.at[level]->data, anchor), shift, INFINITY, false);
    return pir_box_in_image(
        (pir_box){box.left / scale, box.top / scale, box.right / scale, box.bottom / scale}, info);
}

/* Gives the number listed. The last level is exempt from score_threshold. */
static size_t list_level(const decoder *d, size_t level, size_t image, detection *listed) {
    const pir_retinanet_detection_output_args *a = d->a;
    size_t width = pir_row_width(a->scores.at[level]), count = 0;
    const pir_element *scores = (const pir_element *)a->scores.at[level]->data + image * width;
    pir_element threshold = level + 1 < a->scores.count ? a->score_threshold : 0;
    for (size_t i = 0; i < width; i++)
        if (scores[i] > threshold) d->queue[count++] = (pir_ranked){scores[i], i};
    pir_ranking ranking = pir_ranking_of(d->queue, count);
    count = pir_at_most(count, a->nms_top_k);
    for (size_t i = 0; i < count; i++) {
        size_t id = pir_ranking_take(&ranking).id;
        listed[i] = (detection){(pir_element)(id % d->classes + 1), scores[id],
                                decode(a, level, image, id / d->classes)};
    }
    return count;
}

static bool survives(detection next, const detection *kept, size_t count, pir_element threshold) {
    for (size_t i = 0; i < count; i++)
        if (kept[i].label == next.label && pir_box_overlap(next.box, kept[i].box, false) > threshold)
            return false;
    return true;
}

static size_t detect(const decoder *d, size_t image, detection *kept) {
    const pir_retinanet_detection_output_args *a = d->a;
    size_t listed = 0, count = 0;
    for (size_t level = 0; level < a->scores.count; level++)
        listed += list_level(d, level, image, d->candidates + listed);
    for (size_t i = 0; i < listed; i++) {
        size_t label = pir_at_most((size_t)d->candidates[i].label, (int64_t)d->classes);
        d->queue[i] = (pir_ranked){d->candidates[i].score, label * listed + i};
        d->thresholds[label] = a->nms_threshold;
    }
    pir_ranking ranking = pir_ranking_of(d->queue, listed);
    while (ranking.count && count < pir_at_most(listed, a->keep_top_k)) {
        size_t id = pir_ranking_take(&ranking).id;
        pir_element *threshold = &d->thresholds[id / listed];
        if (!survives(d->candidates[id % listed], kept, count, *threshold)) continue;
        kept[count++] = d->candidates[id % listed];
        *threshold = pir_lowered_threshold(*threshold, a->nms_eta);
    }
    return count;
}

pir_status PIR_KERNEL(retinanet_detection_output)(pir_context *ctx,
                                                  const pir_retinanet_detection_output_args *a,
                                                  pir_error *err) {
    size_t images = (size_t)pir_dim(a->im_info, 0), classes = (size_t)pir_dim(a->scores.at[0], 2), width = 0,
           total = 0;
    for (size_t level = 0; level < a->scores.count; level++) width += pir_row_width(a->scores.at[level]);
    PIR_SCRATCH(ctx, pir_ranked, queue, width, err);
    PIR_SCRATCH(ctx, detection, candidates, width, err);
    PIR_SCRATCH(ctx, pir_element, thresholds, classes + 1, err);
    PIR_SCRATCH(ctx, detection, kept, images * pir_at_most(width, a->keep_top_k), err);
    decoder d = {a, classes, queue, candidates, thresholds};
    int64_t *offsets;
    PIR_CHECK(pir_result_sequences(ctx, a->out, images, &offsets, err));
    for (size_t image = 0; image < images; image++) {
        total += detect(&d, image, kept + total);
        offsets[image + 1] = (int64_t)total;
    }
    PIR_CHECK(pir_result_allocate_rows(ctx, a->out, total, err));
    memcpy(a->out->data, kept, pir_bytes(a->out));
    return PIR_OK;
}
