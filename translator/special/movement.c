/* Special cases of ops that reshape, slice, join and index. */
#include "translator/special.h"

static pir_value *unsqueezed(pir_builder *b, pir_value *x, int64_t axis) {
    return PIR_EMIT(b, unsqueeze, NULL, x, pir_emit_ints(b, PIR_INTS(axis)));
}

static pir_value *flattened(pir_builder *b, pir_value *x, int64_t start, int64_t stop) {
    const pir_flatten_args *attrs = &(pir_flatten_args){.start_axis = start, .stop_axis = stop};
    return PIR_EMIT(b, flatten, attrs, x);
}

/* Makes a matrix whose rows are the axes before `axis`. A side with no axes is 1. */
static void flatten_to_matrix(pir_case *c) {
    int64_t axis = pir_case_int(c, "axis", 1);
    pir_value *x = pir_case_input(c, "X"), *out = x;
    PIR_CASE_REQUIRE(c, axis >= 0, "axis %" PRId64 " is negative", axis);
    if (axis >= x->tensor.type.rank) out = unsqueezed(c->b, out, -1);
    out = flattened(c->b, out, axis, -1);
    if (axis == 0) out = unsqueezed(c->b, out, 0);
    if (axis > 1) out = flattened(c->b, out, 0, axis - 1);
    pir_case_bind(c, "Out", out);
    pir_case_bind(c, "XShape", x);
}

static void split(pir_case *c) {
    pir_case_apply(c, pir_case_int(c, "num", 0) > 0 ? &pir_op_split_with_num : &pir_op_split);
}

/* Older files have a list for each dtype, and fill one. */
static void find_listed_values(pir_case *c) {
    static const char *const lists[] = {"bool_values", "int32_values", "int64_values",
                                        "fp32_values", "fp64_values",  "fp16_values"};
    for (size_t i = 0; i < PIR_COUNT(lists); i++) {
        pir_attr list = pir_case_attr(c, lists[i]);
        if (pir_attr_is_list(list) && pir_attr_count(list)) pir_case_rename(c, "values", lists[i]);
    }
}

static void set_value(pir_case *c) {
    bool has_tensor = pir_case_has_input(c, "ValueTensor");
    if (!has_tensor) find_listed_values(c);
    size_t axes = pir_case_ints(c, "axes").count;
    if (!pir_case_ints(c, "steps").count && !pir_case_has_input(c, "StepsTensorList") &&
        axes <= PIR_MAX_RANK) {
        static const int64_t ones[PIR_MAX_RANK] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
        pir_case_set_attr(c, "steps", PIR_INTS_ATTR(((pir_ints){ones, axes})));
    }
    pir_case_apply(c, has_tensor ? &pir_op_set_value_with_tensor : &pir_op_set_value);
}

static bool is_array(const pir_value *value) {
    return value && value->tensor.type.is_array;
}

static void assign(pir_case *c) {
    pir_case_apply(c, is_array(pir_case_input(c, "X")) ? &pir_op_assign_array : &pir_op_assign);
}

static void slice(pir_case *c) {
    if (!is_array(pir_case_input(c, "Input")))
        pir_case_apply(c, &pir_op_slice);
    else
        pir_case_apply(c, pir_case_declared_type(c, "Out").is_array ? &pir_op_slice_array
                                                                    : &pir_op_slice_array_dense);
}

static void write_to_array(pir_case *c) {
    pir_case_set_operand(c, "array", pir_case_old_output(c, "Out"));
    pir_case_apply(c, &pir_op_array_write_);
}

/* A branch that leaves a Python name unbound gives it a value of any dtype, which is never used. */
static void select_input(pir_case *c) {
    pir_port options = pir_case_inputs(c, "X");
    PIR_CASE_REQUIRE(c, options.count, "input X is missing");
    pir_cast_args to = {.dtype = options.at[options.count - 1]->tensor.type.dtype};
    if (options.at[0]->tensor.type.dtype == pir_case_declared_type(c, "Out").dtype)
        to.dtype = options.at[0]->tensor.type.dtype;
    for (size_t i = 0; i < options.count && c->b->status == PIR_OK; i++)
        if (options.at[i]->tensor.type.dtype != to.dtype)
            options.at[i] = PIR_EMIT(c->b, cast, &to, options.at[i]);
    pir_case_set_operands(c, "inputs", options);
    pir_case_apply(c, &pir_op_select_input);
}

const pir_special_case pir_movement_special_cases[] = {
    {"flatten", flatten_to_matrix},
    {"flatten2", flatten_to_matrix},
    {"set_value", set_value},
    {"split", split},
    {"assign", assign},
    {"select_input", select_input},
    {"slice", slice},
    {"write_to_array", write_to_array},
    {0},
};
