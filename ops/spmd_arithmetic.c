/* Sharding rules of elementwise ops, products, reductions and layers. */
#include "generated/ops.h"
#include "ops/normalization.h"
#include "ops/reduction.h"
#include "ops/spmd.h"

enum { SUMS = 1U << PIR_SUM };

static int rank_of_first(const pir_spmd *s) {
    return pir_spmd_operand(s, 0)->type.rank;
}

static bool is_real(const pir_spmd *s) {
    return pir_dtype_is_real(pir_spmd_operand(s, 0)->type.dtype);
}

/* The first operand and the first result have the same axes. */
static void keep_axes(pir_spmd *s, unsigned uncut) {
    s->operands[0] = s->results[0] = pir_spell_axes(rank_of_first(s), uncut);
}

/* ---- Elementwise ops ---- */

void pir_elementwise_spmd(pir_spmd *s) {
    s->results[0] = pir_spell_axes(pir_spmd_result(s, 0)->type.rank, 0);
    for (size_t port = 0; port < s->def->operand_count && port < PIR_SPMD_PORTS; port++)
        if (s->def->operands[port].kind <= PIR_PORT_TENSORS) s->operands[port] = s->results[0];
    s->broadcast = ~0U;
}

static void pass_sums(pir_spmd *s, pir_passage passage, bool exact) {
    pir_elementwise_spmd(s);
    s->commutes = exact ? SUMS : 0;
    s->passage = passage;
}

void pir_additive_spmd(pir_spmd *s) {
    pass_sums(s, PIR_PASSES_ALL, pir_spmd_operand(s, 0)->type.dtype != PIR_BOOL);
}

void pir_multiply_spmd(pir_spmd *s) {
    pass_sums(s, PIR_PASSES_EITHER, true);
}

void pir_divide_spmd(pir_spmd *s) {
    pass_sums(s, PIR_PASSES_FIRST, is_real(s));
}

/* Each rank would add the bias. */
void pir_scale_spmd(pir_spmd *s) {
    const pir_scale_args *a = s->args;
    pass_sums(s, PIR_PASSES_FIRST, is_real(s) && pir_attr_real(a->bias) == 0);
}

/* In training, the mask must be the one that a single process would draw. */
void pir_dropout_spmd(pir_spmd *s) {
    const pir_dropout_args *a = s->args;
    if (!a->is_test) return;
    keep_axes(s, 0);
    s->results[1] = s->results[0];
    s->commutes = SUMS;
}

/* ---- Products ---- */

static pir_spelling spell_matrices(int batch_rank, const char *last_axes) {
    pir_spelling spelling = pir_spell_axes(batch_rank, 0);
    memcpy(spelling.text + batch_rank, last_axes, strlen(last_axes));
    return spelling;
}

static void sum_away(pir_spmd *s, char letter) {
    s->reduced = pir_letter_bit(letter);
    s->reduction = PIR_SUM;
}

static void describe_product(pir_spmd *s, bool transpose_x, bool transpose_y) {
    bool x_is_vector = rank_of_first(s) == 1, y_is_vector = pir_spmd_operand(s, 1)->type.rank == 1;
    int batch = pir_spmd_result(s, 0)->type.rank - !x_is_vector - !y_is_vector;
    s->operands[0] = spell_matrices(batch, x_is_vector ? "z" : transpose_x ? "zx" : "xz");
    s->operands[1] = spell_matrices(batch, y_is_vector ? "z" : transpose_y ? "yz" : "zy");
    s->results[0] = spell_matrices(batch, x_is_vector ? (y_is_vector ? "" : "y") : y_is_vector ? "x" : "xy");
    s->broadcast = (1U << batch) - 1;
    sum_away(s, 'z');
    s->commutes = SUMS;
    s->passage = PIR_PASSES_EITHER;
}

void pir_matmul_spmd(pir_spmd *s) {
    const pir_matmul_args *a = s->args;
    describe_product(s, a->transpose_x, a->transpose_y);
}

void pir_plain_product_spmd(pir_spmd *s) {
    describe_product(s, false, false);
}

void pir_embedding_spmd(pir_spmd *s) {
    const pir_embedding_args *a = s->args;
    s->operands[0] = pir_spell_axes(a->x->type.rank, 0);
    s->operands[1] = spell_matrices(0, pir_dim(a->weight, 0) < 0 ? ".y" : "zy");
    s->results[0] = spell_matrices(a->x->type.rank, "y");
    sum_away(s, 'z');
    s->method = PIR_SPMD_EMBEDDING;
}

/* ---- Reductions ---- */

static pir_attr attr_named(const pir_spmd *s, const char *name) {
    int index = pir_def_attr(s->def, name);
    if (index == PIR_NO_PORT) return (pir_attr){0};
    return pir_attr_load((const char *)s->args + s->def->attrs[index].offset, s->def->attrs[index].kind);
}

/* False if they are not known yet. */
static bool find_reduced_axes(const pir_spmd *s, unsigned *axes) {
    if (pir_attr_int(attr_named(s, "reduce_all")) || pir_attr_int(attr_named(s, "flatten"))) {
        *axes = PIR_EVERY_AXIS; /* and the shape rule has not checked `axis` */
        return true;
    }
    const pir_tensor *x = pir_spmd_operand(s, 0);
    int port = pir_def_operand(s->def, "axis");
    pir_axis_ints given = {.known = true};
    if (port != PIR_NO_PORT)
        pir_read_axis_ints(pir_args_operand(s->def, s->args, (size_t)port), "axis", &given, NULL);
    if (!given.known) return false;
    *axes = pir_axis_set(x, port == PIR_NO_PORT ? attr_named(s, "axis").ints
                                                : (pir_ints){given.at, (size_t)given.count});
    return true;
}

/* For a reduction that cannot be finished from the ranks' results: only the other axes may be cut. */
void pir_reduction_spmd(pir_spmd *s) {
    unsigned axes;
    if (!find_reduced_axes(s, &axes)) return;
    keep_axes(s, axes);
    if (pir_spmd_result(s, 0)->type.rank != rank_of_first(s))
        s->results[0] = pir_spelling_without(s->results[0], axes);
}

/* Over an empty piece, each of these gives what leaves the others' results unchanged. */
static void reduce_by(pir_spmd *s, pir_reduction reduction) {
    pir_reduction_spmd(s);
    if (!find_reduced_axes(s, &s->reduced)) return;
    s->operands[0] = pir_spell_axes(rank_of_first(s), 0);
    s->reduction = reduction;
    s->commutes = 1U << reduction;
}

void pir_sum_spmd(pir_spmd *s) {
    reduce_by(s, PIR_SUM);
}

void pir_max_spmd(pir_spmd *s) {
    reduce_by(s, PIR_MAX);
}

void pir_min_spmd(pir_spmd *s) {
    reduce_by(s, PIR_MIN);
}

void pir_prod_spmd(pir_spmd *s) {
    reduce_by(s, PIR_PRODUCT);
}

void pir_any_spmd(pir_spmd *s) {
    reduce_by(s, PIR_ANY);
}

void pir_all_spmd(pir_spmd *s) {
    reduce_by(s, PIR_ALL);
}

/* Pieces differ in length, so the mean is not the average of theirs. Integers would be rounded too soon. */
void pir_mean_spmd(pir_spmd *s) {
    (is_real(s) ? pir_sum_spmd : pir_reduction_spmd)(s);
    s->method = PIR_SPMD_MEAN;
}

/* ---- Layers ---- */

void pir_softmax_spmd(pir_spmd *s) {
    keep_axes(s, 1U << pir_axis(attr_named(s, "axis").integer, rank_of_first(s)));
}

void pir_layer_norm_spmd(pir_spmd *s) {
    const pir_layer_norm_args *a = s->args;
    keep_axes(s, PIR_EVERY_AXIS << a->mean->type.rank);
    s->results[1] = s->results[2] = pir_spell_axes(a->mean->type.rank, 0);
}

/* Each item of the batch is worked on alone. */
void pir_batched_spmd(pir_spmd *s) {
    keep_axes(s, ~1U);
}

void pir_pooling_spmd(pir_spmd *s) {
    int channels = pir_axis(pir_channel_axis(attr_named(s, "data_format").string), rank_of_first(s));
    keep_axes(s, ~(1U | 1U << channels));
}

void pir_batch_norm_spmd(pir_spmd *s) {
    const pir_batch_norm_args *a = s->args;
    if (pir_batch_norm_is_frozen(a))
        keep_axes(s, 1U << pir_axis(pir_channel_axis(a->data_format), a->x->type.rank));
}
