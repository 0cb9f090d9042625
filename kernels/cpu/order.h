/* Sorting elements of any ordered dtype, by way of integer keys. */
#ifndef PIR_KERNELS_CPU_ORDER_H
#define PIR_KERNELS_CPU_ORDER_H

#include "base/tensor.h"

typedef struct {
    uint64_t key;
    size_t index;
} pir_keyed;

/* Keys rise as the elements do. Both zeros have one key, and so have all NaNs, which come last. */
uint64_t pir_order_key(const pir_tensor *x, size_t index);

/* By rising key, keeping ties in their order. `spare` has room for `count` items. */
void pir_sort_keyed(pir_keyed *items, pir_keyed *spare, size_t count);

#endif
