/* The bytes of a tensor array. They hold offsets and never pointers, so memcpy copies an array. */
#ifndef PIR_KERNELS_CPU_TENSOR_ARRAY_H
#define PIR_KERNELS_CPU_TENSOR_ARRAY_H

#include "kernels/kernel.h"

/* A look into an array, good until that changes. */
typedef struct {
    pir_tensor tensor; /* first, and its `lod` is the one below */
    pir_lod lod;
} pir_array_element;

size_t pir_array_count(const pir_tensor *array);
/* Fails if there is no such element, or it was never written. */
pir_status pir_array_get(const pir_tensor *array, int64_t index, pir_array_element *element, pir_error *err);
/* Lengthens the array, which must be a result, as needed. Takes amortised time linear in the size of `x`. */
pir_status pir_array_set(pir_context *ctx, pir_tensor *array, int64_t index, const pir_tensor *x,
                         pir_error *err);
/* Closes up over an element that exists. Its bytes stay, unused. */
void pir_array_remove(pir_tensor *array, size_t index);

#endif
