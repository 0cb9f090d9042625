/* From `momentum` to the ops that Paddle's DGC optimizer emits. Weight decay and clipping by norm move to
 * before the exchange; the ops that did them are left unread. */
#include <math.h>

#include "ops/dgc.h"
#include "ops/rules.h"
#include "passes/distribute/distributor.h"

/* What happens to a gradient on its way to the optimizer. */
typedef struct {
    const pir_op *clip;
    pir_decay decay;
    float decay_coeff;
} recipe;

/* The values that all dgc ops read. */
typedef struct {
    pir_value *step, *ranks;
} counters;

static void set_operand_named(pir_builder *b, pir_op *op, const char *name, pir_value *value) {
    pir_op_set_operand(b, op, (size_t)pir_def_operand(op->def, name), value);
}

/* ---- Reading the recipe. ---- */

/* Matches coeff * parameter and coeff * sign(parameter). */
static bool read_decay(const pir_value *term, const pir_value *parameter, recipe *r) {
    const pir_op *scale = pir_made_by(term, &pir_op_scale);
    if (!scale) return false;
    const pir_scale_args *a = scale->args;
    const pir_op *sign = pir_made_by(pir_operand(scale, 0), &pir_op_sign);
    if (pir_operand(sign ? sign : scale, 0) != parameter || !pir_element_known(a->scale, 0) ||
        pir_attr_real(a->bias) != 0)
        return false;
    r->decay = sign ? PIR_L1_DECAY : PIR_L2_DECAY;
    r->decay_coeff = (float)pir_real_at(a->scale, 0);
    return true;
}

/* The gradient before a separate op adds weight decay to it. */
static pir_value *before_decay(pir_value *value, const pir_value *parameter, recipe *r) {
    const pir_op *sum = pir_made_by(value, &pir_op_add_n);
    if (!sum || sum->operands[0].count != 2) return value;
    pir_value *const *terms = sum->operands[0].at;
    return read_decay(terms[1], parameter, r) ? terms[0] : value;
}

/* Gives NULL, or why the update cannot be compressed. */
static const char *read_recipe(const pir_update *update, recipe *r) {
    if (update->optimizer->def != &pir_op_momentum_) return "its optimizer is not the plain momentum op";
    if (update->optimizer->block->owner) return "its optimizer is in a conditional block";
    if (!pir_made_by(update->parameter, &pir_op_parameter)) return "another op changes it first";
    const pir_momentum__args *a = update->optimizer->args;
    if (a->param->type.dtype != PIR_F32 || a->master_param) return "it is not float32";
    if (pir_type_count(&a->param->type) > PIR_DGC_MAX_ELEMENTS) return "it has more than 2^31 elements";

    *r = (recipe){0};
    pir_value *value = before_decay(pir_operand_named(update->optimizer, "grad"), update->parameter, r);
    r->decay_coeff *= a->rescale_grad;
    if (pir_is(a->regularization_method, "l2_decay")) {
        if (r->decay == PIR_L1_DECAY) return "it has both L1 and L2 decay";
        r->decay = PIR_L2_DECAY;
        r->decay_coeff += a->regularization_coeff;
    }
    r->clip = pir_made_by(value, &pir_op_clip_by_norm);
    if (r->clip) value = pir_operand(r->clip, 0);
    if (value == update->gradient) return NULL;
    return "its gradient is clipped by global norm or by value, or adjusted in another way that needs the "
           "whole average; ClipGradByNorm works with DGC";
}

/* ---- Emitting. ---- */

/* A parameter that starts as zeros. */
static pir_value *emit_state(pir_builder *b, const char *name, const pir_type *type) {
    pir_op *op = pir_op_create(b, &pir_op_parameter, &(pir_parameter_args){.parameter_name = name});
    if (!op) return NULL;
    pir_result(op, 0)->tensor.type = *type;
    b->status = pir_tensor_create(type->dtype, type->rank, type->dims, &op->weight, b->err);
    return pir_op_insert(b, op) ? pir_result(op, 0) : NULL;
}

static void emit_store(pir_builder *b, const char *name, pir_value *value) {
    PIR_EMIT(b, set_parameter, &(pir_set_parameter_args){.parameter_name = name}, value);
}

/* The ops take the step as a float32, which counts only to 2^24. So an integer counts, and they are given the
 * steps since compression began. */
static counters emit_counters(pir_distributor *d) {
    static const char name[] = "__dgc_steps__";
    pir_builder *b = pir_emit_before(d, d->b.block->first);
    pir_value *done = emit_state(b, name, &PIR_TYPE(PIR_I64, 1));
    pir_value *begin = pir_emit_scalar(b, PIR_I64, (double)d->settings->dgc_begin_step);
    pir_value *since = PIR_EMIT(b, subtract, NULL, done, begin);
    counters c = {PIR_EMIT(b, cast, &(pir_cast_args){.dtype = PIR_F32}, since),
                  pir_emit_scalar(b, PIR_F32, d->settings->ranks)};
    pir_emit_before(d, NULL);
    emit_store(b, name, PIR_EMIT(b, increment, NULL, done));
    return c;
}

/* The dgc op expects a rank's share of the mean gradient, as after Paddle's scaling of the loss. */
static pir_value *emit_share(pir_distributor *d, pir_value *gradient, float factor) {
    pir_value *share = pir_emit_scalar(&d->b, PIR_F32, factor / (float)d->settings->ranks);
    return PIR_EMIT(&d->b, scale, NULL, gradient, share);
}

static pir_value *emit_clipped_share(pir_distributor *d, const pir_update *update, const recipe *r,
                                     counters c) {
    float rescale = ((const pir_momentum__args *)update->optimizer->args)->rescale_grad;
    pir_value *share = emit_share(d, update->gradient, rescale);
    if (!r->clip) return share;
    double max_norm = ((const pir_clip_by_norm_args *)r->clip->args)->max_norm * fabsf(rescale);
    pir_dgc_clip_by_norm_args clip = {.max_norm = (float)(max_norm / sqrt(d->settings->ranks))};
    return PIR_EMIT(&d->b, dgc_clip_by_norm, &clip, share, c.step);
}

static pir_reals sparsity_of(pir_distributor *d) {
    size_t count = d->settings->sparsity_count;
    double *stages = pir_builder_alloc(&d->b, count, sizeof *stages);
    for (size_t i = 0; stages && i < count; i++) stages[i] = d->settings->sparsity[i];
    return (pir_reals){stages, count};
}

static const pir_op *emit_dgc(pir_distributor *d, const pir_update *update, const recipe *r, counters c) {
    pir_builder *b = &d->b;
    const pir_momentum__args *a = update->optimizer->args;
    const char *name = pir_distributor_keep(d, pir_arena_format(&d->scratch, "%s__dgc_v__", update->name));
    pir_dgc_args attrs = {.m = a->mu,
                          .use_nesterov = a->use_nesterov,
                          .sparsity = sparsity_of(d),
                          .rampup_step = (float)d->settings->dgc_rampup_steps,
                          .regular_coeff = r->decay_coeff,
                          .regular_type = r->decay};
    pir_value *unsent = emit_state(b, name, &a->param->type), *share = emit_clipped_share(d, update, r, c);
    pir_value *velocity = PIR_EMIT(b, dgc, &attrs, pir_operand_named(update->optimizer, "velocity"), unsent,
                                   share, update->parameter, c.step, c.ranks);
    if (!velocity) return NULL;
    emit_store(b, name, pir_result(velocity->producer, PIR_DGC_V_OUT));
    return velocity->producer;
}

static pir_value *emit_exchange(pir_builder *b, const pir_op *dgc) {
    return PIR_EMIT(b, c_allreduce_sum, NULL, pir_result(dgc, PIR_DGC_GRAD_OUT));
}

static void compress(pir_distributor *d, pir_update *update, const recipe *r, counters c) {
    pir_op *momentum = update->optimizer;
    pir_builder *b = pir_emit_before(d, momentum);
    b->origin = momentum->origin;
    const pir_op *dgc = emit_dgc(d, update, r, c);
    if (!dgc) return;
    const pir_momentum__args *a = momentum->args;
    pir_dgc_momentum_args attrs = {.mu = a->mu, .use_nesterov = a->use_nesterov, .rescale_grad = 1};
    pir_value *updated = PIR_EMIT(b, dgc_momentum, &attrs, update->parameter, emit_exchange(b, dgc),
                                  pir_result(dgc, PIR_DGC_U_OUT),
                                  pir_operand_named(momentum, "learning_rate"), NULL, c.step, c.ranks);
    if (!updated) return;
    update->optimizer = updated->producer;
    update->gradient = NULL;
    pir_op_take_place(update->optimizer, momentum, 2); /* the parameter and the velocity */
}

/* One warning for each reason, naming the first parameter that it holds for. */
static void warn_of_obstacles(pir_distributor *d, const char **obstacles) {
    for (size_t first = 0; first < d->update_count; first++) {
        const char *obstacle = obstacles[first], *name = d->updates[first].name;
        size_t others = 0;
        for (size_t i = first + 1; obstacle && i < d->update_count; i++) {
            if (obstacles[i] != obstacle) continue;
            obstacles[i] = NULL;
            others++;
        }
        if (others)
            PIR_WARN(d, "DGC does not apply to %s (and %zu more): %s", name, others, obstacle);
        else if (obstacle)
            PIR_WARN(d, "DGC does not apply to %s: %s", name, obstacle);
    }
}

void pir_compress_gradients(pir_distributor *d) {
    const char **obstacles = pir_distributor_keep(d, PIR_NEW(&d->scratch, const char *, d->update_count));
    counters c = {0};
    bool any_large = false;
    for (size_t i = 0; i < d->update_count && d->b.status == PIR_OK; i++) {
        if (d->report->gradients[i].elements < d->settings->dgc_threshold) continue;
        any_large = true;
        recipe r;
        obstacles[i] = read_recipe(&d->updates[i], &r);
        if (obstacles[i]) continue;
        if (!c.step) c = emit_counters(d);
        compress(d, &d->updates[i], &r, c);
        d->report->gradients[i].compressed = true;
    }
    if (obstacles) warn_of_obstacles(d, obstacles);
    if (!any_large)
        PIR_WARN(d, "DGC does not apply: no parameter reaches the threshold of %zu elements",
                 d->settings->dgc_threshold);
}

void pir_connect_dgc_ops(pir_distributor *d) {
    for (size_t i = 0; i < d->update_count; i++) {
        pir_update *update = &d->updates[i];
        if (update->optimizer->def != &pir_op_dgc_momentum) continue;
        pir_op *dgc = pir_made_by(pir_operand_named(update->optimizer, "grad"), &pir_op_dgc);
        if (!dgc || dgc->block->owner) {
            pir_builder_fail(&d->b, PIR_UNSUPPORTED,
                             "the gradient of %s does not come straight from a dgc op in the main block",
                             update->name);
            return;
        }
        pir_op *clip = pir_made_by(pir_operand_named(dgc, "grad"), &pir_op_dgc_clip_by_norm),
               *first = clip ? clip : dgc;
        const char *port = clip ? "x" : "grad";
        pir_builder *b = pir_emit_before(d, first);
        set_operand_named(b, first, port, emit_share(d, pir_operand_named(first, port), 1));
        pir_emit_before(d, dgc->next);
        set_operand_named(b, update->optimizer, "grad", emit_exchange(b, dgc));
        update->gradient = NULL;
    }
}
