/* Gradient ops that the rules in unchanged.c do not cover. */
#include "generated/ops.h"
#include "ops/rules.h"

pir_status pir_transpose_grad_shape(const pir_transpose_grad_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->perm.count <= PIR_MAX_RANK, "perm has more than %d items", PIR_MAX_RANK);
    int rank = (int)a->perm.count;
    PIR_CHECK(pir_check_rank(a->out_grad, "out_grad", rank, rank, err));
    a->x_grad->type = pir_type_of_rank(a->out_grad->type.dtype, rank);
    bool named[PIR_MAX_RANK] = {0};
    for (int i = 0, axis; i < rank; i++) {
        PIR_CHECK(pir_check_axis(a->perm.at[i], rank, &axis, err));
        PIR_REQUIRE(err, !named[axis], "perm names axis %d twice", axis);
        named[axis] = true;
        a->x_grad->type.dims[axis] = pir_dim(a->out_grad, i);
    }
    return PIR_OK;
}

pir_status pir_instance_norm_grad_shape(const pir_instance_norm_grad_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->x, "x", 2, PIR_MAX_RANK, err));
    a->x_grad->type = a->x->type;
    a->scale_grad->type = a->bias_grad->type =
        a->scale ? a->scale->type : PIR_TYPE(a->x->type.dtype, pir_dim(a->x, 1));
    return PIR_OK;
}

pir_status pir_huber_loss_grad_shape(const pir_huber_loss_grad_args *a, pir_error *err) {
    return pir_two_unchanged_shape(a->residual, a->residual, a->input_grad, a->label_grad, err);
}

pir_status pir_lstm_grad_shape(const pir_lstm_grad_args *a, pir_error *err) {
    PIR_CHECK(pir_two_unchanged_shape(a->h0, a->c0, a->h0_grad, a->c0_grad, err));
    return pir_three_unchanged_shape(a->input, a->weight, a->bias, a->input_grad, a->weight_grad,
                                     a->bias_grad, err);
}

pir_status pir_rnn_grad_shape(const pir_rnn_grad_args *a, pir_error *err) {
    a->x_grad->type = a->x->type;
    PIR_CHECK(pir_each_unchanged_shape(a->pre_state, a->pre_state_grad, err));
    return pir_each_unchanged_shape(a->weight_list, a->weight_list_grad, err);
}
