/* Special cases of ops that make constant or random tensors. */
#include <errno.h>
#include <stdlib.h>

#include "base/text.h"
#include "translator/special/math.h"

/* `value` is a float, so `str_value` has the exact number, in decimal. */
static pir_attr exact_value(pir_case *c, pir_dtype dtype) {
    const char *text = pir_case_string(c, "str_value", ""), *end;
    if (!*text) {
        pir_attr value = pir_case_attr(c, "value");
        return pir_attr_is_integer(value) ? value : PIR_DOUBLE_ATTR(pir_case_real(c, "value", 0));
    }
    char *end_of_digits;
    errno = 0;
    int64_t whole = strtoll(text, &end_of_digits, 10);
    if (dtype == PIR_I64 && !*end_of_digits && !errno) return PIR_INT_ATTR(whole);
    double real = pir_parse_real(text, &end);
    if (end == text) pir_builder_fail(c->b, PIR_INVALID, "str_value \"%s\" is not a number", text);
    return PIR_DOUBLE_ATTR(real);
}

static bool fits_double(pir_attr value) {
    return !pir_attr_is_integer(value) || pir_real_to_int((double)value.integer) == value.integer;
}

static void fill_constant(pir_case *c) {
    pir_dtype dtype = pir_case_dtype(c, "dtype", PIR_F32);
    pir_attr constant = exact_value(c, dtype);
    pir_value *value = pir_case_optional_input(c, "ValueTensor");
    if (!value && !fits_double(constant)) value = pir_emit_ints(c->b, PIR_INTS(constant.integer));
    if (!value && !pir_case_has_input(c, "ShapeTensor") && !pir_case_has_input(c, "ShapeTensorList")) {
        pir_place place = pir_case_bool(c, "force_cpu", false) ? PIR_CPU_PLACE : (pir_place){0};
        pir_case_set_attr(c, "place", (pir_attr){PIR_ATTR_PLACE, .place = place});
        pir_case_set_attr(c, "value", constant);
        pir_case_apply(c, &pir_op_full);
        return;
    }
    pir_case_set_operand(c, "value", value ? value : pir_emit_scalar(c->b, dtype, pir_attr_real(constant)));
    pir_case_set_operands(c, "shape", pir_case_int_array(c, "shape", "ShapeTensor", "ShapeTensorList"));
    pir_case_rename(c, "out", "Out");
    pir_case_apply(c, &pir_op_full_with_tensor);
}

static void fill_batch(pir_case *c) {
    pir_case_set_attr(c, "value", exact_value(c, PIR_F64));
    pir_case_apply(c, c->def);
}

/* Paddle 3 takes a stored dtype at its word, so "that of x" is spelt out. */
static void fill_like(pir_case *c) {
    pir_dtype own = pir_dtype_of(pir_case_input(c, "X"));
    pir_case_set_attr(c, "dtype", PIR_DTYPE_ATTR(pir_case_dtype(c, "dtype", own)));
    pir_case_apply(c, &pir_op_full_like);
}

/* Older files have a list for each element type, of which one is not empty. */
static void assign_value(pir_case *c) {
    static const char *const lists[] = {"bool_values",  "fp32_values", "fp64_values", "int32_values",
                                        "int64_values", "values",      "value"};
    for (size_t i = 0; i < PIR_COUNT(lists); i++) {
        pir_attr list = pir_case_attr(c, lists[i]);
        if (!pir_attr_is_list(list) || !pir_attr_count(list)) continue;
        pir_case_rename(c, "values", lists[i]);
        break;
    }
    pir_case_set_attr(c, "dtype", PIR_DTYPE_ATTR(pir_case_dtype(c, "dtype", PIR_F32)));
    pir_case_apply(c, &pir_op_assign_value);
}

static void range(pir_case *c) {
    pir_case_set_attr(c, "dtype", PIR_DTYPE_ATTR(pir_dtype_of(pir_case_input(c, "Start"))));
    pir_case_apply(c, c->def);
}

static void uniform_random(pir_case *c) {
    PIR_CASE_REQUIRE(c, pir_case_int(c, "diag_num", 0) <= 0,
                     "PIR's uniform has no diagonal, so diag_num must be 0");
    pir_case_apply(c, c->def);
}

/* Before `a` and `b`, the bounds were two deviations from the mean. */
static void truncated_gaussian(pir_case *c) {
    double mean = pir_case_real(c, "mean", 0), reach = 2 * pir_case_real(c, "std", 1);
    pir_case_set_attr(c, "a", PIR_FLOAT_ATTR(pir_case_real(c, "a", mean - reach)));
    pir_case_set_attr(c, "b", PIR_FLOAT_ATTR(pir_case_real(c, "b", mean + reach)));
    pir_case_apply(c, c->def);
}

const pir_special_case pir_creation_special_cases[] = {
    {"assign_value", assign_value},
    {"fill", assign_value},
    {"fill_any_like", fill_like},
    {"fill_constant", fill_constant},
    {"fill_constant_batch_size_like", fill_batch},
    {"fill_zeros_like", fill_like},
    {"fill_zeros_like2", fill_like},
    {"range", range},
    {"truncated_gaussian_random", truncated_gaussian},
    {"uniform_random", uniform_random},
    {0},
};
