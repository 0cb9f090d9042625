#include "kernels/cpu/order.h"

#include <math.h>
#include <string.h>

#define SIGN (UINT64_C(1) << 63)

uint64_t pir_order_key(const pir_tensor *x, size_t index) {
    pir_dtype dtype = x->type.dtype;
    if (!pir_dtype_is_real(dtype))
        return (uint64_t)pir_load_int(x->data, dtype, index) ^ (dtype == PIR_U64 ? 0 : SIGN);
    double value = dtype == PIR_F32 ? ((const float *)x->data)[index] : pir_load_real(x->data, dtype, index);
    if (isnan(value)) return UINT64_MAX;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return value < 0 ? ~bits : bits | SIGN;
}

static void sort_by_insertion(pir_keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        pir_keyed item = items[i];
        size_t hole = i;
        for (; hole && items[hole - 1].key > item.key; hole--) items[hole] = items[hole - 1];
        items[hole] = item;
    }
}

void pir_sort_keyed(pir_keyed *items, pir_keyed *spare, size_t count) {
    if (count <= 16) {
        sort_by_insertion(items, count);
        return;
    }
    size_t half = count / 2;
    pir_sort_keyed(items, spare, half);
    pir_sort_keyed(items + half, spare, count - half);
    memcpy(spare, items, half * sizeof *items);
    for (size_t left = 0, right = half, to = 0; left < half; to++)
        items[to] = right < count && items[right].key < spare[left].key ? items[right++] : spare[left++];
}
