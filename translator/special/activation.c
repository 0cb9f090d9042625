/* Activations with constants that PIR has fixed, or with formulas that it has changed. */
#include <math.h>

#include "translator/special/math.h"

static pir_value *clamp_from_zero(pir_builder *b, pir_value *x, float top) {
    return PIR_EMIT(b, hardtanh, &(pir_hardtanh_args){.t_max = top}, x);
}

static pir_value *constant_like(pir_builder *b, const pir_value *x, double value) {
    pir_full_args attrs = {.value = value, .dtype = pir_dtype_of(x)};
    return PIR_EMIT(b, full, &attrs, NULL);
}

static void relu6(pir_case *c) {
    float threshold = (float)pir_case_real(c, "threshold", 6);
    if (threshold == 6)
        pir_case_apply(c, c->def);
    else
        pir_case_bind(c, "Out", clamp_from_zero(c->b, pir_case_input(c, "X"), threshold));
}

static void hard_swish(pir_case *c) {
    float threshold = (float)pir_case_real(c, "threshold", 6), scale = (float)pir_case_real(c, "scale", 6);
    float offset = (float)pir_case_real(c, "offset", 3);
    if (threshold == 6 && scale == 6 && offset == 3) {
        pir_case_apply(c, c->def);
        return;
    }
    pir_value *x = pir_case_input(c, "X");
    pir_value *gate = clamp_from_zero(c->b, pir_emit_line(c->b, x, 1, offset), threshold);
    pir_value *gated = PIR_EMIT(c->b, multiply, NULL, gate, x);
    pir_case_bind(c, "Out", PIR_EMIT(c->b, divide, NULL, gated, constant_like(c->b, x, scale)));
}

static void swish(pir_case *c) {
    float beta = (float)pir_case_real(c, "beta", 1);
    if (beta == 1) {
        pir_case_apply(c, c->def);
        return;
    }
    pir_value *x = pir_case_input(c, "X");
    pir_value *gate = PIR_EMIT(c->b, sigmoid, NULL, pir_emit_line(c->b, x, beta, 0));
    pir_case_bind(c, "Out", PIR_EMIT(c->b, multiply, NULL, x, gate));
}

/* Version 0 is max(x, alpha * x). */
static void leaky_relu(pir_case *c) {
    float alpha = (float)pir_case_real(c, "alpha", 0);
    if (c->version > 0 || alpha <= 1) {
        pir_case_apply(c, c->def);
        return;
    }
    pir_value *x = pir_case_input(c, "X");
    pir_case_bind(c, "Out", PIR_EMIT(c->b, maximum, NULL, x, pir_emit_line(c->b, x, alpha, 0)));
}

/* The threshold itself was shrunk to 0, and PIR keeps it, so it moves up by one step. Version 0 also adds the
 * parts above the threshold and below its negative, which overlap if it is negative. */
static void hard_shrink(pir_case *c) {
    float threshold = (float)pir_case_real(c, "threshold", 0.5);
    if (threshold > 0) pir_case_set_attr(c, "threshold", PIR_FLOAT_ATTR(nextafterf(threshold, INFINITY)));
    if (c->version > 0 || threshold >= 0) {
        pir_case_apply(c, c->def);
        return;
    }
    pir_builder *b = c->b;
    pir_value *x = pir_case_input(c, "X"), *size = PIR_EMIT(b, abs, NULL, x);
    pir_value *in_both = PIR_EMIT(b, less_than, NULL, size, constant_like(b, x, -threshold));
    pir_case_bind(c, "Out", PIR_EMIT(b, where, NULL, in_both, pir_emit_line(b, x, 2, 0), x));
}

const pir_special_case pir_activation_special_cases[] = {
    {"hard_shrink", hard_shrink},
    {"hard_swish", hard_swish},
    {"leaky_relu", leaky_relu},
    {"relu6", relu6},
    {"swish", swish},
    {0},
};
