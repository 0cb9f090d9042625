#include "generated/kernels.h"
#include "ops/rules.h"

enum { MOST_SHOWN = 20 };

pir_status pir_assert_any_portable(pir_context *ctx, const pir_assert_args *a, pir_error *err) {
    if (pir_int_at(a->cond, 0)) return PIR_OK;
    size_t shown = a->summarize < 0 || a->summarize > MOST_SHOWN ? MOST_SHOWN : (size_t)a->summarize;
    pir_error_set(err, "the program's own assertion failed");
    for (size_t i = 0; i < a->data.count; i++) {
        const pir_tensor *tensor = a->data.at[i];
        pir_error_append(err, "; %s:", PIR_DESCRIBE(&tensor->type));
        for (size_t k = 0; k < shown && k < pir_count(tensor); k++)
            pir_error_append(err, " %g", pir_real_at(tensor, k));
    }
    return PIR_INVALID;
}
