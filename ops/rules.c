#include "ops/rules.h"

bool pir_element_known(const pir_tensor *tensor, size_t index) {
    return tensor->data && (index >= PIR_MAX_TRACKED || !(tensor->unknown_elements >> index & 1));
}

int64_t pir_int_at(const pir_tensor *tensor, size_t index) {
    if (!pir_element_known(tensor, index)) return PIR_UNKNOWN_INT;
    int64_t value = pir_load_int(tensor->data, tensor->type.dtype, index);
    return value == PIR_UNKNOWN_INT ? value + 1 : value; /* as a bound or a size, the two mean the same */
}

double pir_real_at(const pir_tensor *tensor, size_t index) {
    return pir_load_real(tensor->data, tensor->type.dtype, index);
}

int64_t pir_int_array_count(pir_tensors array) {
    int64_t count = 0;
    for (size_t i = 0; i < array.count; i++) count = pir_dim_add(count, pir_type_count(&array.at[i]->type));
    return count;
}

int64_t pir_int_array_at(pir_tensors array, size_t index) {
    for (size_t i = 0; i < array.count; i++) {
        int64_t count = pir_type_count(&array.at[i]->type);
        if (count < 0) break;
        if (index < (size_t)count) return pir_int_at(array.at[i], index);
        index -= (size_t)count;
    }
    return PIR_UNKNOWN_INT;
}

pir_status pir_read_axis_ints(pir_tensors array, const char *name, pir_axis_ints *ints, pir_error *err) {
    *ints = (pir_axis_ints){.count = PIR_UNKNOWN};
    int64_t count = pir_int_array_count(array);
    PIR_REQUIRE(err, count <= PIR_MAX_RANK, "%s has %" PRId64 " items, but the rank is at most %d", name,
                count, PIR_MAX_RANK);
    ints->count = (int)count;
    ints->known = count >= 0;
    for (int i = 0; i < ints->count; i++) {
        ints->at[i] = pir_int_array_at(array, (size_t)i);
        ints->known &= ints->at[i] != PIR_UNKNOWN_INT;
    }
    return PIR_OK;
}

void pir_know_int(pir_tensor *out, size_t index, int64_t value) {
    pir_store_int(out->data, out->type.dtype, index, value);
    out->unknown_elements &= ~(UINT64_C(1) << index);
}

void pir_know_real(pir_tensor *out, size_t index, double value) {
    pir_store_real(out->data, out->type.dtype, index, value);
    out->unknown_elements &= ~(UINT64_C(1) << index);
}

void pir_know_copy(pir_tensor *out, size_t index, const pir_tensor *from, size_t from_index) {
    if (!pir_element_known(from, from_index)) return;
    if (pir_dtype_is_real(from->type.dtype))
        pir_know_real(out, index, pir_real_at(from, from_index));
    else
        pir_know_int(out, index, pir_load_int(from->data, from->type.dtype, from_index));
}

pir_status pir_check_axis(int64_t axis, int rank, int *normalized, pir_error *err) {
    int axes = rank > 0 ? rank : 1;
    PIR_REQUIRE(err, axis >= -axes && axis < axes, "axis %" PRId64 " is outside [%d, %d]", axis, -axes,
                axes - 1);
    if (normalized) *normalized = pir_axis(axis, rank);
    return PIR_OK;
}

int64_t pir_dim_add(int64_t a, int64_t b) {
    int64_t sum;
    if (a < 0 || b < 0) return PIR_UNKNOWN;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

int64_t pir_dim_mul(int64_t a, int64_t b) {
    int64_t product;
    if (a < 0 || b < 0) return PIR_UNKNOWN;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

pir_status pir_check_rank(const pir_tensor *tensor, const char *name, int lowest, int highest,
                          pir_error *err) {
    if (!tensor || tensor->type.rank < 0 || (tensor->type.rank >= lowest && tensor->type.rank <= highest))
        return PIR_OK;
    pir_error_set(err, "%s must have rank %d", name, lowest);
    if (highest > lowest) pir_error_append(err, " to %d", highest);
    pir_error_append(err, ", but is %s", PIR_DESCRIBE(&tensor->type));
    return PIR_INVALID;
}

pir_status pir_check_dtype(const pir_tensor *tensor, const char *name, pir_dtype dtype, pir_error *err) {
    PIR_REQUIRE(err, !tensor || tensor->type.dtype == dtype, "%s must be %s, but is %s", name,
                pir_dtype_name(dtype), PIR_DESCRIBE(&tensor->type));
    return PIR_OK;
}

pir_status pir_check_indices(const pir_tensor *tensor, const char *name, pir_error *err) {
    PIR_REQUIRE(err, !tensor || tensor->type.dtype == PIR_I32 || tensor->type.dtype == PIR_I64,
                "%s must be int32 or int64, but is %s", name, PIR_DESCRIBE(&tensor->type));
    return PIR_OK;
}

pir_status pir_check_count(const pir_tensor *tensor, const char *name, int64_t count, pir_error *err) {
    PIR_REQUIRE(err, !tensor || pir_dims_agree(pir_type_count(&tensor->type), count),
                "%s must have %" PRId64 " element%s, but is %s", name, count, count == 1 ? "" : "s",
                PIR_DESCRIBE(&tensor->type));
    return PIR_OK;
}

pir_status pir_check_type(const pir_tensor *tensor, const char *name, const pir_type *expected,
                          pir_error *err) {
    PIR_REQUIRE(err, !tensor || pir_type_compatible(&tensor->type, expected), "%s must be %s, but is %s",
                name, PIR_DESCRIBE(expected), PIR_DESCRIBE(&tensor->type));
    return PIR_OK;
}

pir_status pir_broadcast_types(const pir_type *a, const pir_type *b, pir_type *out, pir_error *err) {
    int rank = a->rank < 0 || b->rank < 0 ? PIR_UNKNOWN : a->rank > b->rank ? a->rank : b->rank;
    pir_type result = pir_type_of_rank(a->dtype, rank);
    for (int back = 1; back <= rank; back++) {
        int64_t left = back <= a->rank ? a->dims[a->rank - back] : 1;
        int64_t right = back <= b->rank ? b->dims[b->rank - back] : 1;
        PIR_REQUIRE(err, left == 1 || right == 1 || pir_dims_agree(left, right), "%s and %s do not broadcast",
                    PIR_DESCRIBE(a), PIR_DESCRIBE(b));
        result.dims[rank - back] = left == 1 ? right : right == 1 ? left : pir_dim_known(left, right);
    }
    *out = result;
    return PIR_OK;
}

pir_lanes pir_lanes_along(const pir_type *type, int64_t axis) {
    if (type->rank == 0) return (pir_lanes){1, 1, 1};
    int at = pir_axis(axis, type->rank);
    return (pir_lanes){(size_t)pir_type_product(type, 0, at), (size_t)type->dims[at],
                       (size_t)pir_type_product(type, at + 1, type->rank)};
}
