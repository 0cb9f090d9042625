#include "runtime/agreement.h"

#include <math.h>
#include <string.h>

double pir_largest_magnitude(const pir_tensor *a) {
    double largest = 0;
    if (!pir_dtype_is_real(a->type.dtype)) return 0;
    for (size_t i = 0, count = pir_count(a); i < count; i++) {
        double size = fabs(pir_load_real(a->data, a->type.dtype, i));
        if (isfinite(size) && size > largest) largest = size;
    }
    return largest;
}

double pir_largest_difference(const pir_tensor *a, const pir_tensor *b, double enough) {
    pir_dtype dtype = a->type.dtype;
    if (memcmp(a->data, b->data, pir_bytes(a)) == 0) return 0;
    if (!pir_dtype_is_real(dtype)) return INFINITY;
    double largest = 0;
    for (size_t i = 0, count = pir_count(a); i < count && largest <= enough; i++) {
        double x = pir_load_real(a->data, dtype, i), y = pir_load_real(b->data, dtype, i);
        if (x == y || (isnan(x) && isnan(y))) continue;
        if (!isfinite(x) || !isfinite(y)) return INFINITY;
        largest = fmax(largest, fabs(x - y));
    }
    return largest;
}

double pir_relative_error(const pir_tensor *a, const pir_tensor *b) {
    double difference = pir_largest_difference(a, b, INFINITY);
    if (difference == 0) return 0;
    double scale = pir_largest_magnitude(a);
    return scale == 0 ? INFINITY : difference / scale;
}
