#include "ops/sequence.h"

#include "generated/ops.h"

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

pir_status pir_sequences_of(const pir_tensor *tensor, const char *name, pir_offsets *sequences,
                            pir_error *err) {
    PIR_REQUIRE(err, pir_lod_levels(tensor->lod) > 0,
                "%s has no LoD to say where its sequences start; give the model's input one, "
                "as in --lod NAME=0,7,12",
                name);
    PIR_TRY(err, pir_lod_check(tensor->lod, pir_dim(tensor, 0), err), "%s", name);
    *sequences = innermost(tensor->lod);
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
