#include "kernels/cpu/elements.h"

/* With a constant size, the copies become vector stores. */
static inline void repeat_sized(char *to, const void *element, size_t size, size_t count) {
    char bytes[2 * sizeof(double)];
    memcpy(bytes, element, size);
    for (size_t i = 0; i < count; i++) memcpy(to + i * size, bytes, size);
}

void pir_repeat(void *to, const void *element, size_t size, size_t count) {
    switch (size) {
    case 1: repeat_sized(to, element, 1, count); break;
    case 4: repeat_sized(to, element, 4, count); break;
    case 8: repeat_sized(to, element, 8, count); break;
    default: repeat_sized(to, element, size, count);
    }
}

void pir_fill(pir_tensor *tensor, double value) {
    if (!pir_count(tensor)) return;
    pir_store_real(tensor->data, tensor->type.dtype, 0, value);
    pir_repeat(tensor->data, tensor->data, pir_dtype_size(tensor->type.dtype), pir_count(tensor));
}

/* Elements pass through double or int64, whichever holds them exactly, so no pair of dtypes needs its own
 * loop. */
enum { PIECE = 256 };

#define EACH(statement)                           \
    for (size_t i = 0; i < count; i++) statement; \
    break

static void widen_reals(double *to, const void *from, pir_dtype dtype, size_t count) {
    switch (dtype) {
    case PIR_F32: EACH(to[i] = ((const float *)from)[i]);
    case PIR_F64: EACH(to[i] = ((const double *)from)[i]);
    default: EACH(to[i] = pir_load_real(from, dtype, i));
    }
}

static void widen_ints(int64_t *to, const void *from, pir_dtype dtype, size_t count) {
    switch (dtype) {
    case PIR_BOOL: EACH(to[i] = ((const uint8_t *)from)[i] != 0);
    case PIR_U8: EACH(to[i] = ((const uint8_t *)from)[i]);
    case PIR_I32: EACH(to[i] = ((const int32_t *)from)[i]);
    case PIR_I64: EACH(to[i] = ((const int64_t *)from)[i]);
    default: EACH(to[i] = pir_load_int(from, dtype, i));
    }
}

static void narrow_reals(void *to, pir_dtype dtype, const double *from, size_t count) {
    switch (dtype) {
    case PIR_I32: EACH(((int32_t *)to)[i] = (int32_t)pir_real_to_int(from[i]));
    case PIR_I64: EACH(((int64_t *)to)[i] = pir_real_to_int(from[i]));
    case PIR_F32: EACH(((float *)to)[i] = (float)from[i]);
    case PIR_F64: EACH(((double *)to)[i] = from[i]);
    default: EACH(pir_store_real(to, dtype, i, from[i]));
    }
}

static void narrow_ints(void *to, pir_dtype dtype, const int64_t *from, size_t count) {
    switch (dtype) {
    case PIR_I32: EACH(((int32_t *)to)[i] = (int32_t)from[i]);
    case PIR_I64: EACH(((int64_t *)to)[i] = from[i]);
    case PIR_F32: EACH(((float *)to)[i] = (float)(double)from[i]);
    case PIR_F64: EACH(((double *)to)[i] = (double)from[i]);
    default: EACH(pir_store_int(to, dtype, i, from[i]));
    }
}

static void convert_piece(void *to, pir_dtype to_dtype, const void *from, pir_dtype from_dtype,
                          size_t count) {
    if (from_dtype == PIR_BOOL || pir_dtype_is_integer(from_dtype)) {
        int64_t wide[PIECE];
        widen_ints(wide, from, from_dtype, count);
        narrow_ints(to, to_dtype, wide, count);
    } else {
        double wide[PIECE];
        widen_reals(wide, from, from_dtype, count);
        narrow_reals(to, to_dtype, wide, count);
    }
}

void pir_convert(void *to, pir_dtype to_dtype, const void *from, pir_dtype from_dtype, size_t count) {
    size_t to_size = pir_dtype_size(to_dtype), from_size = pir_dtype_size(from_dtype);
    if (to_dtype == from_dtype) {
        if (to != from) memcpy(to, from, count * to_size);
        return;
    }
    for (size_t done = 0; done < count; done += PIECE)
        convert_piece((char *)to + done * to_size, to_dtype, (const char *)from + done * from_size,
                      from_dtype, count - done < PIECE ? count - done : PIECE);
}

pir_status pir_converted(pir_context *ctx, const pir_tensor *tensor, pir_dtype dtype, pir_tensor *converted,
                         pir_error *err) {
    *converted = *tensor;
    if (tensor->type.dtype == dtype) return PIR_OK;
    converted->type.dtype = dtype;
    PIR_SCRATCH(ctx, char, data, pir_bytes(converted), err);
    pir_convert(data, dtype, tensor->data, tensor->type.dtype, pir_count(tensor));
    converted->data = data;
    return PIR_OK;
}
