/* Shape rules of the ops that only move or mark the rows of sequences. */
#include "ops/sequence.h"

static pir_status check_rows(const pir_tensor *tensor, const char *name, pir_error *err) {
    return pir_check_rank(tensor, name, 1, PIR_MAX_RANK, err);
}

/* [first, second, and then the dimensions of `tensor` from `axis` on]. */
static pir_type type_after(int64_t first, int64_t second, const pir_tensor *tensor, int axis) {
    if (tensor->type.rank < 0) return tensor->type;
    pir_type type = PIR_TYPE(tensor->type.dtype, first, second);
    while (axis < tensor->type.rank) type.dims[type.rank++] = tensor->type.dims[axis++];
    return type;
}

pir_status pir_lod_reset_shape(const pir_lod_reset_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->y || a->target_lod.count, "it needs y or target_lod");
    a->out->type = a->x->type;
    return check_rows(a->x, "x", err);
}

pir_status pir_sequence_mask_shape(const pir_sequence_mask_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->x, "x", 0, PIR_MAX_RANK - 1, err));
    PIR_REQUIRE(err, a->out_dtype != PIR_UNDEFINED, "out_dtype is not set");
    int64_t length = pir_int_at(a->max_len, 0);
    pir_type type = a->x->type;
    type.dtype = a->out_dtype;
    if (type.rank >= 0) type.dims[type.rank++] = length < 0 ? PIR_UNKNOWN : length;
    a->y->type = type;
    return PIR_OK;
}

pir_status pir_sequence_expand_shape(const pir_sequence_expand_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->ref_level >= -1, "ref_level must be a level of y's LoD, or -1 for the last");
    PIR_CHECK(check_rows(a->y, "y", err));
    a->out->type = pir_type_with_rows(a->x, PIR_UNKNOWN);
    return check_rows(a->x, "x", err);
}

pir_status pir_sequence_expand_as_shape(const pir_sequence_expand_as_args *a, pir_error *err) {
    PIR_CHECK(check_rows(a->x, "x", err));
    PIR_CHECK(check_rows(a->y, "y", err));
    a->out->type = pir_type_with_rows(a->x, pir_dim(a->y, 0));
    return PIR_OK;
}

pir_status pir_sequence_concat_shape(const pir_sequence_concat_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->x.count > 0, "there is nothing to join");
    pir_type row = pir_type_with_rows(a->x.at[0], PIR_UNKNOWN);
    int64_t rows = 0;
    for (size_t i = 0; i < a->x.count; i++) {
        PIR_CHECK(check_rows(a->x.at[i], "x", err));
        PIR_CHECK(pir_check_type(a->x.at[i], "x", &row, err));
        rows = pir_dim_add(rows, pir_dim(a->x.at[i], 0));
    }
    a->out->type = pir_type_with_rows(a->x.at[0], rows);
    return PIR_OK;
}

pir_status pir_sequence_pad_shape(const pir_sequence_pad_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->x, "x", 1, PIR_MAX_RANK - 1, err));
    PIR_REQUIRE(err, a->padded_length >= -1, "padded_length must be a length, or -1 for the longest");
    int64_t values = pir_type_count(&a->pad_value->type), sequences = pir_sequence_count(a->x);
    int64_t width = a->x->type.rank < 0 ? PIR_UNKNOWN : pir_type_product(&a->x->type, 1, a->x->type.rank);
    PIR_CHECK(pir_check_elements(a->pad_value, "pad_value", a->x->type.dtype, values == 1 ? 1 : width, err));
    a->out->type = type_after(sequences, a->padded_length, a->x, 1);
    a->length->type = PIR_TYPE(PIR_I64, sequences);
    return PIR_OK;
}

pir_status pir_sequence_unpad_shape(const pir_sequence_unpad_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->x, "x", 2, PIR_MAX_RANK, err));
    a->out->type = type_after(PIR_UNKNOWN, a->x->type.rank == 2 ? 1 : pir_dim(a->x, 2), a->x, 3);
    return pir_check_lengths(a->length, "length", pir_dim(a->x, 0), err);
}

pir_status pir_sequence_reverse_shape(const pir_sequence_reverse_args *a, pir_error *err) {
    a->out->type = a->x->type;
    return check_rows(a->x, "x", err);
}

pir_status pir_sequence_reshape_shape(const pir_sequence_reshape_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->x, "x", 2, 2, err));
    PIR_REQUIRE(err, a->new_dim > 0, "new_dim must be positive");
    int64_t count = pir_type_count(&a->x->type);
    a->out->type = PIR_TYPE(a->x->type.dtype, count < 0 ? PIR_UNKNOWN : count / a->new_dim, a->new_dim);
    return PIR_OK;
}

pir_status pir_sequence_slice_shape(const pir_sequence_slice_args *a, pir_error *err) {
    PIR_CHECK(pir_check_indices(a->offset, "offset", err));
    PIR_CHECK(pir_check_lengths(a->length, "length", pir_type_count(&a->offset->type), err));
    a->out->type = pir_type_with_rows(a->x, PIR_UNKNOWN);
    return check_rows(a->x, "x", err);
}

pir_status pir_sequence_erase_shape(const pir_sequence_erase_args *a, pir_error *err) {
    a->out->type = PIR_TYPE(a->x->type.dtype, PIR_UNKNOWN, 1);
    return pir_check_tokens(a->x, "x", err);
}

pir_status pir_sequence_enumerate_shape(const pir_sequence_enumerate_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->win_size > 0, "win_size must be positive");
    PIR_CHECK(pir_check_tokens(a->x, "x", err));
    a->out->type = PIR_TYPE(a->x->type.dtype, pir_dim(a->x, 0), a->win_size);
    return PIR_OK;
}
