/* Moving and marking the rows of sequences, whatever their dtype. */
#include "generated/kernels.h"
#include "kernels/cpu/sequences.h"

static size_t row_bytes(const pir_tensor *tensor) {
    return pir_row_width(tensor) * pir_dtype_size(tensor->type.dtype);
}

static char *row_at(const pir_tensor *tensor, size_t row) {
    return (char *)tensor->data + row * row_bytes(tensor);
}

static void copy_rows(pir_tensor *to, size_t to_row, const pir_tensor *from, size_t from_row, size_t count) {
    memcpy(row_at(to, to_row), row_at(from, from_row), count * row_bytes(from));
}

static void repeat(char *to, const void *from, size_t bytes, size_t count) {
    for (size_t i = 0; i < count; i++) memcpy(to + i * bytes, from, bytes);
}

pir_status pir_lod_reset_any_portable(pir_context *ctx, const pir_lod_reset_args *a, pir_error *err) {
    pir_lod *lod = pir_result_lod(ctx, a->out);
    if (a->y && pir_lod_levels(a->y->lod)) {
        PIR_TRY(err, pir_lod_check(a->y->lod, pir_dim(a->x, 0), err), "y's LoD does not fit x");
        return pir_lod_copy(lod, a->y->lod, err);
    }
    size_t count = a->y ? pir_count(a->y) : a->target_lod.count;
    PIR_REQUIRE(err, !a->y || (count > 0 && pir_dtype_is_integer(a->y->type.dtype)),
                "y has no LoD, and does not hold offsets; " PIR_LOD_ADVICE);
    PIR_SCRATCH(ctx, int64_t, given, count, err);
    for (size_t i = 0; i < count; i++) given[i] = a->y ? pir_int_at(a->y, i) : a->target_lod.at[i];
    PIR_CHECK(pir_lod_check(&(pir_lod){1, {count}, {.data = given}}, pir_dim(a->x, 0), err));
    if (a->append) PIR_CHECK(pir_lod_copy(lod, a->x->lod, err));
    int64_t *offsets;
    PIR_CHECK(pir_lod_add_level(lod, count - 1, &offsets, err));
    memcpy(offsets, given, count * sizeof *given);
    return PIR_OK;
}

pir_status pir_sequence_mask_any_portable(pir_context *ctx, const pir_sequence_mask_args *a, pir_error *err) {
    size_t count = pir_count(a->x);
    if (pir_dim(a->y, -1) < 0) {
        pir_type type = a->y->type;
        int64_t *longest = &type.dims[type.rank - 1];
        *longest = 0;
        for (size_t i = 0; i < count; i++)
            if (pir_int_at(a->x, i) > *longest) *longest = pir_int_at(a->x, i);
        PIR_CHECK(pir_result_allocate(ctx, a->y, &type, err));
    }
    size_t width = (size_t)pir_dim(a->y, -1);
    for (size_t i = 0; i < count; i++) {
        double length = pir_real_at(a->x, i);
        for (size_t step = 0; step < width; step++)
            pir_store_int(a->y->data, a->out_dtype, i * width + step, (double)step < length);
    }
    return PIR_OK;
}

/* The sequences of a tensor, or without a LoD its rows. */
static pir_status pieces_of(pir_context *ctx, const pir_tensor *x, size_t count, pir_offsets *pieces,
                            pir_error *err) {
    *pieces = (pir_offsets){.sequences = (size_t)pir_dim(x, 0)};
    if (pir_lod_levels(x->lod)) PIR_CHECK(pir_sequences_of(x, "x", pieces, err));
    PIR_REQUIRE(err, pieces->sequences == count, "x has %zu %s, but y has %zu sequences", pieces->sequences,
                pieces->at ? "sequences" : "rows", count);
    if (pieces->at) return PIR_OK;
    PIR_SCRATCH(ctx, int64_t, rows, count + 1, err);
    for (size_t i = 0; i <= count; i++) rows[i] = (int64_t)i;
    pieces->at = rows;
    return PIR_OK;
}

pir_status pir_sequence_expand_any_portable(pir_context *ctx, const pir_sequence_expand_args *a,
                                            pir_error *err) {
    pir_offsets repeats, pieces;
    PIR_CHECK(pir_sequences_of(a->y, "y", &repeats, err));
    PIR_REQUIRE(err, a->ref_level < (int64_t)a->y->lod->levels, "y's LoD has no level %" PRId64,
                a->ref_level);
    if (a->ref_level >= 0) repeats = pir_lod_level(a->y->lod, (size_t)a->ref_level);
    PIR_CHECK(pieces_of(ctx, a->x, repeats.sequences, &pieces, err));
    int64_t rows = 0, *offsets = NULL;
    for (size_t i = 0; i < pieces.sequences; i++)
        rows = pir_dim_add(rows, pir_dim_mul((int64_t)pir_sequence_length(repeats, i),
                                             (int64_t)pir_sequence_length(pieces, i)));
    PIR_CHECK(pir_result_allocate_rows(ctx, a->out, (size_t)rows, err));
    if (pir_lod_levels(a->x->lod))
        PIR_CHECK(
            pir_result_sequences(ctx, a->out, pir_sequence_start(repeats, repeats.sequences), &offsets, err));
    for (size_t i = 0, row = 0; i < pieces.sequences; i++)
        for (int64_t copy = repeats.at[i]; copy < repeats.at[i + 1]; copy++) {
            copy_rows(a->out, row, a->x, pir_sequence_start(pieces, i), pir_sequence_length(pieces, i));
            row += pir_sequence_length(pieces, i);
            if (offsets) offsets[copy + 1] = (int64_t)row;
        }
    return PIR_OK;
}

pir_status pir_sequence_expand_as_any_portable(pir_context *ctx, const pir_sequence_expand_as_args *a,
                                               pir_error *err) {
    pir_offsets sequences;
    PIR_CHECK(pir_sequences_of(a->y, "y", &sequences, err));
    PIR_CHECK(pir_check_sequence_count(sequences, "x", pir_dim(a->x, 0), err));
    for (size_t i = 0; i < sequences.sequences; i++)
        repeat(row_at(a->out, pir_sequence_start(sequences, i)), row_at(a->x, i), row_bytes(a->x),
               pir_sequence_length(sequences, i));
    return PIR_OK;
}

pir_status pir_sequence_concat_any_portable(pir_context *ctx, const pir_sequence_concat_args *a,
                                            pir_error *err) {
    PIR_SCRATCH(ctx, pir_offsets, parts, a->x.count, err);
    for (size_t part = 0; part < a->x.count; part++) {
        PIR_CHECK(pir_sequences_of(a->x.at[part], "x", &parts[part], err));
        PIR_CHECK(
            pir_check_sequence_count(parts[part], "the first operand", (int64_t)parts[0].sequences, err));
    }
    int64_t *offsets;
    PIR_CHECK(pir_result_sequences(ctx, a->out, parts[0].sequences, &offsets, err));
    for (size_t i = 0, row = 0; i < parts[0].sequences; i++) {
        for (size_t part = 0; part < a->x.count; part++) {
            size_t length = pir_sequence_length(parts[part], i);
            copy_rows(a->out, row, a->x.at[part], pir_sequence_start(parts[part], i), length);
            row += length;
        }
        offsets[i + 1] = (int64_t)row;
    }
    return PIR_OK;
}

pir_status pir_sequence_pad_any_portable(pir_context *ctx, const pir_sequence_pad_args *a, pir_error *err) {
    pir_offsets sequences;
    PIR_CHECK(pir_sequences_of(a->x, "x", &sequences, err));
    int64_t *lengths = a->length->data, longest = 0;
    for (size_t i = 0; i < sequences.sequences; i++) {
        lengths[i] = (int64_t)pir_sequence_length(sequences, i);
        if (lengths[i] > longest) longest = lengths[i];
    }
    if (a->padded_length < 0) {
        pir_type type = a->out->type;
        type.dims[1] = longest;
        PIR_CHECK(pir_result_allocate(ctx, a->out, &type, err));
    }
    PIR_REQUIRE(err, longest <= pir_dim(a->out, 1),
                "a sequence has %" PRId64 " rows, but padded_length is %" PRId64, longest, a->padded_length);
    if (pir_count(a->out) == 0) return PIR_OK;
    repeat(a->out->data, a->pad_value->data, pir_bytes(a->pad_value),
           pir_count(a->out) / pir_count(a->pad_value));
    for (size_t i = 0; i < sequences.sequences; i++)
        memcpy(row_at(a->out, i), row_at(a->x, pir_sequence_start(sequences, i)),
               (size_t)lengths[i] * row_bytes(a->x));
    return PIR_OK;
}

pir_status pir_sequence_unpad_any_portable(pir_context *ctx, const pir_sequence_unpad_args *a,
                                           pir_error *err) {
    size_t count = pir_count(a->length);
    int64_t *offsets;
    PIR_CHECK(pir_result_sequences(ctx, a->out, count, &offsets, err));
    for (size_t i = 0, length; i < count; i++) {
        PIR_CHECK(pir_length_at(a->length, i, pir_dim(a->x, 1), &length, err));
        offsets[i + 1] = offsets[i] + (int64_t)length;
    }
    PIR_CHECK(pir_result_allocate_rows(ctx, a->out, (size_t)offsets[count], err));
    for (size_t i = 0; i < count; i++)
        memcpy(row_at(a->out, (size_t)offsets[i]), row_at(a->x, i),
               (size_t)(offsets[i + 1] - offsets[i]) * row_bytes(a->out));
    return PIR_OK;
}

pir_status pir_sequence_reverse_any_portable(pir_context *ctx, const pir_sequence_reverse_args *a,
                                             pir_error *err) {
    pir_offsets sequences;
    PIR_CHECK(pir_sequences_of(a->x, "x", &sequences, err));
    for (size_t i = 0; i < sequences.sequences; i++) {
        size_t start = pir_sequence_start(sequences, i), end = pir_sequence_start(sequences, i + 1);
        for (size_t row = start; row < end; row++) copy_rows(a->out, row, a->x, start + end - 1 - row, 1);
    }
    return PIR_OK;
}

pir_status pir_sequence_reshape_any_portable(pir_context *ctx, const pir_sequence_reshape_args *a,
                                             pir_error *err) {
    pir_offsets sequences;
    int64_t *offsets;
    PIR_CHECK(pir_sequences_of(a->x, "x", &sequences, err));
    PIR_CHECK(pir_result_sequences(ctx, a->out, sequences.sequences, &offsets, err));
    for (size_t i = 0; i < sequences.sequences; i++) {
        int64_t elements = sequences.at[i + 1] * pir_dim(a->x, 1);
        PIR_REQUIRE(err, elements % a->new_dim == 0, "sequence %zu does not fill whole rows of %" PRId64, i,
                    a->new_dim);
        offsets[i + 1] = elements / a->new_dim;
    }
    memcpy(a->out->data, a->x->data, pir_bytes(a->out));
    return PIR_OK;
}

pir_status pir_sequence_slice_any_portable(pir_context *ctx, const pir_sequence_slice_args *a,
                                           pir_error *err) {
    pir_offsets sequences;
    int64_t *offsets;
    PIR_CHECK(pir_sequences_of(a->x, "x", &sequences, err));
    PIR_CHECK(pir_check_sequence_count(sequences, "offset", (int64_t)pir_count(a->offset), err));
    PIR_CHECK(pir_result_sequences(ctx, a->out, sequences.sequences, &offsets, err));
    for (size_t i = 0, length; i < sequences.sequences; i++) {
        int64_t skipped = pir_int_at(a->offset, i), rows = (int64_t)pir_sequence_length(sequences, i);
        PIR_REQUIRE(err, skipped >= 0 && skipped <= rows, "offset %" PRId64 " is outside sequence %zu",
                    skipped, i);
        PIR_CHECK(pir_length_at(a->length, i, rows - skipped, &length, err));
        offsets[i + 1] = offsets[i] + (int64_t)length;
    }
    PIR_CHECK(pir_result_allocate_rows(ctx, a->out, (size_t)offsets[sequences.sequences], err));
    for (size_t i = 0; i < sequences.sequences; i++)
        copy_rows(a->out, (size_t)offsets[i], a->x, (size_t)(sequences.at[i] + pir_int_at(a->offset, i)),
                  (size_t)pir_int_at(a->length, i));
    return PIR_OK;
}
