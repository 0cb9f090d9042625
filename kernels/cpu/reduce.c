#include "kernels/cpu/reduce.h"

#include "generated/kernels.h"
#include "kernels/cpu/elements.h"

enum { TOTALS_AT_ONCE = 256 };

/* The kept or the reduced dimensions, innermost first: without those of size 1, and with neighbours merged.
 */
typedef struct {
    size_t rank, count;
    size_t dims[PIR_MAX_RANK], strides[PIR_MAX_RANK]; /* strides are in bytes */
} axis_group;

typedef struct {
    pir_reducer reducer;
    const char *x;
    axis_group kept, reduced;
    bool keeps_innermost;
    pir_tensor *out;
} reduction;

static void add_axis(axis_group *group, size_t dim, size_t stride) {
    size_t last = group->rank - 1;
    group->count *= dim;
    if (group->rank && group->strides[last] * group->dims[last] == stride) {
        group->dims[last] *= dim;
    } else {
        group->dims[group->rank] = dim;
        group->strides[group->rank++] = stride;
    }
}

static size_t offset_in(const axis_group *group, size_t index) {
    size_t offset = 0, d = 0;
    for (; d + 1 < group->rank; index /= group->dims[d++])
        offset += index % group->dims[d] * group->strides[d];
    return offset + index * group->strides[d];
}

/* The `count` results from `first` on lie side by side in x. */
static void take_across(const reduction *r, size_t first, size_t count, pir_total *totals) {
    const char *x = r->x + offset_in(&r->kept, first);
    for (size_t term = 0; term < r->reduced.count; term++)
        r->reducer.across(totals, x + offset_in(&r->reduced, term), count, r->reducer.order);
}

static void take_along(const reduction *r, size_t first, size_t count, pir_total *totals) {
    size_t run = r->reduced.rank ? r->reduced.dims[0] : 1;
    for (size_t i = 0; i < count; i++) {
        const char *x = r->x + offset_in(&r->kept, first + i);
        for (size_t term = 0; term < r->reduced.count; term += run)
            r->reducer.along(&totals[i], x + offset_in(&r->reduced, term), run, r->reducer.order);
    }
}

static void reduce_results(const void *closure, size_t begin, size_t end, size_t worker) {
    const reduction *r = closure;
    pir_dtype dtype = r->out->type.dtype;
    pir_total totals[TOTALS_AT_ONCE];
    for (size_t count; begin < end; begin += count) {
        count = end - begin < TOTALS_AT_ONCE ? end - begin : TOTALS_AT_ONCE;
        size_t rest_of_row = r->keeps_innermost ? r->kept.dims[0] - begin % r->kept.dims[0] : count;
        if (count > rest_of_row) count = rest_of_row;
        pir_repeat(totals, &r->reducer.start, sizeof *totals, count);
        if (r->reduced.count) (r->keeps_innermost ? take_across : take_along)(r, begin, count, totals);
        for (size_t i = 0; r->reducer.finish && i < count; i++)
            totals[i] = r->reducer.finish(totals[i], r->reduced.count, r->reducer.order);
        pir_convert((char *)r->out->data + begin * pir_dtype_size(dtype), dtype, totals,
                    pir_dtype_is_real(dtype) ? PIR_F64 : PIR_I64, count);
    }
}

pir_status pir_reduce(pir_context *ctx, pir_reducer reducer, const pir_tensor *x, unsigned axes,
                      pir_tensor *out, pir_error *err) {
    pir_tensor converted;
    PIR_CHECK(pir_converted(ctx, x, out->type.dtype, &converted, err));
    reduction r = {reducer, converted.data, .kept.count = 1, .reduced.count = 1, .out = out};
    size_t stride = pir_dtype_size(out->type.dtype);
    for (int d = x->type.rank - 1; d >= 0; stride *= (size_t)x->type.dims[d--]) {
        if (x->type.dims[d] == 1) continue;
        add_axis(axes >> d & 1 ? &r.reduced : &r.kept, (size_t)x->type.dims[d], stride);
        r.keeps_innermost |= !r.reduced.rank;
    }
    pir_parallel_for(ctx->threads, r.kept.count, r.reduced.count, reduce_results, &r);
    return PIR_OK;
}

PIR_REDUCTION_LOOPS(all, uint8_t, int64_t, integer, x != 0, (a & b))
PIR_REDUCTION_LOOPS(any, uint8_t, int64_t, integer, x, a | b)

pir_status pir_all_any_portable(pir_context *ctx, const pir_all_args *a, pir_error *err) {
    return pir_reduce(ctx, (pir_reducer){{.integer = 1}, all_along, all_across}, a->x,
                      pir_axis_set(a->x, a->axis), a->out, err);
}

pir_status pir_any_any_portable(pir_context *ctx, const pir_any_args *a, pir_error *err) {
    return pir_reduce(ctx, (pir_reducer){{.integer = 0}, any_along, any_across}, a->x,
                      pir_axis_set(a->x, a->axis), a->out, err);
}
