/* Evenly spaced numbers. */
#include "kernels/cpu/formula.h"

/* The steps are added one by one, so that reals round as they do in Paddle. */
pir_status PIR_KERNEL(arange)(pir_context *ctx, const pir_arange_args *a, pir_error *err) {
    pir_element value = pir_element_of(a->start), step = pir_element_of(a->step), *out = a->out->data;
    for (size_t i = 0, count = pir_count(a->out); i < count; i++, value += step) out[i] = value;
    return PIR_OK;
}

/* Each half counts from its own end, so that both ends are exact. */
pir_status PIR_KERNEL(linspace)(pir_context *ctx, const pir_linspace_args *a, pir_error *err) {
    pir_element start = pir_element_of(a->start), stop = pir_element_of(a->stop);
    size_t count = pir_count(a->out);
    double step = count > 1 ? (double)(stop - start) / (double)(count - 1) : 0;
    for (size_t i = 0; i < count; i++)
        pir_store_real(a->out->data, a->dtype, i,
                       i == 0 || i < count / 2 ? (double)start + step * (double)i
                                               : (double)stop - step * (double)(count - 1 - i));
    return PIR_OK;
}
