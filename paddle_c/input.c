#include "paddle_c/input.h"

#include <stdlib.h>
#include <string.h>

static void forget_whole(pd_input *input) {
    pir_tensor_free(input->whole);
    input->whole = NULL;
}

static bool check_shape(const char *call, const pd_input *input, size_t rank, const int32_t *shape) {
    if (rank > PD_MAX_RANK)
        return pd_fail(call, "input \"%s\": rank %zu is over the limit of %d", input->name, rank,
                       PD_MAX_RANK);
    if (rank && !pd_given(call, shape)) return false;
    for (size_t i = 0; i < rank; i++)
        if (shape[i] < 0)
            return pd_fail(call, "input \"%s\": dimension %zu is %d; give its real size", input->name, i,
                           (int)shape[i]);
    return true;
}

void pd_input_reshape(const char *call, pd_input *input, size_t rank, const int32_t *shape) {
    bool is_same = input->has_shape && rank == (size_t)input->rank;
    input->has_shape = check_shape(call, input, rank, shape);
    if (!input->has_shape) return;
    for (size_t i = 0; i < rank; i++) {
        is_same &= input->dims[i] == shape[i];
        input->dims[i] = shape[i];
    }
    input->rank = (int)rank;
    if (!is_same) forget_whole(input);
}

static void forget_lod(pd_input *input) {
    for (size_t i = 0; i < input->lod_levels; i++) free(input->lod[i].offsets);
    free(input->lod);
    input->lod = NULL;
    input->lod_levels = 0;
}

static bool copy_lod(const char *call, pd_input *input, const PD_TwoDimArraySize *lod) {
    if (!lod || !lod->size) return true;
    if (!(input->lod = pd_alloc(call, lod->size, sizeof *input->lod))) return false;
    for (size_t i = 0; i < lod->size; i++) {
        const PD_OneDimArraySize *level = lod->data ? lod->data[i] : NULL;
        if (!level || !level->size || !level->data)
            return pd_fail(call, "input \"%s\": level %zu of the LoD has no offsets", input->name, i);
        int64_t *offsets = pd_alloc(call, level->size, sizeof *offsets);
        if (!offsets) return false;
        for (size_t k = 0; k < level->size; k++) offsets[k] = (int64_t)level->data[k];
        input->lod[input->lod_levels++] = (pd_level){offsets, level->size};
    }
    return true;
}

void pd_input_set_lod(const char *call, pd_input *input, const PD_TwoDimArraySize *lod) {
    forget_whole(input);
    forget_lod(input);
    input->lacks_lod = !copy_lod(call, input, lod);
}

/* SIZE_MAX if they cannot be counted. */
static size_t bytes_of(const pd_input *input) {
    size_t bytes = pir_dtype_size(input->dtype);
    for (int i = 0; i < input->rank; i++)
        if (__builtin_mul_overflow(bytes, (size_t)input->dims[i], &bytes)) return SIZE_MAX;
    return bytes;
}

static size_t capacity_of(const pir_tensor *storage) {
    return pir_tensor_element_count(storage) * pir_dtype_size(pir_tensor_dtype(storage));
}

static bool require_shape(const char *call, const pd_input *input) {
    return input->has_shape ||
           pd_fail(call, "input \"%s\" has no shape; call PD_TensorReshape first", input->name);
}

void *pd_input_reserve(const char *call, pd_input *input, pir_dtype dtype) {
    input->filled = 0;
    input->lacks_room = false;
    if (!require_shape(call, input)) return NULL;
    if (dtype != input->dtype) forget_whole(input);
    input->dtype = dtype;
    if (!input->storage || bytes_of(input) > capacity_of(input->storage)) {
        forget_whole(input);
        pir_tensor_free(input->storage);
        pir_error err;
        pir_status status = pir_tensor_create(dtype, input->rank, input->dims, &input->storage, &err);
        input->lacks_room = status == PIR_NO_MEMORY;
        if (!pd_succeeded(call, status, &err)) return NULL;
    }
    input->filled = bytes_of(input);
    return pir_tensor_mutable_data(input->storage);
}

void pd_input_copy(const char *call, pd_input *input, pir_dtype dtype, const void *data) {
    void *room = pd_input_reserve(call, input, dtype);
    if (!room || !input->filled) return;
    if (pd_given(call, data))
        memmove(room, data, input->filled);
    else
        input->filled = 0;
}

static bool is_complete(const char *call, const pd_input *input) {
    if (!require_shape(call, input)) return false;
    if (input->lacks_lod)
        return pd_fail(call, "the LoD of input \"%s\" was refused, or memory ran out for it; set it again",
                       input->name);
    if (input->filled >= bytes_of(input)) return true;
    if (input->lacks_room)
        return pd_fail(call, "input \"%s\" has no data, as memory ran out for it", input->name);
    return pd_fail(
        call, "input \"%s\" has no data for its shape; call PD_TensorCopyFromCpu* after PD_TensorReshape",
        input->name);
}

const pir_tensor *pd_input_tensor(const char *call, pd_input *input) {
    if (!is_complete(call, input)) return NULL;
    if (input->whole) return input->whole;
    pir_error err;
    void *data = input->storage ? pir_tensor_mutable_data(input->storage) : NULL;
    pir_status status = pir_tensor_wrap(input->dtype, input->rank, input->dims, data, &input->whole, &err);
    for (size_t i = 0; i < input->lod_levels && status == PIR_OK; i++)
        status = pir_tensor_add_lod(input->whole, input->lod[i].offsets, input->lod[i].count, &err);
    if (status != PIR_OK) {
        pd_report(call, "input \"%s\": %s", input->name, err.text);
        forget_whole(input);
    }
    return input->whole;
}

void pd_input_free(pd_input *input) {
    forget_whole(input);
    forget_lod(input);
    pir_tensor_free(input->storage);
}
