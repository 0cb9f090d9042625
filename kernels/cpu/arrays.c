/* Ops on tensor arrays, and those that pick among values as a branch ends. */
#include "generated/kernels.h"
#include "kernels/cpu/joining.h"
#include "kernels/cpu/tensor_array.h"
#include "ops/joining.h"

/* Makes `out` a copy of a tensor or an array, whatever the shape rule knew of it. */
static pir_status hand_over(pir_context *ctx, const pir_tensor *from, pir_tensor *out, pir_error *err) {
    if (from->type.is_array)
        PIR_CHECK(pir_result_resize_array(ctx, out, from->array_bytes, err));
    else if (!pir_type_equal(&out->type, &from->type))
        PIR_CHECK(pir_result_allocate(ctx, out, &from->type, err));
    if (pir_bytes(from)) memcpy(out->data, from->data, pir_bytes(from));
    return pir_lod_copy(pir_result_lod(ctx, out), from->lod, err);
}

static pir_status read_element(pir_context *ctx, const pir_tensor *array, int64_t index, pir_tensor *out,
                               pir_error *err) {
    pir_array_element element;
    PIR_CHECK(pir_array_get(array, index, &element, err));
    return hand_over(ctx, &element.tensor, out, err);
}

pir_status pir_create_array_any_portable(pir_context *ctx, const pir_create_array_args *a, pir_error *err) {
    return pir_result_resize_array(ctx, a->out, 0, err);
}

pir_status pir_array_write_any_portable(pir_context *ctx, const pir_array_write__args *a, pir_error *err) {
    return pir_array_set(ctx, a->out, pir_int_at(a->i, 0), a->x, err);
}

pir_status pir_array_read_any_portable(pir_context *ctx, const pir_array_read_args *a, pir_error *err) {
    return read_element(ctx, a->array, pir_int_at(a->i, 0), a->out, err);
}

pir_status pir_array_pop_any_portable(pir_context *ctx, const pir_array_pop_args *a, pir_error *err) {
    int64_t index = a->index < 0 ? a->index + (int64_t)pir_array_count(a->array_out) : a->index;
    PIR_CHECK(read_element(ctx, a->array_out, index, a->out, err));
    pir_array_remove(a->array_out, (size_t)index);
    return PIR_OK;
}

pir_status pir_array_length_any_portable(pir_context *ctx, const pir_array_length_args *a, pir_error *err) {
    *(int64_t *)a->out->data = (int64_t)pir_array_count(a->x);
    return PIR_OK;
}

static pir_status list_elements(pir_context *ctx, const pir_tensor *array, pir_tensors *list,
                                pir_error *err) {
    size_t count = pir_array_count(array);
    PIR_SCRATCH(ctx, pir_array_element, elements, count, err);
    PIR_SCRATCH(ctx, pir_tensor *, tensors, count, err);
    for (size_t i = 0; i < count; i++) {
        PIR_CHECK(pir_array_get(array, (int64_t)i, &elements[i], err));
        tensors[i] = &elements[i].tensor;
    }
    *list = (pir_tensors){tensors, count};
    return PIR_OK;
}

pir_status pir_array_to_tensor_any_portable(pir_context *ctx, const pir_array_to_tensor_args *a,
                                            pir_error *err) {
    pir_tensors pieces;
    PIR_CHECK(list_elements(ctx, a->x, &pieces, err));
    pir_type type;
    PIR_CHECK((a->use_stack ? pir_stacked_type : pir_concatenated_type)(pieces, a->axis, &type, err));
    PIR_CHECK(pir_result_allocate(ctx, a->out, &type, err));
    PIR_CHECK(pir_result_allocate(ctx, a->out_index, &PIR_TYPE(PIR_I32, (int64_t)pieces.count), err));
    int axis = pir_axis(a->axis, type.rank);
    for (size_t i = 0; i < pieces.count; i++) {
        const pir_type *piece = &pieces.at[i]->type;
        ((int32_t *)a->out_index->data)[i] = axis < piece->rank ? (int32_t)piece->dims[axis] : 1;
    }
    pir_join(ctx, pieces, axis, a->out);
    return axis == 0 && !a->use_stack ? pir_join_lods(ctx, pieces, a->out, err) : PIR_OK;
}

static int64_t position_in(const pir_tensor *array, pir_tensors bound) {
    int64_t position = pir_int_array_at(bound, 0);
    return position < 0 ? position + (int64_t)pir_array_count(array) : position;
}

pir_status pir_slice_array_any_portable(pir_context *ctx, const pir_slice_array_args *a, pir_error *err) {
    int64_t first = position_in(a->input, a->starts), end = position_in(a->input, a->ends);
    if (first < 0) first = 0;
    PIR_CHECK(pir_result_resize_array(ctx, a->out, 0, err));
    for (int64_t i = first; i < end && i < (int64_t)pir_array_count(a->input); i++) {
        pir_array_element element;
        PIR_CHECK(pir_array_get(a->input, i, &element, err));
        PIR_CHECK(pir_array_set(ctx, a->out, i - first, &element.tensor, err));
    }
    return PIR_OK;
}

pir_status pir_slice_array_dense_any_portable(pir_context *ctx, const pir_slice_array_dense_args *a,
                                              pir_error *err) {
    return read_element(ctx, a->input, position_in(a->input, a->starts), a->out, err);
}

pir_status pir_select_input_any_portable(pir_context *ctx, const pir_select_input_args *a, pir_error *err) {
    return hand_over(ctx, a->inputs.at[pir_int_at(a->cond, 0)], a->out, err);
}

/* Only the chosen result is ever read, so the others may as well be the same. */
pir_status pir_select_output_any_portable(pir_context *ctx, const pir_select_output_args *a, pir_error *err) {
    for (size_t i = 0; i < a->out.count; i++) PIR_CHECK(hand_over(ctx, a->x, a->out.at[i], err));
    return PIR_OK;
}

/* Paddle also prints `data`, but the library never prints. */