/* Random reals, and dropout. */
#include "kernels/cpu/formula.h"
#include "kernels/cpu/random.h"
#include "kernels/cpu/special_functions.h"

static void draw_uniform(uint64_t state, pir_element min, pir_element max, pir_tensor *tensor) {
    pir_element *out = tensor->data;
    for (size_t i = 0, count = pir_count(tensor); i < count; i++) {
        out[i] = (pir_element)(min + pir_random_unit(&state) * ((double)max - min));
        if (out[i] == max) out[i] = min; /* rounding may reach the end that is left out */
    }
}

pir_status PIR_KERNEL(uniform)(pir_context *ctx, const pir_uniform_args *a, pir_error *err) {
    draw_uniform(pir_random_start(ctx, a->seed), pir_element_of(a->min), pir_element_of(a->max), a->out);
    return PIR_OK;
}

pir_status PIR_KERNEL(uniform_random_batch_size_like)(pir_context *ctx,
                                                      const pir_uniform_random_batch_size_like_args *a,
                                                      pir_error *err) {
    draw_uniform(pir_random_start(ctx, a->seed), a->min, a->max, a->out);
    size_t count = pir_count(a->out), at = 0;
    for (int64_t i = 0; i < a->diag_num && at < count; i++, at += (size_t)a->diag_step + 1)
        ((pir_element *)a->out->data)[at] = a->diag_val;
    return PIR_OK;
}

/* By Box and Muller's transform. */
pir_status PIR_KERNEL(gaussian)(pir_context *ctx, const pir_gaussian_args *a, pir_error *err) {
    uint64_t state = pir_random_start(ctx, a->seed);
    pir_element *out = a->out->data;
    for (size_t i = 0, count = pir_count(a->out); i < count; i += 2) {
        double radius = a->std * sqrt(-2 * log(1 - pir_random_unit(&state)));
        double angle = 2 * PIR_PI * pir_random_unit(&state);
        out[i] = (pir_element)(a->mean + radius * cos(angle));
        if (i + 1 < count) out[i + 1] = (pir_element)(a->mean + radius * sin(angle));
    }
    return PIR_OK;
}

/* By inverting the distribution function between the bounds. */
pir_status PIR_KERNEL(truncated_gaussian_random)(pir_context *ctx, const pir_truncated_gaussian_random_args *a,
                                                 pir_error *err) {
    uint64_t state = pir_random_start(ctx, a->seed);
    double spread = a->std * sqrt(2.0);
    double low = spread ? erf((a->a - a->mean) / spread) : 0, high = spread ? erf((a->b - a->mean) / spread) : 0;
    pir_element *out = a->out->data;
    for (size_t i = 0, count = pir_count(a->out); i < count; i++) {
        double drawn = a->mean + spread * pir_erfinv(low + pir_random_unit(&state) * (high - low));
        out[i] = pir_clamp((pir_element)drawn, a->a, a->b);
    }
    return PIR_OK;
}

pir_status PIR_KERNEL(bernoulli)(pir_context *ctx, const pir_bernoulli_args *a, pir_error *err) {
    uint64_t state = pir_random_start(ctx, 0);
    const pir_element *x = a->x->data;
    for (size_t i = 0, count = pir_count(a->out); i < count; i++) {
        PIR_REQUIRE(err, x[i] >= 0 && x[i] <= 1, "the probability %g is outside [0, 1]", x[i]);
        ((pir_element *)a->out->data)[i] = pir_random_unit(&state) < x[i] ? 1 : 0;
    }
    return PIR_OK;
}

static void drop(pir_context *ctx, const pir_dropout_args *a, pir_element p, pir_element gain) {
    int64_t seed = a->seed_tensor ? pir_int_at(a->seed_tensor, 0) : a->fix_seed ? a->seed : 0;
    uint64_t state = pir_random_start(ctx, seed);
    const pir_element *x = a->x->data;
    uint8_t *mask = a->mask->data;
    for (size_t i = 0, count = pir_count(a->out); i < count; i++) {
        bool kept = pir_random_unit(&state) >= p;
        ((pir_element *)a->out->data)[i] = kept ? x[i] * gain : 0;
        if (mask) mask[i] = kept;
    }
}

PIR_UNARY_LOOP(dim_loop, pir_element, pir_element, (x * a))

/* One mode makes up for what is dropped while training, the other afterwards. */
pir_status PIR_KERNEL(dropout)(pir_context *ctx, const pir_dropout_args *a, pir_error *err) {
    bool upscale = pir_is(a->mode, "upscale_in_train");
    pir_element p = pir_element_of(a->p), gain = upscale ? 1 : 1 - p;
    if (!a->is_test) {
        drop(ctx, a, p, upscale ? 1 / (1 - p) : 1);
        return PIR_OK;
    }
    if (a->mask->data) memset(a->mask->data, 1, pir_bytes(a->mask));
    return pir_broadcast(ctx, &(pir_elementwise){dim_loop, &gain, PIR_CHEAP, {a->x}, a->out});
}
