/* Filling and converting runs of elements of any dtype. */
#ifndef PIR_KERNELS_CPU_ELEMENTS_H
#define PIR_KERNELS_CPU_ELEMENTS_H

#include <string.h>

#include "kernels/kernel.h"

/* Writes `count` copies of an element of `size` bytes, at most 16, which may itself be the first of them. */
void pir_repeat(void *to, const void *element, size_t size, size_t count);
/* Sets every element to a value, converted as by a cast. */
void pir_fill(pir_tensor *tensor, double value);

/* Converts as a cast does. */
void pir_convert(void *to, pir_dtype to_dtype, const void *from, pir_dtype from_dtype, size_t count);
/* The tensor with another dtype: itself if it has that one, else a copy in scratch memory. */
pir_status pir_converted(pir_context *ctx, const pir_tensor *tensor, pir_dtype dtype, pir_tensor *converted,
                         pir_error *err);

#endif
