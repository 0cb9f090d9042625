/* Soft suppression: each box's score decays by its overlap with better boxes of its class. */
#include "kernels/cpu/ranking.h"
#include "kernels/cpu/real/box.h"
#include "kernels/cpu/sequences.h"
#include "ops/detection.h"

typedef struct {
    pir_box box;
    pir_element overlap; /* its largest with a better box, by which it is itself suppressed */
} rival;

typedef struct {
    const pir_matrix_nms_args *a;
    size_t classes, boxes;
    pir_ranked *queue;
    rival *rivals;
} decay_room;

static pir_element decay_of(const pir_matrix_nms_args *a, pir_element overlap, pir_element rivals_own) {
    if (a->use_gaussian) return exp((rivals_own * rivals_own - overlap * overlap) * a->gaussian_sigma);
    return (1 - overlap) / (1 - rivals_own);
}

/* Lists the decayed scores of one class that are high enough, by their index in `scores`. Gives their number.
 */
static size_t decay_class(const decay_room *room, size_t image, size_t label, pir_ranked *listed) {
    const pir_matrix_nms_args *a = room->a;
    size_t first = (image * room->classes + label) * room->boxes, count = 0;
    const pir_element *scores = (const pir_element *)a->scores->data + first;
    for (size_t i = 0; i < room->boxes; i++)
        if (scores[i] > a->score_threshold) room->queue[count++] = (pir_ranked){scores[i], i};
    pir_ranking ranking = pir_ranking_of(room->queue, count);
    size_t visits = pir_at_most(count, a->nms_top_k), kept = 0;
    for (size_t i = 0; i < visits; i++) {
        size_t place = pir_ranking_take(&ranking).id;
        rival next = {pir_box_at(a->bboxes->data, image * room->boxes + place), 0};
        pir_element decay = 1;
        for (size_t j = 0; j < i; j++) {
            pir_element overlap = pir_box_overlap(next.box, room->rivals[j].box, a->normalized);
            if (overlap == 0) continue;
            next.overlap = pir_greater(next.overlap, overlap);
            decay = pir_lesser(decay, decay_of(a, overlap, room->rivals[j].overlap));
        }
        room->rivals[i] = next;
        if (decay * scores[place] > a->post_threshold)
            listed[kept++] = (pir_ranked){decay * scores[place], first + place};
    }
    return kept;
}

static pir_status write_detections(pir_context *ctx, const decay_room *room, const pir_ranked *kept,
                                   size_t count, pir_error *err) {
    const pir_matrix_nms_args *a = room->a;
    PIR_CHECK(pir_result_allocate_rows(ctx, a->out, count, err));
    PIR_CHECK(pir_result_allocate_rows(ctx, a->index, count, err));
    for (size_t i = 0; i < count; i++) {
        size_t lane = kept[i].id / room->boxes,
               box = lane / room->classes * room->boxes + kept[i].id % room->boxes;
        pir_element *row = (pir_element *)a->out->data + 6 * i;
        row[0] = (pir_element)(lane % room->classes);
        row[1] = (pir_element)kept[i].score;
        pir_box_store(row + 2, 0, pir_box_at(a->bboxes->data, box));
        ((int32_t *)a->index->data)[i] = (int32_t)box;
    }
    return PIR_OK;
}

pir_status PIR_KERNEL(matrix_nms)(pir_context *ctx, const pir_matrix_nms_args *a, pir_error *err) {
    size_t images = (size_t)pir_dim(a->scores, 0), boxes = (size_t)pir_dim(a->scores, 2), total = 0;
    size_t classes = boxes ? (size_t)pir_dim(a->scores, 1) : 0,
           most = classes * pir_at_most(boxes, a->nms_top_k);
    PIR_SCRATCH(ctx, pir_ranked, queue, boxes, err);
    PIR_SCRATCH(ctx, rival, rivals, boxes, err);
    PIR_SCRATCH(ctx, pir_ranked, listed, most, err);
    PIR_SCRATCH(ctx, pir_ranked, kept, images * pir_at_most(most, a->keep_top_k), err);
    decay_room room = {a, classes, boxes, queue, rivals};
    for (size_t image = 0; image < images; image++) {
        size_t count = 0;
        for (size_t label = 0; label < classes; label++)
            if ((int64_t)label != a->background_label)
                count += decay_class(&room, image, label, listed + count);
        pir_ranking ranking = pir_ranking_of(listed, count);
        count = pir_at_most(count, a->keep_top_k);
        for (size_t i = 0; i < count; i++) kept[total++] = pir_ranking_take(&ranking);
        if (a->roisnum->data) ((int32_t *)a->roisnum->data)[image] = (int32_t)count;
    }
    return write_detections(ctx, &room, kept, total, err);
}
