/* Deep gradient compression. */
#include "generated/ops.h"
#include "ops/rules.h"

/* The step and the number of ranks are the first elements of their tensors, which may have more. */
static pir_status check_counter(const pir_tensor *counter, const char *name, pir_error *err) {
    PIR_REQUIRE(err, pir_type_count(&counter->type) != 0, "%s is empty", name);
    return pir_check_dtype(counter, name, PIR_F32, err);
}

pir_status pir_dgc_shape(const pir_dgc_args *a, pir_error *err) {
    enum { NONE, L1, L2 };
    PIR_CHECK(pir_check_dtype(a->grad, "grad", PIR_F32, err));
    PIR_CHECK(pir_check_type(a->u, "u", &a->grad->type, err));
    PIR_CHECK(pir_check_type(a->v, "v", &a->grad->type, err));
    PIR_CHECK(pir_check_type(a->param, "param", &a->grad->type, err));
    PIR_CHECK(check_counter(a->current_step, "current_step", err));
    PIR_CHECK(check_counter(a->nranks, "nranks", err));
    PIR_REQUIRE(err, a->regular_type >= NONE && a->regular_type <= L2,
                "regular_type must be 0 (none), 1 (L1) or 2 (L2), not %" PRId64, a->regular_type);
    PIR_REQUIRE(err, a->param || a->regular_type == NONE, "regularisation needs param");
    a->u_out->type = a->u->type;
    a->v_out->type = a->v->type;
    a->grad_out->type = a->grad->type;
    a->k->type = PIR_TYPE(PIR_F32, 1);
    /* How many values are sent depends on the step. */
    a->encode_grad->type = a->gather_buff->type = pir_type_of_rank(PIR_F32, 1);
    return PIR_OK;
}

pir_status pir_dgc_momentum_shape(const pir_dgc_momentum_args *a, pir_error *err) {
    PIR_CHECK(pir_check_dtype(a->param, "param", PIR_F32, err));
    PIR_CHECK(pir_check_type(a->grad, "grad", &a->param->type, err));
    PIR_CHECK(pir_check_type(a->velocity, "velocity", &a->param->type, err));
    PIR_CHECK(pir_check_type(a->master_param, "master_param", &a->param->type, err));
    PIR_CHECK(pir_check_dtype(a->learning_rate, "learning_rate", PIR_F32, err));
    PIR_CHECK(pir_check_count(a->learning_rate, "learning_rate", 1, err));
    PIR_CHECK(check_counter(a->current_step_tensor, "current_step", err));
    PIR_CHECK(check_counter(a->nranks_tensor, "nranks", err));
    a->param_out->type = a->param->type;
    a->velocity_out->type = a->velocity->type;
    a->grad_out->type = a->grad->type;
    if (a->master_param) a->master_param_out->type = a->master_param->type;
    return PIR_OK;
}
