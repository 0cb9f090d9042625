/* Greedy suppression. Paddle finishes each class and then keeps the best of all. Visiting the candidates of
 * all classes together, best first, chooses the same boxes, and can stop as soon as it has enough. */
#include "kernels/cpu/polygon.h"
#include "kernels/cpu/ranking.h"
#include "kernels/cpu/real/box.h"
#include "kernels/cpu/sequences.h"
#include "ops/detection.h"

#define NO_DETECTION SIZE_MAX

typedef struct {
    size_t label;
    size_t score, box; /* indices into the operands */
    size_t previous;   /* the detection of the same class before this one */
} detection;

typedef struct {
    size_t visited, latest;
    pir_element threshold;
} class_state;

typedef struct {
    const pir_multiclass_nms3_args *a;
    bool shared; /* all classes have the same boxes */
    size_t classes, box_size;
    class_state *states;
    pir_ranked *queue;
    detection *kept; /* in the present image, best first */
} suppression;

/* The boxes [first, first + count) of the whole batch. A candidate's id is label * count + its box's place.
 */
typedef struct {
    size_t first, count;
} image;

static detection candidate(const suppression *s, image in, size_t label, size_t place) {
    size_t box = in.first + place, own = box * s->classes + label;
    if (!s->shared) return (detection){label, own, own};
    return (detection){label, in.first * s->classes + label * in.count + place, box};
}

static pir_ranking rank_candidates(const suppression *s, image in) {
    const pir_element *scores = s->a->scores->data, threshold = s->a->score_threshold;
    size_t count = 0, stride = s->shared ? 1 : s->classes;
    for (size_t label = 0; label < s->classes; label++) {
        s->states[label] = (class_state){0, NO_DETECTION, s->a->nms_threshold};
        if ((int64_t)label == s->a->background_label) continue;
        for (size_t place = 0, at = candidate(s, in, label, 0).score; place < in.count; place++, at += stride)
            if (scores[at] > threshold)
                s->queue[count++] = (pir_ranked){scores[at], label * in.count + place};
    }
    return pir_ranking_of(s->queue, count);
}

static pir_element polygon_overlap(const pir_element *a, const pir_element *b, size_t corners) {
    pir_corner first[PIR_MAX_BOX_SIZE / 2], second[PIR_MAX_BOX_SIZE / 2];
    for (size_t i = 0; i < corners; i++) {
        first[i] = (pir_corner){a[2 * i], a[2 * i + 1]};
        second[i] = (pir_corner){b[2 * i], b[2 * i + 1]};
    }
    return (pir_element)pir_polygon_overlap(first, second, corners);
}

static pir_element overlap(const suppression *s, size_t a, size_t b) {
    const pir_element *boxes = s->a->bboxes->data;
    if (s->box_size == 4)
        return pir_box_overlap(pir_box_at(boxes, a), pir_box_at(boxes, b), s->a->normalized);
    return polygon_overlap(boxes + a * s->box_size, boxes + b * s->box_size, s->box_size / 2);
}

static bool survives(const suppression *s, const class_state *state, size_t box) {
    for (size_t i = state->latest; i != NO_DETECTION; i = s->kept[i].previous)
        if (!(overlap(s, box, s->kept[i].box) <= state->threshold)) return false;
    return true;
}

/* Fills `kept`, and gives their number. */
static size_t suppress(const suppression *s, image in) {
    pir_ranking ranking = rank_candidates(s, in);
    size_t count = 0, wanted = pir_at_most(ranking.count, s->a->keep_top_k);
    size_t visits = pir_at_most(in.count, s->a->nms_top_k);
    while (ranking.count && count < wanted) {
        size_t id = pir_ranking_take(&ranking).id;
        detection next = candidate(s, in, id / in.count, id % in.count);
        class_state *state = &s->states[next.label];
        if (state->visited++ >= visits || !survives(s, state, next.box)) continue;
        next.previous = state->latest;
        state->latest = count;
        s->kept[count++] = next;
        if (s->a->nms_eta < 1 && state->threshold > 0.5f) state->threshold *= s->a->nms_eta;
    }
    return count;
}

/* Paddle lists detections by class, and within one by score if the boxes are shared, else by position. */
static void list_by_class(const suppression *s, image in, size_t count, detection *listed) {
    for (size_t i = 0; i < count; i++) {
        size_t label = s->kept[i].label, place = s->shared ? 0 : s->kept[i].box / s->classes - in.first;
        s->queue[i] = (pir_ranked){-(double)(label * in.count + place), i};
    }
    pir_ranking ranking = pir_ranking_of(s->queue, count);
    for (size_t i = 0; i < count; i++) listed[i] = s->kept[pir_ranking_take(&ranking).id];
}

static pir_status write_detections(pir_context *ctx, const suppression *s, const detection *listed,
                                   size_t count, pir_error *err) {
    const pir_multiclass_nms3_args *a = s->a;
    PIR_CHECK(pir_result_allocate_rows(ctx, a->out, count, err));
    PIR_CHECK(pir_result_allocate_rows(ctx, a->index, count, err));
    const pir_element *scores = a->scores->data, *boxes = a->bboxes->data;
    for (size_t i = 0; i < count; i++) {
        pir_element *row = (pir_element *)a->out->data + i * (s->box_size + 2);
        row[0] = (pir_element)listed[i].label;
        row[1] = scores[listed[i].score];
        memcpy(row + 2, boxes + listed[i].box * s->box_size, s->box_size * sizeof *row);
        ((int32_t *)a->index->data)[i] = (int32_t)listed[i].box;
    }
    return PIR_OK;
}

pir_status PIR_KERNEL(multiclass_nms3)(pir_context *ctx, const pir_multiclass_nms3_args *a, pir_error *err) {
    bool shared = a->scores->type.rank == 3;
    pir_offsets images = {.sequences = (size_t)pir_dim(a->scores, 0)};
    if (!shared) PIR_CHECK(pir_boxes_by_image(ctx, a->bboxes, "bboxes", a->rois_num, &images, err));
    size_t boxes = (size_t)pir_dim(a->scores, shared ? 2 : 0), scores = pir_count(a->scores);
    size_t classes = scores ? (size_t)pir_dim(a->scores, 1) : 0;
    size_t most = pir_at_most(classes * boxes, a->keep_top_k), total = 0;
    PIR_SCRATCH(ctx, class_state, states, classes, err);
    PIR_SCRATCH(ctx, pir_ranked, queue, classes * boxes, err);
    PIR_SCRATCH(ctx, detection, kept, most, err);
    PIR_SCRATCH(ctx, detection, listed,
                pir_at_most(scores, pir_dim_mul((int64_t)most, (int64_t)images.sequences)), err);
    suppression s = {a, shared, classes, (size_t)pir_dim(a->bboxes, 2), states, queue, kept};
    int32_t *counts = a->nms_rois_num->data;
    for (size_t i = 0; i < images.sequences; i++) {
        image in = shared ? (image){i * boxes, boxes}
                          : (image){pir_sequence_start(images, i), pir_sequence_length(images, i)};
        size_t count = suppress(&s, in);
        list_by_class(&s, in, count, listed + total);
        total += count;
        if (counts) counts[i] = (int32_t)count;
    }
    return write_detections(ctx, &s, listed, total, err);
}
