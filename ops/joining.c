/* Ops that join tensors along an axis, or cut one apart. */
#include "ops/joining.h"

#include "generated/ops.h"
#include "ops/axes.h"

/* Adds to `common` what `next` knows of its dimensions. */
static pir_status agree_on_type(pir_type *common, const pir_type *next, pir_error *err) {
    PIR_REQUIRE(err, pir_type_compatible(common, next), "%s does not fit beside %s", PIR_DESCRIBE(next),
                PIR_DESCRIBE(common));
    if (common->rank < 0) *common = *next;
    for (int i = 0; i < next->rank; i++) common->dims[i] = pir_dim_known(common->dims[i], next->dims[i]);
    return PIR_OK;
}

static pir_status append_type(pir_type *joined, const pir_type *next, int64_t axis, pir_error *err) {
    int rank = joined->rank >= 0 ? joined->rank : next->rank, at = 0;
    pir_type before = joined->rank < 0 ? pir_type_of_rank(joined->dtype, rank) : *joined;
    pir_type added = next->rank < 0 ? pir_type_of_rank(next->dtype, rank) : *next;
    int64_t length = PIR_UNKNOWN;
    if (axis == PIR_UNKNOWN_INT) {
        before = pir_type_of_rank(before.dtype, before.rank);
        added = pir_type_of_rank(added.dtype, added.rank);
    } else if (rank >= 0) {
        PIR_CHECK(pir_check_real_axis(axis, &before, &at, err));
        length = pir_dim_add(before.dims[at], added.dims[at]);
        before.dims[at] = PIR_UNKNOWN;
    }
    PIR_CHECK(agree_on_type(&before, &added, err));
    before.dims[at] = length;
    *joined = before;
    return PIR_OK;
}

/* Old programs join what were tensors of shape [1] when they were saved, and are 0-D today. */
static pir_type at_least_1d(const pir_type *type) {
    return type->rank == 0 ? PIR_TYPE(type->dtype, 1) : *type;
}

pir_status pir_concatenated_type(pir_tensors pieces, int64_t axis, pir_type *type, pir_error *err) {
    PIR_REQUIRE(err, pieces.count > 0, "x holds no tensors");
    *type = at_least_1d(&pieces.at[0]->type);
    if (type->rank >= 0 && axis != PIR_UNKNOWN_INT) PIR_CHECK(pir_check_axis(axis, type->rank, NULL, err));
    for (size_t i = 1; i < pieces.count; i++) {
        pir_type next = at_least_1d(&pieces.at[i]->type);
        PIR_TRY(err, append_type(type, &next, axis, err), "x[%zu]", i);
    }
    return PIR_OK;
}

pir_status pir_stacked_type(pir_tensors pieces, int64_t axis, pir_type *type, pir_error *err) {
    PIR_REQUIRE(err, pieces.count > 0, "x holds no tensors");
    *type = pieces.at[0]->type;
    for (size_t i = 1; i < pieces.count; i++)
        PIR_TRY(err, agree_on_type(type, &pieces.at[i]->type, err), "x[%zu]", i);
    return pir_insert_dim(type, axis, (int64_t)pieces.count, err);
}

pir_status pir_concat_shape(const pir_concat_args *a, pir_error *err) {
    int64_t axis = pir_int_at(a->axis, 0);
    PIR_CHECK(pir_concatenated_type(a->x, axis, &a->out->type, err));
    /* Along the rows, the kernel joins the sequences too. */
    if (axis == PIR_UNKNOWN_INT || pir_axis(axis, a->out->type.rank) == 0) a->out->lod = NULL;
    return PIR_OK;
}

/* In each of `rounds`, the operands take turns to give their next elements. */
static void know_in_turns(pir_tensors x, size_t rounds, pir_tensor *out) {
    for (size_t i = 0; i < x.count; i++)
        if (!pir_type_is_static(&x.at[i]->type)) return;
    size_t filled = 0;
    for (size_t round = 0; round < rounds && filled < pir_count(out); round++)
        for (size_t i = 0; i < x.count; i++) {
            size_t share = pir_count(x.at[i]) / rounds;
            for (size_t k = 0; k < share; k++) pir_know_copy(out, filled++, x.at[i], round * share + k);
        }
}

void pir_concat_values(const pir_concat_args *a) {
    if (pir_element_known(a->axis, 0))
        know_in_turns(a->x, pir_lanes_along(&a->out->type, pir_int_at(a->axis, 0)).outer, a->out);
}

pir_status pir_stack_shape(const pir_stack_args *a, pir_error *err) {
    PIR_CHECK(pir_stacked_type(a->x, a->axis, &a->out->type, err));
    pir_drop_stale_lod(a->x.at[0], a->out);
    return PIR_OK;
}

void pir_stack_values(const pir_stack_args *a) {
    know_in_turns(a->x, pir_lanes_along(&a->out->type, a->axis).outer, a->out);
}

/* Gives each piece the type of `x`, but for its size along the axis. `at` is PIR_UNKNOWN if that axis is. */
static pir_status start_pieces(const pir_tensor *x, const pir_tensor *axis, pir_tensors out, int *at,
                               pir_error *err) {
    pir_type piece = pir_type_of_rank(x->type.dtype, x->type.rank);
    *at = PIR_UNKNOWN;
    if (x->type.rank >= 0 && pir_element_known(axis, 0)) {
        PIR_CHECK(pir_check_real_axis(pir_int_at(axis, 0), &x->type, at, err));
        piece = x->type;
        piece.dims[*at] = PIR_UNKNOWN;
    }
    for (size_t i = 0; i < out.count; i++) {
        out.at[i]->type = piece;
        if (*at <= 0) out.at[i]->lod = NULL;
    }
    return PIR_OK;
}

/* One section may be -1, for what the others leave. */
static pir_status size_pieces(const pir_split_args *a, int axis, pir_error *err) {
    int64_t taken = 0, length = a->x->type.dims[axis];
    pir_tensor *rest = NULL, *const *piece = a->out.at;
    for (size_t list = 0; list < a->sections.count; list++)
        for (size_t i = 0; i < pir_count(a->sections.at[list]); i++, piece++) {
            int64_t size = pir_int_at(a->sections.at[list], i);
            if (size == -1 && !rest) {
                rest = *piece;
                continue;
            }
            PIR_REQUIRE(err, size >= 0 || size == PIR_UNKNOWN_INT,
                        "sections holds %" PRId64 ", but only one -1 may be negative", size);
            if (size >= 0) (*piece)->type.dims[axis] = size;
            taken = pir_dim_add(taken, size);
        }
    if (taken < 0 || length < 0) return PIR_OK;
    PIR_REQUIRE(err, rest ? taken <= length : taken == length,
                "sections add up to %" PRId64 ", but axis %d has size %" PRId64, taken, axis, length);
    if (rest) rest->type.dims[axis] = length - taken;
    return PIR_OK;
}

pir_status pir_split_shape(const pir_split_args *a, pir_error *err) {
    int64_t sections = pir_int_array_count(a->sections);
    PIR_REQUIRE(err, pir_dims_agree(sections, (int64_t)a->out.count),
                "there are %" PRId64 " sections, but %zu results", sections, a->out.count);
    int axis;
    PIR_CHECK(start_pieces(a->x, a->axis, a->out, &axis, err));
    return axis < 0 || sections < 0 ? PIR_OK : size_pieces(a, axis, err);
}

pir_status pir_split_with_num_shape(const pir_split_with_num_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->num > 0 && a->num == (int64_t)a->out.count,
                "num is %" PRId64 ", but there are %zu results", a->num, a->out.count);
    int axis;
    PIR_CHECK(start_pieces(a->x, a->axis, a->out, &axis, err));
    if (axis < 0 || a->x->type.dims[axis] < 0) return PIR_OK;
    int64_t length = a->x->type.dims[axis];
    PIR_REQUIRE(err, length % a->num == 0, "axis %d has size %" PRId64 ", which %" PRId64 " does not divide",
                axis, length, a->num);
    for (size_t i = 0; i < a->out.count; i++) a->out.at[i]->type.dims[axis] = length / a->num;
    return PIR_OK;
}

pir_status pir_concat_grad_shape(const pir_concat_grad_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->x.count == a->x_grad.count, "there are %zu operands, but %zu gradients", a->x.count,
                a->x_grad.count);
    pir_type joined;
    PIR_CHECK(pir_concatenated_type(a->x, pir_int_at(a->axis, 0), &joined, err));
    for (size_t i = 0; i < a->x.count; i++) a->x_grad.at[i]->type = a->x.at[i]->type;
    return pir_check_type(a->out_grad, "out_grad", &joined, err);
}

pir_status pir_unstack_shape(const pir_tensor *x, int64_t axis, pir_tensors out, pir_error *err) {
    pir_type piece = x->type;
    if (piece.rank >= 0) {
        int at;
        PIR_CHECK(pir_check_real_axis(axis, &piece, &at, err));
        PIR_REQUIRE(err, pir_dims_agree(piece.dims[at], (int64_t)out.count),
                    "axis %d has size %" PRId64 ", but there are %zu results", at, piece.dims[at], out.count);
        pir_remove_dim(&piece, at);
    }
    for (size_t i = 0; i < out.count; i++) out.at[i]->type = piece;
    return PIR_OK;
}

pir_status pir_partial_concat_shape(const pir_partial_concat_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->x.count > 0, "x holds no tensors");
    pir_type each = pir_type_of_rank(a->x.at[0]->type.dtype, 2);
    for (size_t i = 0; i < a->x.count; i++)
        PIR_TRY(err, agree_on_type(&each, &a->x.at[i]->type, err), "x[%zu]", i);
    int64_t columns = each.dims[1], start = a->start_index, taken = a->length < 0 ? PIR_UNKNOWN : a->length;
    if (columns >= 0) {
        if (start < 0) start += columns;
        PIR_REQUIRE(err, start >= 0 && start <= columns && taken <= columns - start,
                    "start_index and length go outside the %" PRId64 " columns", columns);
        taken = pir_dim_known(taken, columns - start);
    }
    a->out->type = PIR_TYPE(each.dtype, each.dims[0], pir_dim_mul(taken, (int64_t)a->x.count));
    return PIR_OK;
}
