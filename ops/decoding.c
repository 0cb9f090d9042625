/* Shape rules of the ops that turn scores into tags and labels. */
#include "generated/ops.h"
#include "ops/sequence.h"

pir_status pir_crf_decoding_shape(const pir_crf_decoding_args *a, pir_error *err) {
    int rank = a->length ? 3 : 2;
    PIR_CHECK(pir_check_rank(a->emission, "emission", rank, rank, err));
    int64_t rows = pir_dim(a->emission, 0), tags = pir_dim(a->emission, -1);
    PIR_REQUIRE(err, tags != 0, "emission has no tags");
    PIR_CHECK(pir_check_matrix(a->transition, "transition", a->emission->type.dtype, pir_dim_add(tags, 2),
                               tags, err));
    PIR_CHECK(pir_check_indices(a->length, "length", err));
    PIR_CHECK(pir_check_count(a->length, "length", rows, err));
    a->viterbi_path->type = PIR_TYPE(PIR_I64, rows, a->length ? pir_dim(a->emission, 1) : 1);
    PIR_CHECK(pir_check_indices(a->label, "label", err));
    return pir_check_count(a->label, "label", pir_type_count(&a->viterbi_path->type), err);
}
