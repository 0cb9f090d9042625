/* The position of the largest or smallest element of each lane. */
#include "kernels/cpu/typed.h"
#include "ops/reduction.h"

typedef struct {
    const pir_element *x;
    pir_lanes lanes;
    bool largest;
    pir_tensor *out;
} search;

/* Of equal elements, the first wins. */
static void search_lanes(const void *closure, size_t begin, size_t end, size_t worker) {
    const search s = *(const search *)closure;
    for (size_t lane = begin; lane < end; lane++) {
        const pir_element *x = s.x + pir_lane_start(s.lanes, lane);
        pir_element best = x[0];
        size_t at = 0;
        for (size_t i = 1; i < s.lanes.length; i++) {
            pir_element next = x[i * s.lanes.inner];
            if (s.largest ? next > best : next < best) best = next, at = i;
        }
        pir_store_int(s.out->data, s.out->type.dtype, lane, (int64_t)at);
    }
}

static pir_status run(pir_context *ctx, search s) {
    pir_parallel_for(ctx->threads, pir_count(s.out), s.lanes.length, search_lanes, &s);
    return PIR_OK;
}

pir_status PIR_KERNEL(argmax)(pir_context *ctx, const pir_argmax_args *a, pir_error *err) {
    return run(ctx, (search){a->x->data, pir_lanes_or_whole(a->x, pir_int_at(a->axis, 0), a->flatten), true,
                             a->out});
}

pir_status PIR_KERNEL(argmin)(pir_context *ctx, const pir_argmin_args *a, pir_error *err) {
    return run(ctx, (search){a->x->data, pir_lanes_or_whole(a->x, pir_int_at(a->axis, 0), a->flatten), false,
                             a->out});
}
