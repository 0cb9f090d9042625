/* Arithmetic along sequences. */
#include "kernels/cpu/sequences.h"
#include "kernels/cpu/typed.h"

static void add_rows(const pir_element *rows, size_t count, size_t width, pir_element *out) {
    for (size_t row = 0; row < count; row++)
        for (size_t i = 0; i < width; i++) out[i] += rows[row * width + i];
}

/* `out` and `where`, which may be NULL, start with the first row. */
static void keep_largest(const pir_element *x, size_t start, size_t end, size_t width, pir_element *out,
                         int32_t *where) {
    for (size_t row = start + 1; row < end; row++)
        for (size_t i = 0; i < width; i++)
            if (x[row * width + i] > out[i]) {
                out[i] = x[row * width + i];
                if (where) where[i] = (int32_t)row;
            }
}

static void pool_sequence(const pir_sequence_pool_args *a, pir_sequence_pooling pooling, size_t start,
                          size_t length, pir_element *out, int32_t *where) {
    const pir_element *x = a->x->data;
    size_t width = pir_row_width(a->x), first = pooling == PIR_SEQUENCE_LAST ? start + length - 1 : start;
    for (size_t i = 0; i < width; i++) {
        out[i] = length ? x[first * width + i] : a->pad_value;
        if (where) where[i] = length ? (int32_t)start : -1;
    }
    if (length == 0 || pooling == PIR_SEQUENCE_FIRST || pooling == PIR_SEQUENCE_LAST) return;
    if (pooling == PIR_SEQUENCE_MAX) {
        keep_largest(x, start, start + length, width, out, where);
        return;
    }
    add_rows(x + (start + 1) * width, length - 1, width, out);
    if (pooling == PIR_SEQUENCE_SUM) return;
    pir_element divisor = pooling == PIR_SEQUENCE_SQRT ? sqrt((pir_element)length) : (pir_element)length;
    for (size_t i = 0; i < width; i++) out[i] /= divisor;
}

pir_status PIR_KERNEL(sequence_pool)(pir_context *ctx, const pir_sequence_pool_args *a, pir_error *err) {
    pir_offsets sequences;
    PIR_CHECK(pir_sequences_of(a->x, "x", &sequences, err));
    pir_sequence_pooling pooling = pir_sequence_pooling_named(a->pooltype);
    int32_t *where = pooling == PIR_SEQUENCE_MAX ? a->max_index->data : NULL;
    size_t width = pir_row_width(a->x);
    for (size_t i = 0; i < sequences.sequences; i++)
        pool_sequence(a, pooling, pir_sequence_start(sequences, i), pir_sequence_length(sequences, i),
                      (pir_element *)a->out->data + i * width, where ? where + i * width : NULL);
    return pir_result_outer_levels(ctx, a->out, a->x->lod, a->x->lod->levels - 1, err);
}
