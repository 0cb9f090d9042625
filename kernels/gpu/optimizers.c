/* The optimizers, which find their state in their results, and clipping. */
#include "ops/optimizers.h"

#include "kernels/gpu/device/update.h"
#include "kernels/gpu/gradient.h"
#include "kernels/gpu/lanes.h"

typedef struct {
    const pir_tensor *param, *grad, *rate, *first, *second, *third, *power1, *power2, *skip, *norms;
} tensors;

/* The tensors that every rule starts with. */
#define PARAMETER(a) (a)->param_out, (a)->grad, (a)->learning_rate

/* The rate and the powers may have another dtype than the parameter. The flag is read as a byte. */
bool pir_gpu_is_all_float32(const pir_context *ctx, const void *args) {
    for (size_t port = 0; port < ctx->def->operand_count; port++) {
        pir_tensors operands = pir_args_operand(ctx->def, args, port);
        const pir_operand_def *def = &ctx->def->operands[port];
        pir_dtype wanted = pir_is(def->name, "skip_update") ? PIR_BOOL : PIR_F32;
        for (size_t i = 0; i < operands.count && def->kind != PIR_PORT_SCALAR; i++)
            if (operands.at[i]->type.dtype != wanted) return false;
    }
    return true;
}

static pir_status update(pir_context *ctx, pir_gpu_update_rule rule, pir_gpu_updating p, tensors t,
                         pir_error *err) {
    p.rule = (int)rule;
    p.count = rule == PIR_GPU_RAISE_POWERS ? 1 : (int64_t)pir_count(t.param);
    return PIR_GPU_LAUNCH(ctx, update, pir_gpu_blocks(p.count), &p, err, pir_gpu_data(t.param),
                          pir_gpu_data(t.grad), pir_gpu_data(t.rate), pir_gpu_data(t.first),
                          pir_gpu_data(t.second), pir_gpu_data(t.third), pir_gpu_data(t.power1),
                          pir_gpu_data(t.power2), pir_gpu_data(t.skip), pir_gpu_data(t.norms));
}

static pir_status measure(pir_context *ctx, const pir_tensor *x, void *norm, pir_error *err) {
    pir_gpu_reducer length = {PIR_GPU_SUM, PIR_GPU_TERM_SQUARE, PIR_GPU_END_ROOT, 2};
    return pir_gpu_reduce(ctx, length, x, PIR_EVERY_AXIS, &(pir_tensor){{PIR_F32}, norm}, err);
}

static pir_status measure_both(pir_context *ctx, tensors t, pir_tensor *norms, pir_error *err) {
    *norms = (pir_tensor){PIR_TYPE(PIR_F32, 2)};
    PIR_CHECK(pir_gpu_scratch(ctx, norms, err));
    PIR_CHECK(measure(ctx, t.param, norms->data, err));
    return measure(ctx, t.grad, (float *)norms->data + 1, err);
}

pir_status pir_gpu_clip_by_norm(pir_context *ctx, const pir_clip_by_norm_args *a, pir_error *err) {
    pir_tensor norm = {{PIR_F32}};
    PIR_CHECK(pir_gpu_scratch(ctx, &norm, err));
    PIR_CHECK(measure(ctx, a->x, norm.data, err));
    return PIR_GPU_APPLY(ctx, err, PIR_GPU_CLIP_BY_NORM, {a->x, &norm}, a->out, a->max_norm);
}

/* ---- Descent ---- */

pir_status pir_gpu_sgd(pir_context *ctx, const pir_sgd__args *a, pir_error *err) {
    return update(ctx, PIR_GPU_SGD, (pir_gpu_updating){0}, (tensors){PARAMETER(a)}, err);
}

pir_status pir_gpu_momentum(pir_context *ctx, const pir_momentum__args *a, pir_error *err) {
    pir_gpu_updating p = {.nesterov = a->use_nesterov,
                          .beta1 = a->mu,
                          .gain = a->rescale_grad,
                          .decay =
                              pir_is(a->regularization_method, "l2_decay") ? a->regularization_coeff : 0};
    return update(ctx, PIR_GPU_MOMENTUM, p, (tensors){PARAMETER(a), a->velocity_out}, err);
}

pir_status pir_gpu_merged_momentum(pir_context *ctx, const pir_merged_momentum__args *a, pir_error *err) {
    for (size_t i = 0; i < a->param.count; i++) {
        pir_momentum__args one = pir_momentum_among(a, i);
        PIR_CHECK(pir_gpu_momentum(ctx, &one, err));
    }
    return PIR_OK;
}

pir_status pir_gpu_lars_momentum(pir_context *ctx, const pir_lars_momentum__args *a, pir_error *err) {
    for (size_t i = 0; i < a->param.count; i++) {
        pir_tensor norms;
        pir_gpu_updating p = {.beta1 = a->mu,
                              .gain = a->rescale_grad,
                              .rate_ratio = a->lars_coeff,
                              .epsilon = a->epsilon,
                              .decay = (float)a->lars_weight_decay.at[i % a->lars_weight_decay.count]};
        tensors t = {a->param_out.at[i], a->grad.at[i], a->learning_rate.at[i % a->learning_rate.count],
                     a->velocity_out.at[i], .norms = &norms};
        PIR_CHECK(measure_both(ctx, t, &norms, err));
        PIR_CHECK(update(ctx, PIR_GPU_LARS, p, t, err));
    }
    return PIR_OK;
}

/* ---- Adam's family. The powers are raised by a later launch, once every thread has read them. ---- */

#define MOMENTS(a) (a)->moment1_out, (a)->moment2_out, NULL, (a)->beta1_pow, (a)->beta2_pow
#define POWERS_OUT(a) .power1 = (a)->beta1_pow_out, .power2 = (a)->beta2_pow_out

static pir_status adam(pir_context *ctx, const pir_adam__args *a, const pir_tensor *skip, float rate_ratio,
                       float decay, pir_error *err) {
    pir_gpu_updating p = {.beta1 = (float)pir_real_at(a->beta1, 0),
                          .beta2 = (float)pir_real_at(a->beta2, 0),
                          .rate_ratio = rate_ratio,
                          .epsilon = (float)pir_real_at(a->epsilon, 0),
                          .decay = decay};
    tensors t = {PARAMETER(a), MOMENTS(a), skip};
    pir_tensor largest = {a->param->type, a->amsgrad ? a->moment2_max_out->data : NULL};
    if (a->amsgrad && !largest.data) {
        PIR_CHECK(pir_gpu_scratch(ctx, &largest, err));
        PIR_CHECK(pir_gpu_unary(ctx, PIR_GPU_COPY, a->moment2_max, &largest, err));
    }
    t.third = &largest;
    PIR_CHECK(update(ctx, PIR_GPU_ADAM, p, t, err));
    if (a->use_global_beta_pow) return PIR_OK;
    return update(ctx, PIR_GPU_RAISE_POWERS, p, (tensors){POWERS_OUT(a), .skip = skip}, err);
}

pir_status pir_gpu_adam(pir_context *ctx, const pir_adam__args *a, pir_error *err) {
    return adam(ctx, a, a->skip_update, 1, 0, err);
}

pir_status pir_gpu_adamw(pir_context *ctx, const pir_adamw__args *a, pir_error *err) {
    return adam(ctx, &PIR_AS_ADAM(a, ), a->skip_update, a->lr_ratio, a->with_decay ? a->coeff : 0, err);
}

pir_status pir_gpu_merged_adam(pir_context *ctx, const pir_merged_adam__args *a, pir_error *err) {
    for (size_t i = 0; i < a->param.count; i++)
        PIR_CHECK(adam(ctx, &PIR_AS_ADAM(a, .at[i]), NULL, 1, 0, err));
    return PIR_OK;
}

pir_status pir_gpu_lamb(pir_context *ctx, const pir_lamb__args *a, pir_error *err) {
    pir_gpu_updating p = {
        .beta1 = a->beta1, .beta2 = a->beta2, .epsilon = a->epsilon, .decay = a->weight_decay};
    pir_tensor direction = {a->param->type}, norms = {0};
    PIR_CHECK(pir_gpu_scratch(ctx, &direction, err));
    tensors aim = {PARAMETER(a), MOMENTS(a), a->skip_update};
    tensors step = {a->param_out, &direction, a->learning_rate, .skip = a->skip_update, .norms = &norms};
    aim.third = &direction;
    PIR_CHECK(update(ctx, PIR_GPU_LAMB_AIM, p, aim, err));
    if (a->weight_decay > 0 || a->always_adapt) PIR_CHECK(measure_both(ctx, step, &norms, err));
    PIR_CHECK(update(ctx, PIR_GPU_SGD, p, step, err));
    return update(ctx, PIR_GPU_RAISE_POWERS, p, (tensors){POWERS_OUT(a), .skip = a->skip_update}, err);
}

pir_status pir_gpu_adamax(pir_context *ctx, const pir_adamax__args *a, pir_error *err) {
    pir_gpu_updating p = {.beta1 = a->beta1, .beta2 = a->beta2, .epsilon = a->epsilon};
    return update(ctx, PIR_GPU_ADAMAX, p,
                  (tensors){PARAMETER(a), a->moment_out, a->inf_norm_out, .power1 = a->beta1_pow}, err);
}

/* ---- Other rates for each element ---- */

pir_status pir_gpu_adagrad(pir_context *ctx, const pir_adagrad__args *a, pir_error *err) {
    pir_gpu_updating p = {.beta1 = 1, .gain = 1, .epsilon = a->epsilon};
    return update(ctx, PIR_GPU_ADAGRAD, p, (tensors){PARAMETER(a), a->moment_out}, err);
}

pir_status pir_gpu_decayed_adagrad(pir_context *ctx, const pir_decayed_adagrad_args *a, pir_error *err) {
    pir_gpu_updating p = {.beta1 = a->decay, .gain = 1 - a->decay, .epsilon = a->epsilon};
    return update(ctx, PIR_GPU_ADAGRAD, p, (tensors){PARAMETER(a), a->moment_out}, err);
}

pir_status pir_gpu_adadelta(pir_context *ctx, const pir_adadelta__args *a, pir_error *err) {
    pir_gpu_updating p = {.beta1 = a->rho, .epsilon = a->epsilon};
    return update(ctx, PIR_GPU_ADADELTA, p, (tensors){PARAMETER(a), a->moment_out, a->inf_norm_out}, err);
}

pir_status pir_gpu_rmsprop(pir_context *ctx, const pir_rmsprop__args *a, pir_error *err) {
    pir_gpu_updating p = {.beta1 = a->momentum, .beta2 = a->decay, .epsilon = a->epsilon};
    tensors t = {PARAMETER(a), a->moment_out, a->mean_square_out, a->centered ? a->mean_grad_out : NULL};
    return update(ctx, PIR_GPU_RMSPROP, p, t, err);
}

pir_status pir_gpu_ftrl(pir_context *ctx, const pir_ftrl_args *a, pir_error *err) {
    const float least = 1e-10F; /* so that nothing is divided by zero */
    pir_gpu_updating p = {.decay = a->l2 + least, .l1 = a->l1 + least, .power = -a->lr_power};
    return update(ctx, PIR_GPU_FTRL, p, (tensors){PARAMETER(a), a->squared_accum_out, a->linear_accum_out},
                  err);
}

/* ---- A scaled loss ---- */

pir_status pir_gpu_check_finite_and_unscale(pir_context *ctx, const pir_check_finite_and_unscale__args *a,
                                            pir_error *err) {
    PIR_CHECK(pir_gpu_zeros(ctx, a->found_infinite, err));
    for (size_t i = 0; i < a->out.count; i++) {
        pir_gpu_unscaling p = {(int64_t)pir_count(a->out.at[i])};
        PIR_CHECK(PIR_GPU_LAUNCH(ctx, unscale, pir_gpu_blocks(p.count), &p, err, a->out.at[i]->data,
                                 a->scale->data, a->found_infinite->data));
    }
    return PIR_OK;
}

bool pir_gpu_has_bool_verdict(const pir_context *ctx, const void *args) {
    return ((const pir_update_loss_scaling__args *)args)->found_infinite->type.dtype == PIR_BOOL &&
           pir_gpu_has_plain_numbers(ctx, args);
}

pir_status pir_gpu_update_loss_scaling(pir_context *ctx, const pir_update_loss_scaling__args *a,
                                       pir_error *err) {
    pir_tensor overflowed = {{a->found_infinite->type.dtype}, a->found_infinite->data};
    for (size_t i = 0; i < a->out.count; i++)
        PIR_CHECK(PIR_GPU_APPLY(ctx, err, PIR_GPU_DROPPED, {&overflowed, NULL, a->out.at[i]}, a->out.at[i]));
    if (pir_int_at(a->stop_update, 0)) return PIR_OK;
    pir_gpu_rescaling p = {(int)a->incr_every_n_steps, (int)a->decr_every_n_nan_or_inf, a->incr_ratio,
                           a->decr_ratio};
    return PIR_GPU_LAUNCH(ctx, rescale, 1, &p, err, a->loss_scaling->data, overflowed.data,
                          a->out_good_steps->data, a->out_bad_steps->data);
}
