#include "ops/sequence.h"

static pir_offsets innermost(const pir_lod *lod) {
    return pir_lod_level(lod, lod->levels - 1);
}

int64_t pir_sequence_count(const pir_tensor *tensor) {
    return pir_lod_levels(tensor->lod) ? (int64_t)innermost(tensor->lod).sequences : PIR_UNKNOWN;
}

pir_type pir_type_with_rows(const pir_tensor *tensor, int64_t rows) {
    pir_type type = tensor->type;
    if (type.rank > 0) type.dims[0] = rows;
    return type;
}

pir_status pir_check_matrix(const pir_tensor *tensor, const char *name, pir_dtype dtype, int64_t rows,
                            int64_t columns, pir_error *err) {
    return pir_check_type(tensor, name, &PIR_TYPE(dtype, rows, columns), err);
}

pir_status pir_check_elements(const pir_tensor *tensor, const char *name, pir_dtype dtype, int64_t count,
                              pir_error *err) {
    PIR_CHECK(pir_check_dtype(tensor, name, dtype, err));
    return pir_check_count(tensor, name, count, err);
}

pir_status pir_check_lengths(const pir_tensor *tensor, const char *name, int64_t count, pir_error *err) {
    PIR_CHECK(pir_check_indices(tensor, name, err));
    return pir_check_count(tensor, name, count, err);
}

static pir_status check_column(const pir_tensor *tensor, const char *name, pir_error *err) {
    PIR_CHECK(pir_check_rank(tensor, name, 1, PIR_MAX_RANK, err));
    PIR_REQUIRE(err,
                tensor->type.rank < 0 ||
                    pir_dims_agree(pir_type_product(&tensor->type, 1, tensor->type.rank), 1),
                "%s is %s, but must have one element in each row", name, PIR_DESCRIBE(&tensor->type));
    return PIR_OK;
}

pir_status pir_check_tokens(const pir_tensor *tensor, const char *name, pir_error *err) {
    PIR_CHECK(pir_check_indices(tensor, name, err));
    return check_column(tensor, name, err);
}

pir_status pir_sequences_of(const pir_tensor *tensor, const char *name, pir_offsets *sequences,
                            pir_error *err) {
    PIR_REQUIRE(err, pir_lod_levels(tensor->lod) > 0,
                "%s has no LoD to say where its sequences start; " PIR_LOD_ADVICE, name);
    PIR_TRY(err, pir_lod_check(tensor->lod, pir_dim(tensor, 0), err), "%s", name);
    *sequences = innermost(tensor->lod);
    return PIR_OK;
}

pir_status pir_check_sequence_count(pir_offsets sequences, const char *other, int64_t items, pir_error *err) {
    PIR_REQUIRE(err, (int64_t)sequences.sequences == items,
                "the LoD has %zu sequences, but %s is for %" PRId64, sequences.sequences, other, items);
    return PIR_OK;
}

pir_status pir_length_at(const pir_tensor *lengths, size_t index, int64_t longest, size_t *length,
                         pir_error *err) {
    int64_t value = pir_int_at(lengths, index);
    PIR_REQUIRE(err, value >= 0 && value <= longest,
                "the length of sequence %zu is %" PRId64 ", which is outside [0, %" PRId64 "]", index, value,
                longest);
    *length = (size_t)value;
    return PIR_OK;
}

size_t pir_name_position(const char *name, const char *const *names, size_t count) {
    size_t position = 0;
    while (position < count && !pir_is(name, names[position])) position++;
    return position;
}

pir_sequence_pooling pir_sequence_pooling_named(const char *name) {
    static const char *const names[] = {"AVERAGE", "SUM", "SQRT", "MAX", "FIRST", "LAST"};
    return (pir_sequence_pooling)pir_name_position(name, names, PIR_COUNT(names));
}

pir_status pir_sequence_pool_shape(const pir_sequence_pool_args *a, pir_error *err) {
    pir_sequence_pooling pooling = pir_sequence_pooling_named(a->pooltype);
    PIR_REQUIRE(err, pooling != PIR_SEQUENCE_POOL_UNKNOWN,
                "pooltype is \"%s\", not AVERAGE, SUM, SQRT, MAX, FIRST or LAST", a->pooltype);
    PIR_CHECK(pir_check_rank(a->x, "x", 1, PIR_MAX_RANK, err));
    a->out->type = pir_type_with_rows(a->x, pir_sequence_count(a->x));
    a->max_index->type = pooling == PIR_SEQUENCE_MAX ? a->out->type : PIR_TYPE(PIR_I32, 0);
    a->max_index->type.dtype = PIR_I32;
    return PIR_OK;
}

pir_status pir_sequence_softmax_shape(const pir_sequence_softmax_args *a, pir_error *err) {
    a->out->type = a->x->type;
    return check_column(a->x, "x", err);
}

pir_status pir_sequence_conv_shape(const pir_sequence_conv_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->context_stride == 1, "context_stride must be 1");
    PIR_REQUIRE(err, a->context_length > 0, "context_length must be positive");
    PIR_CHECK(pir_check_rank(a->x, "x", 2, 2, err));
    pir_dtype dtype = a->x->type.dtype;
    int64_t width = pir_dim(a->x, 1), after = a->context_start + a->context_length - 1;
    PIR_CHECK(pir_check_matrix(a->filter, "filter", dtype, pir_dim_mul(width, a->context_length), PIR_UNKNOWN,
                               err));
    a->out->type = PIR_TYPE(dtype, pir_dim(a->x, 0), pir_dim(a->filter, 1));
    if (!a->padding_trainable) return PIR_OK;
    PIR_REQUIRE(err, a->padding_data, "padding_trainable needs padding_data");
    return pir_check_matrix(a->padding_data, "padding_data", dtype,
                            pir_context_before(a) + (after > 0 ? after : 0), width, err);
}

pir_status pir_row_conv_shape(const pir_row_conv_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->x, "x", 2, 3, err));
    a->out->type = a->x->type;
    return pir_check_matrix(a->filter, "filter", a->x->type.dtype, PIR_UNKNOWN, pir_dim(a->x, -1), err);
}

/* Division toward zero, as in Paddle, lets one patch overhang a small image. */
int64_t pir_patches_along(const pir_im2sequence_args *a, int axis, int64_t size) {
    if (size < 0) return PIR_UNKNOWN;
    int64_t room = size + a->paddings.at[axis] + a->paddings.at[2 + axis] - a->kernels.at[axis];
    int64_t count = room / a->strides.at[axis] + 1;
    return count > 0 ? count : 0;
}

static pir_status check_items(pir_ints list, const char *name, size_t count, int64_t lowest, pir_error *err) {
    PIR_REQUIRE(err, list.count == count, "%s has %zu items, not %zu", name, list.count, count);
    for (size_t i = 0; i < count; i++)
        PIR_REQUIRE(err, list.at[i] >= lowest, "%s must be at least %" PRId64, name, lowest);
    return PIR_OK;
}

pir_status pir_im2sequence_shape(const pir_im2sequence_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->x, "x", 4, 4, err));
    PIR_CHECK(check_items(a->kernels, "kernels", 2, 1, err));
    PIR_CHECK(check_items(a->strides, "strides", 2, 1, err));
    PIR_CHECK(check_items(a->paddings, "paddings", 4, 0, err));
    int64_t batch = pir_dim(a->x, 0);
    int64_t patches =
        pir_dim_mul(pir_patches_along(a, 0, pir_dim(a->x, 2)), pir_patches_along(a, 1, pir_dim(a->x, 3)));
    int64_t width = pir_dim_mul(pir_dim(a->x, 1), a->kernels.at[0] * a->kernels.at[1]);
    bool own_sizes = a->y && batch != 1; /* Paddle ignores the real size of a lone image */
    a->out->type = PIR_TYPE(a->x->type.dtype, own_sizes ? PIR_UNKNOWN : pir_dim_mul(batch, patches), width);
    if (!own_sizes) return PIR_OK;
    PIR_CHECK(check_items(a->out_stride, "out_stride", 2, 1, err));
    return pir_check_count(a->y, "y", pir_dim_mul(batch, 2), err);
}
