/* Coding, clipping and comparing boxes. */
#include "kernels/cpu/real/box.h"
#include "kernels/cpu/real/gates.h"
#include "kernels/cpu/sequences.h"
#include "ops/detection.h"

static pir_element variance_of(const pir_box_coder_args *a, size_t prior, size_t coordinate) {
    if (a->prior_box_var) return ((const pir_element *)a->prior_box_var->data)[4 * prior + coordinate];
    return a->variance.count ? (pir_element)a->variance.at[coordinate] : 1;
}

static void encode(const pir_box_coder_args *a, size_t target_index, size_t prior_index, pir_element *code) {
    pir_box target = pir_box_at(a->target_box->data, target_index),
            prior = pir_box_at(a->prior_box->data, prior_index);
    pir_element width = pir_box_width(prior, a->box_normalized),
                height = pir_box_height(prior, a->box_normalized);
    code[0] = ((target.right + target.left) / 2 - (prior.left + width / 2)) / width;
    code[1] = ((target.bottom + target.top) / 2 - (prior.top + height / 2)) / height;
    code[2] = log(fabs(pir_box_width(target, a->box_normalized) / width));
    code[3] = log(fabs(pir_box_height(target, a->box_normalized) / height));
    for (size_t i = 0; i < 4; i++) code[i] /= variance_of(a, prior_index, i);
}

static pir_box decode(const pir_box_coder_args *a, size_t target_index, size_t prior_index) {
    const pir_element *code = (const pir_element *)a->target_box->data + 4 * target_index;
    pir_element shift[4];
    for (size_t i = 0; i < 4; i++) shift[i] = code[i] * variance_of(a, prior_index, i);
    return pir_box_shifted(pir_box_at(a->prior_box->data, prior_index), shift, INFINITY, a->box_normalized);
}

pir_status PIR_KERNEL(box_coder)(pir_context *ctx, const pir_box_coder_args *a, pir_error *err) {
    bool decodes = pir_box_coder_decodes(a), prior_by_row = decodes && a->axis == 1;
    size_t columns = (size_t)pir_dim(a->output_box, 1);
    pir_element *out = a->output_box->data;
    for (size_t i = 0, count = pir_count(a->output_box) / 4; i < count; i++)
        if (decodes)
            pir_box_store(out, i, decode(a, i, prior_by_row ? i / columns : i % columns));
        else
            encode(a, i / columns, i % columns, out + 4 * i);
    return pir_lod_copy(pir_result_lod(ctx, a->output_box),
                        (prior_by_row ? a->prior_box : a->target_box)->lod, err);
}

/* Each prior is decoded for every class, and is assigned the box of its best class but the background, 0. */
pir_status PIR_KERNEL(box_decoder_and_assign)(pir_context *ctx, const pir_box_decoder_and_assign_args *a,
                                              pir_error *err) {
    const pir_element *variance = a->prior_box_var->data, *codes = a->target_box->data,
                      *scores = a->box_score->data;
    size_t classes = pir_row_width(a->box_score);
    for (size_t row = 0; row < (size_t)pir_dim(a->prior_box, 0); row++) {
        pir_box prior = pir_box_at(a->prior_box->data, row);
        pir_element best = -1, shift[4];
        pir_box_store(a->assign_box->data, row, prior);
        for (size_t label = 0, at = row * classes; label < classes; label++, at++) {
            for (size_t i = 0; i < 4; i++) shift[i] = variance[i] * codes[4 * at + i];
            pir_box box = pir_box_shifted(prior, shift, a->box_clip, false);
            pir_box_store(a->decode_box->data, at, box);
            if (label > 0 && scores[at] > best) {
                best = scores[at];
                pir_box_store(a->assign_box->data, row, box);
            }
        }
    }
    return PIR_OK;
}

pir_status PIR_KERNEL(box_clip)(pir_context *ctx, const pir_box_clip_args *a, pir_error *err) {
    pir_offsets images = {(const int64_t[]){0, pir_dim(a->input, 0)}, 1};
    if (pir_dim(a->im_info, 0) != 1) PIR_CHECK(pir_sequences_of(a->input, "input", &images, err));
    PIR_CHECK(pir_check_sequence_count(images, "im_info", pir_dim(a->im_info, 0), err));
    size_t in_row = pir_row_width(a->input) / 4;
    for (size_t image = 0; image < images.sequences; image++) {
        const pir_element *info = (const pir_element *)a->im_info->data + 3 * image;
        size_t end = pir_sequence_start(images, image + 1) * in_row;
        for (size_t i = pir_sequence_start(images, image) * in_row; i < end; i++)
            pir_box_store(a->output->data, i, pir_box_in_image(pir_box_at(a->input->data, i), info));
    }
    return PIR_OK;
}

static pir_element signed_area(pir_box box, bool normalized) {
    return pir_box_width(box, normalized) * pir_box_height(box, normalized);
}

/* Unlike the overlap that suppression uses, this counts boxes less than a pixel apart and never gives NaN. */
static pir_element similarity(pir_box a, pir_box b, bool normalized) {
    pir_box both = pir_box_intersection(a, b);
    pir_element shared =
        pir_greater(pir_box_width(both, normalized), 0) * pir_greater(pir_box_height(both, normalized), 0);
    return shared / (signed_area(a, normalized) + signed_area(b, normalized) - shared + (pir_element)1e-10);
}

pir_status PIR_KERNEL(iou_similarity)(pir_context *ctx, const pir_iou_similarity_args *a, pir_error *err) {
    size_t columns = (size_t)pir_dim(a->y, 0);
    pir_element *out = a->out->data;
    for (size_t i = 0, count = pir_count(a->out); i < count; i++)
        out[i] = similarity(pir_box_at(a->x->data, i / columns), pir_box_at(a->y->data, i % columns),
                            a->box_normalized);
    return PIR_OK;
}

/* One anchor over one image. Its features are planes: x, y, width, height, objectness and then the classes.
 */
typedef struct {
    const pir_yolo_box_args *a;
    size_t columns, cells;
    const pir_element *features;
    const pir_element *quality; /* the predicted overlap, or NULL */
    const int64_t *anchor;
    pir_element width, height; /* of the image */
} yolo_head;

static yolo_head head_at(const pir_yolo_box_args *a, size_t index) {
    size_t anchors = a->anchors.count / 2, image = index / anchors, anchor = index % anchors;
    size_t columns = (size_t)pir_dim(a->x, 3), cells = columns * (size_t)pir_dim(a->x, 2);
    const pir_element *x = (const pir_element *)a->x->data + image * pir_row_width(a->x);
    return (yolo_head){a,
                       columns,
                       cells,
                       .features =
                           x + ((a->iou_aware ? anchors : 0) + anchor * (5 + (size_t)a->class_num)) * cells,
                       .quality = a->iou_aware ? x + anchor * cells : NULL,
                       .anchor = a->anchors.at + 2 * anchor,
                       .width = (pir_element)pir_real_at(a->img_size, 2 * image + 1),
                       .height = (pir_element)pir_real_at(a->img_size, 2 * image)};
}

static pir_element feature(const yolo_head *head, size_t plane, size_t cell) {
    return head->features[plane * head->cells + cell];
}

static pir_element confidence_at(const yolo_head *head, size_t cell) {
    pir_element objectness = pir_logistic(feature(head, 4, cell)), factor = head->a->iou_aware_factor;
    if (!head->quality) return objectness;
    return pow(objectness, 1 - factor) * pow(pir_logistic(head->quality[cell]), factor);
}

static pir_box yolo_box_at(const yolo_head *head, size_t cell) {
    const pir_yolo_box_args *a = head->a;
    size_t row = cell / head->columns;
    pir_element columns = (pir_element)head->columns, rows = (pir_element)pir_dim(a->x, 2);
    pir_element stride = (pir_element)a->downsample_ratio, bias = (1 - a->scale_x_y) / 2;
    pir_element x =
        ((pir_element)(cell % head->columns) + pir_logistic(feature(head, 0, cell)) * a->scale_x_y + bias) *
        head->width / columns;
    pir_element y =
        ((pir_element)row + pir_logistic(feature(head, 1, cell)) * a->scale_x_y + bias) * head->height / rows;
    pir_element width =
        exp(feature(head, 2, cell)) * (pir_element)head->anchor[0] * head->width / (stride * columns);
    pir_element height =
        exp(feature(head, 3, cell)) * (pir_element)head->anchor[1] * head->height / (stride * rows);
    pir_box box = {x - width / 2, y - height / 2, x + width / 2, y + height / 2};
    return a->clip_bbox ? pir_box_intersection((pir_box){0, 0, head->width - 1, head->height - 1}, box) : box;
}

static void decode_heads(const void *closure, size_t begin, size_t end, size_t worker) {
    const pir_yolo_box_args *a = closure;
    size_t classes = (size_t)a->class_num;
    for (size_t index = begin; index < end; index++) {
        yolo_head head = head_at(a, index);
        for (size_t cell = 0, at = index * head.cells; cell < head.cells; cell++, at++) {
            pir_element confidence = confidence_at(&head, cell),
                        *scores = (pir_element *)a->scores->data + at * classes;
            bool faint = confidence < a->conf_thresh;
            pir_box_store(a->boxes->data, at, faint ? (pir_box){0} : yolo_box_at(&head, cell));
            for (size_t i = 0; i < classes; i++)
                scores[i] = faint ? 0 : confidence * pir_logistic(feature(&head, 5 + i, cell));
        }
    }
}

pir_status PIR_KERNEL(yolo_box)(pir_context *ctx, const pir_yolo_box_args *a, pir_error *err) {
    size_t heads = (size_t)pir_dim(a->x, 0) * (a->anchors.count / 2), count = pir_count(a->x);
    if (count) pir_parallel_for(ctx->threads, heads, count / heads, decode_heads, a);
    return PIR_OK;
}
