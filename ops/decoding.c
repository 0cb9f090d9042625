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
    PIR_CHECK(pir_check_lengths(a->length, "length", rows, err));
    a->viterbi_path->type = PIR_TYPE(PIR_I64, rows, a->length ? pir_dim(a->emission, 1) : 1);
    PIR_CHECK(pir_check_indices(a->label, "label", err));
    return pir_check_count(a->label, "label", pir_type_count(&a->viterbi_path->type), err);
}

pir_status pir_viterbi_decode_shape(const pir_viterbi_decode_args *a, pir_error *err) {
    pir_dtype dtype = a->potentials->type.dtype;
    PIR_CHECK(pir_check_rank(a->potentials, "potentials", 3, 3, err));
    int64_t batch = pir_dim(a->potentials, 0), tags = pir_dim(a->potentials, 2);
    PIR_REQUIRE(err, pir_dim(a->potentials, 1) != 0, "potentials has no steps");
    PIR_REQUIRE(err, tags < 0 || tags >= (a->include_bos_eos_tag ? 2 : 1), "potentials has too few tags");
    PIR_CHECK(pir_check_matrix(a->transition_params, "transition_params", dtype, tags, tags, err));
    PIR_CHECK(pir_check_lengths(a->lengths, "lengths", batch, err));
    a->scores->type = PIR_TYPE(dtype, batch);
    a->path->type = PIR_TYPE(PIR_I64, batch, PIR_UNKNOWN); /* as long as the longest sequence */
    return PIR_OK;
}

pir_status pir_ctc_align_shape(const pir_ctc_align_args *a, pir_error *err) {
    pir_dtype dtype = a->input->type.dtype;
    if (!a->input_length) {
        a->output->type = PIR_TYPE(dtype, PIR_UNKNOWN, 1);
        return pir_check_tokens(a->input, "input", err);
    }
    PIR_CHECK(pir_check_indices(a->input, "input", err));
    PIR_CHECK(pir_check_rank(a->input, "input", 2, 2, err));
    a->output->type = a->input->type;
    a->output_length->type = PIR_TYPE(dtype, pir_dim(a->input, 0), 1);
    return pir_check_lengths(a->input_length, "input_length", pir_dim(a->input, 0), err);
}

pir_status pir_gather_tree_shape(const pir_gather_tree_args *a, pir_error *err) {
    PIR_CHECK(pir_check_indices(a->ids, "ids", err));
    PIR_CHECK(pir_check_rank(a->ids, "ids", 3, 3, err));
    a->out->type = a->ids->type;
    return pir_check_type(a->parents, "parents", &a->ids->type, err);
}
