/* Special cases of recurrent, sequence and detection ops. */
#include "translator/special/math.h"

/* Only cuDNN has a dropout state, and a legacy op does not list it as an input. */
static void rnn(pir_case *c) {
    pir_case_set_operand(c, "dropout_state_in", pir_emit_scalar(c->b, PIR_U8, 0));
    pir_case_apply(c, &pir_op_rnn);
}

static pir_value *gated(pir_builder *b, pir_value *gate, pir_value *x) {
    return PIR_EMIT(b, multiply, NULL, PIR_EMIT(b, sigmoid, NULL, gate), x);
}

static void lstm_unit(pir_case *c) {
    enum { INPUT, FORGET, OUTPUT, CANDIDATE, GATES };
    pir_builder *b = c->b;
    pir_op *split = pir_op_create(b, &pir_op_split_with_num, &(pir_split_with_num_args){.num = GATES});
    pir_op_set_operand(b, split, 0, pir_case_input(c, "X"));
    pir_op_set_operand(b, split, 1, pir_emit_scalar(b, PIR_I32, 1));
    pir_op_set_result_count(b, split, 0, GATES);
    if (!pir_op_insert(b, split)) return;
    pir_value **gates = split->results[0].at;
    pir_value *forget = pir_emit_line(b, gates[FORGET], 1, (float)pir_case_real(c, "forget_bias", 0));
    pir_value *kept = gated(b, forget, pir_case_input(c, "C_prev"));
    pir_value *cell =
        PIR_EMIT(b, add, NULL, kept, gated(b, gates[INPUT], PIR_EMIT(b, tanh, NULL, gates[CANDIDATE])));
    pir_case_bind(c, "C", cell);
    pir_case_bind(c, "H", gated(b, gates[OUTPUT], PIR_EMIT(b, tanh, NULL, cell)));
}

static pir_value *row_products(pir_builder *b, pir_value *x, pir_value *y) {
    pir_value *products = PIR_EMIT(b, multiply, NULL, x, y), *axes = pir_emit_ints(b, PIR_INTS(1));
    return PIR_EMIT(b, sum, &(pir_sum_args){.keepdim = true}, products, axes);
}

static pir_value *as_rows(pir_case *c, const char *slot) {
    return PIR_EMIT(c->b, flatten, (&(pir_flatten_args){.start_axis = 1, .stop_axis = -1}),
                    pir_case_input(c, slot));
}

static void cos_sim(pir_case *c) {
    pir_value *x = as_rows(c, "X"), *y = as_rows(c, "Y");
    pir_value *x_norm = PIR_EMIT(c->b, sqrt, NULL, row_products(c->b, x, x));
    pir_value *y_norm = PIR_EMIT(c->b, sqrt, NULL, row_products(c->b, y, y));
    pir_value *products = row_products(c->b, x, y), *norms = PIR_EMIT(c->b, multiply, NULL, x_norm, y_norm);
    pir_case_bind(c, "Out", PIR_EMIT(c->b, divide, NULL, products, norms));
    pir_case_bind(c, "XNorm", x_norm);
    pir_case_bind(c, "YNorm", y_norm);
}

/* Paddle 3 runs lod_reset only if it has both y and a target_lod, though it then ignores the latter. */
#define UNREAD_LOD PIR_INTS(0)

static pir_value *with_lod(pir_builder *b, pir_value *x, pir_value *offsets) {
    return PIR_EMIT(b, lod_reset, &(pir_lod_reset_args){.target_lod = UNREAD_LOD}, x, offsets);
}

static pir_value *constant_offsets(pir_builder *b, pir_ints offsets) {
    return pir_emit_cast(b, pir_emit_ints(b, offsets), PIR_I32);
}

static void lod_reset(pir_case *c) {
    pir_ints given = pir_case_ints(c, "target_lod");
    if (pir_case_has_input(c, "Y"))
        pir_case_set_attr(c, "target_lod", PIR_INTS_ATTR(UNREAD_LOD));
    else if (given.count)
        pir_case_set_operand(c, "y", constant_offsets(c->b, given));
    pir_case_apply(c, &pir_op_lod_reset);
}

/* Each element's index on one axis. */
static pir_value *indices_along(pir_builder *b, pir_value *ones, int axis) {
    return PIR_EMIT(b, cumsum, &(pir_cumsum_args){.exclusive = true}, ones,
                    pir_emit_scalar(b, PIR_I32, axis));
}

/* The channels are pairs of x and y offsets from cells that lie 4 pixels apart. */
static void polygon_box_transform(pir_case *c) {
    pir_builder *b = c->b;
    pir_value *x = pir_case_input(c, "Input");
    pir_value *ones = PIR_EMIT(b, full_like, &(pir_full_like_args){.dtype = pir_dtype_of(x)}, x,
                               pir_emit_scalar(b, PIR_F32, 1));
    pir_value *channel = indices_along(b, ones, 1), *row = indices_along(b, ones, 2),
              *column = indices_along(b, ones, 3);
    pir_value *odd = PIR_EMIT(b, remainder, NULL, channel, pir_emit_scalar(b, pir_dtype_of(x), 2));
    pir_value *cell = PIR_EMIT(b, where, NULL, pir_emit_cast(b, odd, PIR_BOOL), row, column);
    pir_case_bind(c, "Output", PIR_EMIT(b, subtract, NULL, pir_emit_line(b, cell, 4, 0), x));
}

/* ---- Older forms of multiclass_nms3, which part the images by a LoD instead of counting their boxes. ----
 */

typedef struct {
    pir_value *out, *index, *offsets;
} detections;

static pir_value *offsets_of(pir_builder *b, pir_value *counts) {
    pir_value *zero = pir_emit_scalar(b, PIR_I32, 0);
    pir_op *joined = pir_op_create(b, &pir_op_concat, NULL);
    pir_op_set_operand_list(b, joined, 0, (pir_value *[]){zero, counts}, 2);
    pir_op_set_operand(b, joined, 1, zero);
    return pir_op_insert(b, joined) ? PIR_EMIT(b, cumsum, NULL, pir_result(joined, 0), zero) : NULL;
}

static detections suppress(pir_case *c) {
    pir_multiclass_nms3_args attrs = {.score_threshold = (float)pir_case_real(c, "score_threshold", 0),
                                      .nms_top_k = pir_case_int(c, "nms_top_k", -1),
                                      .keep_top_k = pir_case_int(c, "keep_top_k", -1),
                                      .nms_threshold = (float)pir_case_real(c, "nms_threshold", 0.3),
                                      .normalized = pir_case_bool(c, "normalized", true),
                                      .nms_eta = (float)pir_case_real(c, "nms_eta", 1),
                                      .background_label = pir_case_int(c, "background_label", 0)};
    pir_value *boxes = pir_case_input(c, "BBoxes"), *scores = pir_case_input(c, "Scores");
    pir_value *out = PIR_EMIT(c->b, multiclass_nms3, &attrs, boxes, scores);
    if (!out) return (detections){0};
    return (detections){out, pir_result(out->producer, 1), offsets_of(c->b, pir_result(out->producer, 2))};
}

static void multiclass_nms2(pir_case *c) {
    detections found = suppress(c);
    pir_case_bind(c, "Out", with_lod(c->b, found.out, found.offsets));
    pir_case_bind(c, "Index", with_lod(c->b, found.index, found.offsets));
}

/* When nothing is found in the whole batch, the result is one sequence: [[-1]]. The LoD is set after the
 * choice, since Paddle 3's `if` does not pass one on. */
static void multiclass_nms(pir_case *c) {
    pir_builder *b = c->b;
    detections found = suppress(c);
    pir_value *nothing = PIR_EMIT(b, is_empty, NULL, found.out);
    pir_op *choice = pir_op_create(b, &pir_op_if, NULL);
    if (!choice) return;
    pir_block *outer = b->block;
    b->block = &choice->regions[0];
    pir_full_args mark = {
        .shape = PIR_INTS(1, 1), .value = -1, .dtype = pir_dtype_of(found.out), .place = PIR_CPU_PLACE};
    pir_value *marked = pir_emit(b, &pir_op_full, &mark, NULL, 0);
    pir_emit_yield(b, &choice->regions[0], (pir_value *[]){marked, constant_offsets(b, PIR_INTS(0, 1))}, 2);
    b->block = outer;
    pir_emit_yield(b, &choice->regions[1], (pir_value *[]){found.out, found.offsets}, 2);
    pir_op_set_operand(b, choice, 0, nothing);
    pir_op_set_result_count(b, choice, 0, 2);
    if (pir_op_insert(b, choice))
        pir_case_bind(c, "Out", with_lod(b, choice->results[0].at[0], choice->results[0].at[1]));
}

const pir_special_case pir_sequence_special_cases[] = {
    {"rnn", rnn},
    {"lstm_unit", lstm_unit},
    {"lod_reset", lod_reset},
    {"cos_sim", cos_sim},
    {"polygon_box_transform", polygon_box_transform},
    {"multiclass_nms", multiclass_nms},
    {"multiclass_nms2", multiclass_nms2},
    {0},
};
