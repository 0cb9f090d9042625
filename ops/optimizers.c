/* Optimizers, and the ops that prepare gradients for them. */
#include "ops/optimizers.h"

#include "ops/rules.h"

/* In mixed precision, what goes with a parameter has its shape but another dtype. */
static pir_status check_like(const pir_tensor *tensor, const char *name, const pir_tensor *param,
                             pir_error *err) {
    if (!tensor) return PIR_OK;
    pir_type expected = param->type;
    expected.dtype = tensor->type.dtype;
    return pir_check_type(tensor, name, &expected, err);
}

static pir_status update(const pir_tensor *state, const char *name, const pir_tensor *param, pir_tensor *out,
                         pir_error *err) {
    PIR_CHECK(check_like(state, name, param, err));
    return pir_unchanged_shape(state, out, err);
}

static pir_status update_number(const pir_tensor *state, const char *name, pir_tensor *out, pir_error *err) {
    PIR_CHECK(pir_check_count(state, name, 1, err));
    return pir_unchanged_shape(state, out, err);
}

static pir_status step(const pir_tensor *param, const pir_tensor *grad, const pir_tensor *rate,
                       pir_tensor *out, pir_error *err) {
    PIR_CHECK(check_like(grad, "grad", param, err));
    PIR_CHECK(pir_check_count(rate, "learning_rate", 1, err));
    return pir_unchanged_shape(param, out, err);
}

/* Each optimizer has argument fields of these names, in a struct of its own. */
#define STEP(a) step((a)->param, (a)->grad, (a)->learning_rate, (a)->param_out, err)
#define UPDATE(a, state, out) update((a)->state, #state, (a)->param, (a)->out, err)
#define UPDATE_MOMENTS(a)                                                               \
    do {                                                                                \
        PIR_CHECK(UPDATE(a, moment1, moment1_out));                                     \
        PIR_CHECK(UPDATE(a, moment2, moment2_out));                                     \
        PIR_CHECK(update_number((a)->beta1_pow, "beta1_pow", (a)->beta1_pow_out, err)); \
        PIR_CHECK(update_number((a)->beta2_pow, "beta2_pow", (a)->beta2_pow_out, err)); \
    } while (0)

pir_status pir_sgd_shape(const pir_sgd__args *a, pir_error *err) {
    PIR_CHECK(UPDATE(a, master_param, master_param_out));
    return STEP(a);
}

pir_status pir_momentum_shape(const pir_momentum__args *a, pir_error *err) {
    PIR_CHECK(UPDATE(a, velocity, velocity_out));
    PIR_CHECK(UPDATE(a, master_param, master_param_out));
    return STEP(a);
}

pir_status pir_adam_shape(const pir_adam__args *a, pir_error *err) {
    UPDATE_MOMENTS(a);
    PIR_CHECK(UPDATE(a, moment2_max, moment2_max_out));
    PIR_CHECK(UPDATE(a, master_param, master_param_out));
    return STEP(a);
}

pir_status pir_adamw_shape(const pir_adamw__args *a, pir_error *err) {
    UPDATE_MOMENTS(a);
    PIR_CHECK(UPDATE(a, moment2_max, moment2_max_out));
    PIR_CHECK(UPDATE(a, master_param, master_param_out));
    return STEP(a);
}

pir_status pir_lamb_shape(const pir_lamb__args *a, pir_error *err) {
    UPDATE_MOMENTS(a);
    PIR_CHECK(UPDATE(a, master_param, master_param_outs));
    return STEP(a);
}

pir_status pir_adagrad_shape(const pir_adagrad__args *a, pir_error *err) {
    PIR_CHECK(UPDATE(a, moment, moment_out));
    PIR_CHECK(UPDATE(a, master_param, master_param_out));
    return STEP(a);
}

pir_status pir_decayed_adagrad_shape(const pir_decayed_adagrad_args *a, pir_error *err) {
    PIR_CHECK(UPDATE(a, moment, moment_out));
    return STEP(a);
}

pir_status pir_adadelta_shape(const pir_adadelta__args *a, pir_error *err) {
    PIR_CHECK(UPDATE(a, avg_squared_grad, moment_out));
    PIR_CHECK(UPDATE(a, avg_squared_update, inf_norm_out));
    PIR_CHECK(UPDATE(a, master_param, master_param_out));
    return STEP(a);
}

pir_status pir_adamax_shape(const pir_adamax__args *a, pir_error *err) {
    PIR_CHECK(UPDATE(a, moment, moment_out));
    PIR_CHECK(UPDATE(a, inf_norm, inf_norm_out));
    PIR_CHECK(UPDATE(a, master_param, master_param_out));
    return STEP(a);
}

pir_status pir_rmsprop_shape(const pir_rmsprop__args *a, pir_error *err) {
    PIR_CHECK(UPDATE(a, moment, moment_out));
    PIR_CHECK(UPDATE(a, mean_square, mean_square_out));
    PIR_CHECK(UPDATE(a, mean_grad, mean_grad_out));
    PIR_CHECK(UPDATE(a, master_param, master_param_outs));
    return STEP(a);
}

pir_status pir_ftrl_shape(const pir_ftrl_args *a, pir_error *err) {
    PIR_CHECK(UPDATE(a, squared_accumulator, squared_accum_out));
    PIR_CHECK(UPDATE(a, linear_accumulator, linear_accum_out));
    return STEP(a);
}

/* ---- Many parameters at once. ---- */

/* An empty list is an absent one. */
static pir_status update_each(pir_tensors state, const char *name, pir_tensors param, pir_tensors out,
                              pir_error *err) {
    PIR_REQUIRE(err, !state.count || state.count == param.count, "%s has %zu tensors for %zu parameters",
                name, state.count, param.count);
    for (size_t i = 0; i < state.count; i++) PIR_CHECK(check_like(state.at[i], name, param.at[i], err));
    return pir_each_unchanged_shape(state, out, err);
}

pir_status pir_momentum_lists_shape(pir_tensors param, pir_tensors grad, pir_tensors velocity,
                                    pir_tensors master_param, pir_tensors param_out, pir_tensors velocity_out,
                                    pir_tensors master_param_out, pir_error *err) {
    PIR_CHECK(update_each(grad, "grad", param, (pir_tensors){0}, err));
    PIR_CHECK(update_each(velocity, "velocity", param, velocity_out, err));
    PIR_CHECK(update_each(master_param, "master_param", param, master_param_out, err));
    return pir_each_unchanged_shape(param, param_out, err);
}

pir_status pir_merged_adam_shape(const pir_merged_adam__args *a, pir_error *err) {
    PIR_CHECK(update_each(a->grad, "grad", a->param, (pir_tensors){0}, err));
    PIR_CHECK(update_each(a->moment1, "moment1", a->param, a->moment1_out, err));
    PIR_CHECK(update_each(a->moment2, "moment2", a->param, a->moment2_out, err));
    PIR_CHECK(update_each(a->moment2_max, "moment2_max", a->param, a->moment2_max_out, err));
    PIR_CHECK(update_each(a->master_param, "master_param", a->param, a->master_param_out, err));
    PIR_CHECK(pir_each_unchanged_shape(a->beta1_pow, a->beta1_pow_out, err));
    PIR_CHECK(pir_each_unchanged_shape(a->beta2_pow, a->beta2_pow_out, err));
    return pir_each_unchanged_shape(a->param, a->param_out, err);
}

/* ---- Loss scaling. ---- */

pir_status pir_check_finite_and_unscale_shape(const pir_check_finite_and_unscale__args *a, pir_error *err) {
    PIR_CHECK(pir_check_count(a->scale, "scale", 1, err));
    a->found_infinite->type = PIR_TYPE(PIR_BOOL, 1);
    return pir_each_unchanged_shape(a->x, a->out, err);
}

pir_status pir_update_loss_scaling_shape(const pir_update_loss_scaling__args *a, pir_error *err) {
    PIR_CHECK(pir_check_count(a->found_infinite, "found_infinite", 1, err));
    PIR_CHECK(update_number(a->prev_loss_scaling, "prev_loss_scaling", a->loss_scaling, err));
    PIR_CHECK(update_number(a->in_good_steps, "in_good_steps", a->out_good_steps, err));
    PIR_CHECK(update_number(a->in_bad_steps, "in_bad_steps", a->out_bad_steps, err));
    return pir_each_unchanged_shape(a->x, a->out, err);
}

/* ---- Fused buffers. ---- */

/* PIR_UNKNOWN where pieces are aligned as the device likes. */
int64_t pir_coalesced_length(const pir_coalesce_tensor_args *a, const pir_tensor *input) {
    int64_t count = pir_type_count(&input->type);
    if (count < 0 || !a->use_align) return count;
    if (a->align_size <= 0) return PIR_UNKNOWN;
    int64_t width = a->size_of_dtype > 0 ? a->size_of_dtype : (int64_t)pir_dtype_size(a->dtype);
    int64_t blocks = pir_dim_add(pir_dim_mul(count, width), a->align_size - 1) / a->align_size;
    return pir_dim_mul(blocks, a->align_size) / width;
}

pir_status pir_coalesce_tensor_shape(const pir_coalesce_tensor_args *a, pir_error *err) {
    PIR_REQUIRE(err, a->dtype != PIR_UNDEFINED, "dtype is missing");
    int64_t length = 0;
    for (size_t i = 0; i < a->input.count; i++) {
        PIR_REQUIRE(err, pir_type_count(&a->input.at[i]->type) != 0, "input %zu is empty", i);
        length = pir_dim_add(length, pir_coalesced_length(a, a->input.at[i]));
    }
    a->fused_output->type = PIR_TYPE(a->dtype, length);
    PIR_CHECK(pir_each_unchanged_shape(a->input, a->output, err));
    for (size_t i = 0; i < a->output.count; i++) a->output.at[i]->type.dtype = a->dtype;
    return PIR_OK;
}
