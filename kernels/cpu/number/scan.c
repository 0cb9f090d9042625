#include "kernels/cpu/scan.h"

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
        pir_parallel_for(ctx->threads, scan.lanes.outer * scan.lanes.inner, scan.lanes.length, scan_lanes, &scan);
    return PIR_OK;
}
