/* Element types, and slow but general access to elements of any of them. */
#ifndef PIR_BASE_DTYPE_H
#define PIR_BASE_DTYPE_H

#include <stdbool.h>

#include "pirogue/tensor.h"

#define PIR_DTYPE_COUNT (PIR_C128 + 1)

/* The name inside a tensor type, such as "f32". */
const char *pir_dtype_short_name(pir_dtype dtype);
/* From a long or a short name; PIR_UNDEFINED if it is neither. */
pir_dtype pir_dtype_from_name(const char *name);

static inline bool pir_dtype_is_integer(pir_dtype dtype) {
    return dtype >= PIR_I8 && dtype <= PIR_U64;
}

static inline bool pir_dtype_is_real(pir_dtype dtype) {
    return dtype >= PIR_F16 && dtype <= PIR_F64;
}

/* Toward zero. NaN and values out of range, where C's cast is undefined, give INT64_MIN as x86 does. */
static inline int64_t pir_real_to_int(double value) {
    return value >= -0x1p63 && value < 0x1p63 ? (int64_t)value : INT64_MIN;
}

/* These convert as a cast does; integers wrap. Of a complex number they see the real part. */
double pir_load_real(const void *data, pir_dtype dtype, size_t index);
int64_t pir_load_int(const void *data, pir_dtype dtype, size_t index);
void pir_store_real(void *data, pir_dtype dtype, size_t index, double value);
void pir_store_int(void *data, pir_dtype dtype, size_t index, int64_t value);

#endif
