/* Ops on sequences of integer tokens. */
#include "generated/kernels.h"
#include "kernels/cpu/elements.h"
#include "kernels/cpu/sequences.h"

static void set_token(pir_tensor *tensor, size_t index, int64_t token) {
    pir_store_int(tensor->data, tensor->type.dtype, index, token);
}

static pir_status set_column(pir_context *ctx, pir_tensor *result, const int64_t *tokens, size_t count,
                             pir_error *err) {
    PIR_CHECK(pir_result_allocate_rows(ctx, result, count, err));
    pir_convert(result->data, result->type.dtype, tokens, PIR_I64, count);
    return PIR_OK;
}

/* Drops blanks and repeats from a run of the input, and gives the number left. */
static size_t collapse(const pir_ctc_align_args *a, size_t start, size_t length, int64_t *kept) {
    size_t count = 0;
    int64_t previous = -1;
    for (size_t i = start; i < start + length; i++) {
        int64_t token = pir_int_at(a->input, i);
        if (token != a->blank && !(a->merge_repeated && token == previous)) kept[count++] = token;
        previous = token;
    }
    return count;
}

static pir_status align_padded(const pir_ctc_align_args *a, int64_t *kept, pir_error *err) {
    size_t steps = pir_row_width(a->input);
    for (size_t row = 0, length; row < pir_count(a->input_length); row++) {
        PIR_CHECK(pir_length_at(a->input_length, row, (int64_t)steps, &length, err));
        size_t count = collapse(a, row * steps, length, kept);
        for (size_t i = 0; i < steps; i++)
            set_token(a->output, row * steps + i, i < count ? kept[i] : a->padding_value);
        if (a->output_length->data) set_token(a->output_length, row, (int64_t)count);
    }
    return PIR_OK;
}

pir_status pir_ctc_align_any_portable(pir_context *ctx, const pir_ctc_align_args *a, pir_error *err) {
    PIR_SCRATCH(ctx, int64_t, kept, pir_count(a->input) + 1, err);
    if (a->input_length) return align_padded(a, kept, err);
    pir_offsets sequences;
    int64_t *offsets;
    PIR_CHECK(pir_sequences_of(a->input, "input", &sequences, err));
    PIR_CHECK(pir_result_sequences(ctx, a->output, sequences.sequences, &offsets, err));
    size_t count = 0;
    for (size_t i = 0; i < sequences.sequences; i++) {
        count +=
            collapse(a, pir_sequence_start(sequences, i), pir_sequence_length(sequences, i), kept + count);
        offsets[i + 1] = (int64_t)count;
    }
    if (count == 0) kept[count++] = -1; /* Paddle's mark for nothing, in a row that the LoD does not cover */
    return set_column(ctx, a->output, kept, count, err);
}

pir_status pir_gather_tree_any_portable(pir_context *ctx, const pir_gather_tree_args *a, pir_error *err) {
    size_t steps = (size_t)pir_dim(a->ids, 0), beams = (size_t)pir_dim(a->ids, 2);
    size_t width = steps ? pir_row_width(a->ids) : 0;
    for (size_t column = 0; column < width; column++) {
        int64_t beam = (int64_t)(column % beams);
        for (size_t step = steps; step-- > 0;) {
            PIR_REQUIRE(err, beam >= 0 && beam < (int64_t)beams,
                        "parent %" PRId64 " is not one of the %zu beams", beam, beams);
            size_t at = step * width + column - column % beams + (size_t)beam;
            set_token(a->out, step * width + column, pir_int_at(a->ids, at));
            beam = pir_int_at(a->parents, at);
        }
    }
    return PIR_OK;
}

static bool is_among(int64_t token, pir_ints tokens) {
    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.at[i] == token) return true;
    return false;
}

pir_status pir_sequence_erase_any_portable(pir_context *ctx, const pir_sequence_erase_args *a,
                                           pir_error *err) {
    pir_offsets sequences;
    PIR_CHECK(pir_sequences_of(a->x, "x", &sequences, err));
    PIR_SCRATCH(ctx, int64_t, kept, pir_count(a->x), err);
    pir_lod *lod = pir_result_lod(ctx, a->out), outer = *a->x->lod;
    outer.levels--;
    int64_t *offsets, count = 0;
    PIR_CHECK(pir_lod_copy(lod, &outer, err));
    PIR_CHECK(pir_lod_add_level(lod, sequences.sequences, &offsets, err));
    offsets[0] = 0;
    for (size_t i = 0; i < sequences.sequences; i++) {
        for (size_t row = pir_sequence_start(sequences, i); row < pir_sequence_start(sequences, i + 1); row++)
            if (!is_among(pir_int_at(a->x, row), a->tokens)) kept[count++] = pir_int_at(a->x, row);
        offsets[i + 1] = count;
    }
    return set_column(ctx, a->out, kept, (size_t)count, err);
}

pir_status pir_sequence_enumerate_any_portable(pir_context *ctx, const pir_sequence_enumerate_args *a,
                                               pir_error *err) {
    pir_offsets sequences;
    PIR_CHECK(pir_sequences_of(a->x, "x", &sequences, err));
    size_t width = (size_t)a->win_size;
    for (size_t i = 0; i < sequences.sequences; i++)
        for (size_t row = pir_sequence_start(sequences, i), end = pir_sequence_start(sequences, i + 1);
             row < end; row++)
            for (size_t ahead = 0; ahead < width; ahead++)
                set_token(a->out, row * width + ahead,
                          row + ahead < end ? pir_int_at(a->x, row + ahead) : a->pad_value);
    return PIR_OK;
}
