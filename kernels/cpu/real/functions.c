/* Elementwise functions of real numbers. */
#include "kernels/cpu/formula.h"
#include "kernels/cpu/special_functions.h"

/* Integers are first made reals. */
#define FUNCTION(op, cost, formula)                                                                      \
    PIR_UNARY_LOOP(op##_loop, pir_##op##_args, pir_element, formula)                                     \
    pir_status PIR_KERNEL(op)(pir_context * ctx, const pir_##op##_args *a, pir_error *err) {             \
        return pir_broadcast_converted(ctx, (pir_elementwise){op##_loop, a, cost, {a->x}, a->out}, err); \
    }

FUNCTION(reciprocal, PIR_CHEAP, 1 / x)
FUNCTION(sqrt, PIR_CHEAP, sqrt(x))
FUNCTION(rsqrt, PIR_CHEAP, 1 / sqrt(x))
FUNCTION(exp, PIR_DEAR, exp(x))
FUNCTION(expm1, PIR_DEAR, expm1(x))
FUNCTION(log, PIR_DEAR, log(x))
FUNCTION(log2, PIR_DEAR, log2(x))
FUNCTION(log10, PIR_DEAR, log10(x))
FUNCTION(log1p, PIR_DEAR, log1p(x))
FUNCTION(sin, PIR_DEAR, sin(x))
FUNCTION(cos, PIR_DEAR, cos(x))
FUNCTION(tan, PIR_DEAR, tan(x))
FUNCTION(asin, PIR_DEAR, asin(x))
FUNCTION(acos, PIR_DEAR, acos(x))
FUNCTION(atan, PIR_DEAR, atan(x))
FUNCTION(sinh, PIR_DEAR, sinh(x))
FUNCTION(cosh, PIR_DEAR, cosh(x))
FUNCTION(tanh, PIR_DEAR, tanh(x))
FUNCTION(asinh, PIR_DEAR, asinh(x))
FUNCTION(acosh, PIR_DEAR, acosh(x))
FUNCTION(atanh, PIR_DEAR, atanh(x))
FUNCTION(erf, PIR_DEAR, erf(x))
FUNCTION(erfinv, PIR_DEAR, pir_erfinv(x))
FUNCTION(lgamma, PIR_DEAR, pir_log_gamma(x))
FUNCTION(digamma, PIR_DEAR, pir_digamma(x))

static pir_element logit(pir_element x, pir_element eps) {
    if (eps != 0) x = pir_clamp(x, eps, 1 - eps);
    return log(x / (1 - x));
}

PIR_UNARY_KERNEL(logit, PIR_DEAR, logit(x, a.eps))
PIR_UNARY_KERNEL(gammaln, PIR_DEAR, pir_log_gamma(x))
PIR_BINARY_KERNEL(nextafter, PIR_DEAR, nextafter(x, y))
PIR_BINARY_KERNEL(copysign, PIR_CHEAP, copysign(x, y))

PIR_BINARY_LOOP(atan2_loop, char, pir_element, atan2(x, y))

pir_status PIR_KERNEL(atan2)(pir_context *ctx, const pir_atan2_args *a, pir_error *err) {
    return pir_broadcast_converted(ctx, (pir_elementwise){atan2_loop, a, PIR_DEAR, {a->x, a->y}, a->out},
                                   err);
}

static void lerp_loop(const void *closure, const void *const *in, void *out, size_t count) {
    const pir_element *x = in[0], *y = in[1], *weight = in[2];
    for (size_t i = 0; i < count; i++) ((pir_element *)out)[i] = x[i] + weight[i] * (y[i] - x[i]);
}

pir_status PIR_KERNEL(lerp)(pir_context *ctx, const pir_lerp_args *a, pir_error *err) {
    return pir_broadcast(ctx, &(pir_elementwise){lerp_loop, a, PIR_CHEAP, {a->x, a->y, a->weight}, a->out});
}

typedef struct {
    double relative, absolute;
    bool equal_nan;
} closeness;

static bool is_close(closeness rule, pir_element x, pir_element y) {
    if (!isfinite(x) || !isfinite(y)) return x == y || (rule.equal_nan && isnan(x) && isnan(y));
    return fabs(x - y) <= rule.absolute + rule.relative * fabs(y);
}

PIR_BINARY_LOOP(isclose_loop, closeness, bool, is_close(a, x, y))

pir_status PIR_KERNEL(isclose)(pir_context *ctx, const pir_isclose_args *a, pir_error *err) {
    closeness rule = {pir_real_at(a->rtol, 0), pir_real_at(a->atol, 0), a->equal_nan};
    return pir_broadcast(ctx, &(pir_elementwise){isclose_loop, &rule, PIR_CHEAP, {a->x, a->y}, a->out});
}

pir_status PIR_KERNEL(allclose)(pir_context *ctx, const pir_allclose_args *a, pir_error *err) {
    closeness rule = {pir_real_at(a->rtol, 0), pir_real_at(a->atol, 0), a->equal_nan};
    const pir_element *x = a->x->data, *y = a->y->data;
    bool close = true;
    for (size_t i = 0, count = pir_count(a->x); close && i < count; i++) close = is_close(rule, x[i], y[i]);
    *(bool *)a->out->data = close;
    return PIR_OK;
}
