/* Special cases of reductions. */
#include "translator/special/math.h"

/* `reduce_all` overrides `dim`. PIR says it with no axes. */
static void reduce(pir_case *c) {
    if (pir_case_bool(c, "reduce_all", false)) pir_case_set_attr(c, "axis", PIR_INTS_ATTR((pir_ints){0}));
    pir_case_apply(c, c->def);
}

static pir_value *sum_in_own_dtype(pir_case *c, pir_value *x) {
    pir_case_set_operand(c, "x", x);
    pir_case_set_attr(c, "dtype", PIR_DTYPE_ATTR(pir_dtype_of(x)));
    return pir_case_apply(c, &pir_op_sum);
}

/* PIR's sum takes axes that are variables, but its mean does not. */
static void reduce_mean(pir_case *c) {
    if (pir_case_bool(c, "reduce_all", false) || pir_case_attr(c, "dim").kind != PIR_ATTR_NONE) {
        reduce(c);
        return;
    }
    pir_value *x = pir_case_input(c, "X"), *total = sum_in_own_dtype(c, x);
    pir_full_like_args attrs = {.dtype = pir_dtype_of(x)};
    pir_value *ones = PIR_EMIT(c->b, full_like, &attrs, x, pir_emit_scalar(c->b, PIR_F32, 1));
    pir_case_bind(c, "Out", PIR_EMIT(c->b, divide, NULL, total, sum_in_own_dtype(c, ones)));
}

const pir_special_case pir_reduction_special_cases[] = {
    {"reduce_all", reduce}, {"reduce_amax", reduce}, {"reduce_amin", reduce},
    {"reduce_any", reduce}, {"reduce_max", reduce},  {"reduce_mean", reduce_mean},
    {"reduce_min", reduce}, {"reduce_sum", reduce},  {0},
};
