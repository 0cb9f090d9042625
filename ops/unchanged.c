/* The shape rule of every op whose result is typed as its operand. */
#include "generated/ops.h"

pir_status pir_unchanged_shape(const pir_tensor *x, pir_tensor *out, pir_error *err) {
    out->type = x->type;
    return PIR_OK;
}
