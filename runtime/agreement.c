#include "runtime/agreement.h"

#include <math.h>
#include <string.h>

double pir_relative_error(const pir_tensor *a, const pir_tensor *b, double enough) {
    pir_dtype dtype = a->type.dtype;
    if (memcmp(a->data, b->data, pir_bytes(a)) == 0) return 0;
    if (!pir_dtype_is_real(dtype)) return INFINITY;
    double scale = 0, error = 0;
    for (size_t i = 0, count = pir_count(a); i < count; i++) {
        double size = fabs(pir_load_real(a->data, dtype, i));
        if (isfinite(size) && size > scale) scale = size;
    }
    for (size_t i = 0, count = pir_count(a); i < count && !(error > enough * scale); i++) {
        double x = pir_load_real(a->data, dtype, i), y = pir_load_real(b->data, dtype, i);
        if (x == y || (isnan(x) && isnan(y))) continue;
        if (!isfinite(x) || !isfinite(y)) return INFINITY;
        error = fmax(error, fabs(x - y));
    }
    return error == 0 ? 0 : scale == 0 ? INFINITY : error / scale;
}
