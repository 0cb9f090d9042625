#include "kernels/cpu/scan.h"

#include "kernels/cpu/formula.h"

static void scan_lanes(const void *closure, size_t begin, size_t end, size_t worker) {
    const pir_scan *s = closure;
    const pir_element *x = s->x->data;
    pir_element *out = s->out->data;
    for (size_t lane = begin; lane < end; lane++) {
        size_t start = pir_lane_start(s->lanes, lane), length = s->lanes.length;
        pir_total total = s->reducer.start;
        for (size_t i = 0; i < length; i++) {
            size_t at = start + (s->reverse ? length - 1 - i : i) * s->lanes.inner;
            pir_total shown = total;
            s->reducer.along(&total, x + at, 1, 0);
            if (!s->exclusive) shown = total;
            out[at] = PIR_ELEMENT_IS_REAL ? (pir_element)shown.real : (pir_element)shown.integer;
        }
    }
}

pir_status PIR_TYPED(scan)(pir_context *ctx, pir_scan scan) {
    if (scan.lanes.length)
        pir_parallel_for(ctx->threads, scan.lanes.outer * scan.lanes.inner, scan.lanes.length, scan_lanes,
                         &scan);
    return PIR_OK;
}

/* Of equal elements the last wins, and a NaN beats any number. */
static pir_status running_extreme(const pir_tensor *from, int64_t axis, bool largest, pir_tensor *values,
                                  pir_tensor *indices) {
    pir_lanes lanes = pir_lanes_along(&from->type, axis);
    for (size_t lane = 0; lanes.length && lane < lanes.outer * lanes.inner; lane++) {
        size_t start = pir_lane_start(lanes, lane), best = 0;
        const pir_element *x = (const pir_element *)from->data + start;
        pir_element extreme = x[0];
        for (size_t i = 0, at = 0; i < lanes.length; i++, at += lanes.inner) {
            if (pir_is_nan(x[at]) || (largest ? x[at] >= extreme : x[at] <= extreme))
                extreme = x[at], best = i;
            ((pir_element *)values->data)[start + at] = extreme;
            pir_store_int(indices->data, indices->type.dtype, start + at, (int64_t)best);
        }
    }
    return PIR_OK;
}

pir_status PIR_KERNEL(cummax)(pir_context *ctx, const pir_cummax_args *a, pir_error *err) {
    return running_extreme(a->x, a->axis, true, a->out, a->indices);
}

pir_status PIR_KERNEL(cummin)(pir_context *ctx, const pir_cummin_args *a, pir_error *err) {
    return running_extreme(a->x, a->axis, false, a->out, a->indices);
}
