/* Softmax, and the losses and scores of a classifier. */
#include "generated/ops.h"
#include "ops/rules.h"

pir_status pir_softmax_shape(const pir_tensor *x, int64_t axis, pir_tensor *out, pir_error *err) {
    int checked;
    if (x->type.rank >= 0) PIR_CHECK(pir_check_axis(axis, x->type.rank, &checked, err));
    out->type = x->type;
    return PIR_OK;
}

pir_status pir_cross_entropy_with_softmax_shape(const pir_cross_entropy_with_softmax_args *a,
                                                pir_error *err) {
    PIR_CHECK(pir_check_rank(a->input, "input", 1, PIR_MAX_RANK, err));
    PIR_CHECK(pir_softmax_shape(a->input, a->axis, a->softmax, err));
    pir_type *loss = &a->loss->type;
    *loss = a->input->type;
    if (loss->rank > 0) loss->dims[pir_axis(a->axis, loss->rank)] = 1;
    if (a->soft_label) return pir_check_type(a->label, "label", &a->input->type, err);
    PIR_REQUIRE(err, pir_dtype_is_integer(a->label->type.dtype),
                "label must hold integers unless soft_label is set, not %s",
                pir_dtype_name(a->label->type.dtype));
    pir_type label = *loss;
    label.dtype = a->label->type.dtype;
    return pir_check_type(a->label, "label", &label, err);
}

pir_status pir_log_loss_shape(const pir_log_loss_args *a, pir_error *err) {
    PIR_CHECK(pir_check_type(a->label, "label", &a->input->type, err));
    a->out->type = a->input->type;
    return PIR_OK;
}

pir_status pir_accuracy_shape(const pir_accuracy_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->indices, "indices", 2, 2, err));
    PIR_CHECK(pir_check_indices(a->indices, "indices", err));
    PIR_CHECK(pir_check_indices(a->label, "label", err));
    if (pir_dim(a->indices, 0) >= 0)
        PIR_CHECK(pir_check_count(a->label, "label", pir_dim(a->indices, 0), err));
    a->accuracy->type = pir_type_of_rank(PIR_F32, 0);
    a->correct->type = a->total->type = pir_type_of_rank(PIR_I32, 0);
    return PIR_OK;
}
