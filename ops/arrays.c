/* Ops on tensor arrays, and those that pick among values as a branch ends. */
#include "generated/ops.h"
#include "ops/axes.h"

static pir_status check_array(const pir_tensor *array, pir_error *err) {
    PIR_REQUIRE(err, array->type.is_array, "it takes a tensor array, not %s", PIR_DESCRIBE(&array->type));
    return PIR_OK;
}

static pir_status check_position(const pir_tensor *position, const char *name, pir_error *err) {
    PIR_CHECK(pir_check_indices(position, name, err));
    return pir_check_count(position, name, 1, err);
}

static pir_type element_of(const pir_tensor *array) {
    return pir_type_of_rank(array->type.dtype, array->type.rank);
}

pir_status pir_create_array_shape(const pir_create_array_args *a, pir_error *err) {
    a->out->type = pir_type_of_rank(a->dtype == PIR_UNDEFINED ? PIR_F32 : a->dtype, PIR_UNKNOWN);
    a->out->type.is_array = true;
    return PIR_OK;
}

/* An array of no known rank is taken to be empty. Kernels go by each element's own type. */
pir_status pir_array_write_shape(const pir_array_write__args *a, pir_error *err) {
    PIR_CHECK(check_array(a->array, err));
    PIR_CHECK(check_position(a->i, "i", err));
    int rank = a->x->type.rank;
    a->out->type =
        pir_type_of_rank(a->x->type.dtype, pir_dims_agree(a->array->type.rank, rank) ? rank : PIR_UNKNOWN);
    a->out->type.is_array = true;
    return PIR_OK;
}

pir_status pir_array_read_shape(const pir_array_read_args *a, pir_error *err) {
    PIR_CHECK(check_array(a->array, err));
    a->out->type = element_of(a->array);
    return check_position(a->i, "i", err);
}

pir_status pir_array_pop_shape(const pir_array_pop_args *a, pir_error *err) {
    a->array_out->type = a->input->type;
    a->out->type = element_of(a->input);
    return check_array(a->input, err);
}

pir_status pir_array_length_shape(const pir_array_length_args *a, pir_error *err) {
    a->out->type = PIR_TYPE(PIR_I64, 1);
    return check_array(a->x, err);
}

pir_status pir_array_to_tensor_shape(const pir_array_to_tensor_args *a, pir_error *err) {
    PIR_CHECK(check_array(a->x, err));
    a->out->type = element_of(a->x);
    a->out_index->type = PIR_TYPE(PIR_I32, PIR_UNKNOWN);
    if (a->use_stack) return pir_insert_dim(&a->out->type, a->axis, PIR_UNKNOWN, err);
    return a->x->type.rank < 0 ? PIR_OK : pir_check_real_axis(a->axis, &a->x->type, NULL, err);
}

static pir_status check_bound(pir_tensors bound, const char *name, pir_error *err) {
    PIR_REQUIRE(err, pir_dims_agree(pir_int_array_count(bound), 1), "%s must have one item", name);
    return PIR_OK;
}

pir_status pir_slice_array_shape(const pir_slice_array_args *a, pir_error *err) {
    PIR_CHECK(check_array(a->input, err));
    PIR_CHECK(check_bound(a->starts, "starts", err));
    a->out->type = a->input->type;
    return check_bound(a->ends, "ends", err);
}

pir_status pir_slice_array_dense_shape(const pir_slice_array_dense_args *a, pir_error *err) {
    PIR_CHECK(check_array(a->input, err));
    a->out->type = element_of(a->input);
    return check_bound(a->starts, "starts", err);
}

static pir_status check_choice(const pir_tensor *cond, size_t options, pir_error *err) {
    PIR_REQUIRE(err, options > 0, "there is nothing to choose from");
    if (cond->type.dtype != PIR_BOOL) PIR_CHECK(pir_check_indices(cond, "cond", err));
    PIR_CHECK(pir_check_count(cond, "cond", 1, err));
    int64_t choice = pir_type_count(&cond->type) == 1 ? pir_int_at(cond, 0) : PIR_UNKNOWN_INT;
    PIR_REQUIRE(err, choice == PIR_UNKNOWN_INT || (uint64_t)choice < options,
                "cond is %" PRId64 ", but there are %zu to choose from", choice, options);
    return PIR_OK;
}

pir_status pir_select_input_shape(const pir_select_input_args *a, pir_error *err) {
    PIR_CHECK(check_choice(a->cond, a->inputs.count, err));
    pir_type *out = &a->out->type;
    *out = a->inputs.at[0]->type;
    for (size_t i = 1; i < a->inputs.count; i++) {
        const pir_type *next = &a->inputs.at[i]->type;
        PIR_REQUIRE(err, next->dtype == out->dtype && next->is_array == out->is_array,
                    "cannot choose between %s and %s", PIR_DESCRIBE(out), PIR_DESCRIBE(next));
        *out = pir_type_join(out, next);
    }
    return PIR_OK;
}

pir_status pir_select_output_shape(const pir_select_output_args *a, pir_error *err) {
    for (size_t i = 0; i < a->out.count; i++) a->out.at[i]->type = a->x->type;
    return check_choice(a->cond, a->out.count, err);
}
