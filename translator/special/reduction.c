/* Special cases of reductions. */
#include "translator/special.h"

/* `reduce_all` overrides `dim`. PIR says it with no axes. */
static void reduce(pir_case *c) {
    if (pir_case_bool(c, "reduce_all", false)) pir_case_set_attr(c, "axis", PIR_INTS_ATTR((pir_ints){0}));
    pir_case_apply(c, c->def);
}

const pir_special_case pir_reduction_special_cases[] = {
    {"reduce_all", reduce}, {"reduce_amax", reduce}, {"reduce_amin", reduce},
    {"reduce_any", reduce}, {"reduce_max", reduce},  {"reduce_mean", reduce},
    {"reduce_min", reduce}, {"reduce_sum", reduce},  {0},
};
