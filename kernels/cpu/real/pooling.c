#include "ops/pooling.h"

#include <float.h>

#include "kernels/cpu/typed.h"

typedef struct {
    pir_window window;
    const pir_tensor *x;
    pir_tensor *out;
    bool average, exclusive;
    double power;  /* if it is not 0, a window gives its norm of that order */
    int32_t *mask; /* where each maximum was, if that is wanted */
} pooling;

/* The pixels of one channel that one output pools. */
typedef struct {
    const pir_element *plane;
    size_t step;
    const int64_t *size;
    pir_span depths, rows, columns;
} patch;

/* Where nothing is higher, as in a window that lies in the padding, Paddle gives -FLT_MAX at index -1. */
static pir_element highest(const patch *p, int64_t *index) {
    pir_element top = -FLT_MAX;
    *index = -1;
    for (int64_t depth = p->depths.begin; depth < p->depths.end; depth++)
        for (int64_t row = p->rows.begin; row < p->rows.end; row++)
            for (int64_t column = p->columns.begin; column < p->columns.end; column++) {
                size_t pixel = pir_position_index(p->size, depth, row, column);
                if (p->plane[pixel * p->step] <= top) continue;
                top = p->plane[pixel * p->step];
                *index = (int64_t)pixel;
            }
    return top;
}

static double divisor(pir_span span, bool exclusive) {
    return (double)(exclusive ? span.end - span.begin : span.padded_count);
}

static double sum_of_powers(const patch *p, double power) {
    double sum = 0;
    for (int64_t depth = p->depths.begin; depth < p->depths.end; depth++)
        for (int64_t row = p->rows.begin; row < p->rows.end; row++)
            for (int64_t column = p->columns.begin; column < p->columns.end; column++) {
                double value = p->plane[pir_position_index(p->size, depth, row, column) * p->step];
                sum += power == 1 ? value : pow(value, power);
            }
    return sum;
}

static pir_element pool_patch(const pooling *job, const patch *p, int64_t *index) {
    if (job->power != 0) return (pir_element)pow(sum_of_powers(p, job->power), 1 / job->power);
    if (!job->average) return highest(p, index);
    double count = divisor(p->depths, job->exclusive) * divisor(p->rows, job->exclusive) *
                   divisor(p->columns, job->exclusive);
    return (pir_element)(sum_of_powers(p, 1) / count);
}

/* An item is one output pixel, in all its channels. */
static void pool_pixels(const void *closure, size_t begin, size_t end, size_t worker) {
    const pooling *job = closure;
    const pir_window *w = &job->window;
    pir_image_steps from = pir_image_steps_of(&w->in), to = pir_image_steps_of(&w->out);
    for (size_t item = begin; item < end; item++) {
        size_t image = item / pir_image_pixels(&w->out), pixel = item % pir_image_pixels(&w->out);
        pir_position output = pir_position_of(w->out.size, pixel);
        patch p = {.step = from.pixel,
                   .size = w->in.size,
                   .depths = pir_pool_span(w, PIR_DEPTH, output.at[PIR_DEPTH]),
                   .rows = pir_pool_span(w, PIR_HEIGHT, output.at[PIR_HEIGHT]),
                   .columns = pir_pool_span(w, PIR_WIDTH, output.at[PIR_WIDTH])};
        for (size_t channel = 0; channel < (size_t)w->in.channels; channel++) {
            size_t at = image * to.image + channel * to.channel + pixel * to.pixel;
            int64_t index = 0;
            p.plane = (const pir_element *)job->x->data + image * from.image + channel * from.channel;
            ((pir_element *)job->out->data)[at] = pool_patch(job, &p, &index);
            if (job->mask) job->mask[at] = (int32_t)index;
        }
    }
}

static pir_status pool(pir_context *ctx, const pooling *job) {
    if (pir_count(job->out) == 0) return PIR_OK;
    size_t pixels = pir_count(job->out) / (size_t)job->window.out.channels;
    pir_parallel_for(ctx->threads, pixels, 4 * (pir_count(job->x) / pixels + 1), pool_pixels, job);
    return PIR_OK;
}

pir_status PIR_KERNEL(pool2d)(pir_context *ctx, const pir_pool2d_args *a, pir_error *err) {
    pooling job = {
        .x = a->x, .out = a->out, .average = pir_is(a->pooling_type, "avg"), .exclusive = a->exclusive};
    PIR_CHECK(pir_pool2d_window(a, &job.window, err));
    return pool(ctx, &job);
}

pir_status PIR_KERNEL(pool3d)(pir_context *ctx, const pir_pool3d_args *a, pir_error *err) {
    pooling job = {
        .x = a->x, .out = a->out, .average = pir_is(a->pooling_type, "avg"), .exclusive = a->exclusive};
    PIR_CHECK(pir_fixed_pool_window(a->x, a->kernel_size, PIR_POOL_ATTRS(a, 3), &job.window, err));
    return pool(ctx, &job);
}

pir_status PIR_KERNEL(lp_pool2d)(pir_context *ctx, const pir_lp_pool2d_args *a, pir_error *err) {
    pooling job = {.x = a->x, .out = a->out, .power = a->norm_type};
    PIR_CHECK(pir_fixed_pool_window(a->x, a->kernel_size, PIR_POOL_ATTRS(a, 2), &job.window, err));
    return pool(ctx, &job);
}

pir_status PIR_KERNEL(max_pool2d_with_index)(pir_context *ctx, const pir_max_pool2d_with_index_args *a,
                                             pir_error *err) {
    pooling job = {.x = a->x, .out = a->out, .mask = a->mask->data};
    PIR_CHECK(pir_fixed_pool_window(a->x, a->kernel_size, PIR_INDEXED_POOL_ATTRS(a, 2), &job.window, err));
    return pool(ctx, &job);
}

pir_status PIR_KERNEL(max_pool3d_with_index)(pir_context *ctx, const pir_max_pool3d_with_index_args *a,
                                             pir_error *err) {
    pooling job = {.x = a->x, .out = a->out, .mask = a->mask->data};
    PIR_CHECK(pir_fixed_pool_window(a->x, a->kernel_size, PIR_INDEXED_POOL_ATTRS(a, 3), &job.window, err));
    return pool(ctx, &job);
}

pir_status PIR_KERNEL(unpool)(pir_context *ctx, const pir_tensor *x, const pir_tensor *indices,
                              pir_tensor *out, pir_error *err) {
    size_t from = (size_t)pir_type_product(&x->type, 2, x->type.rank),
           to = (size_t)pir_type_product(&out->type, 2, out->type.rank);
    memset(out->data, 0, pir_bytes(out));
    for (size_t i = 0, count = pir_count(x); i < count; i++) {
        int64_t pixel = pir_int_at(indices, i);
        PIR_REQUIRE(err, pixel >= 0 && (size_t)pixel < to,
                    "index %" PRId64 " is outside the output's %zu pixels", pixel, to);
        ((pir_element *)out->data)[i / from * to + (size_t)pixel] = ((const pir_element *)x->data)[i];
    }
    return PIR_OK;
}

pir_status PIR_KERNEL(maxout)(pir_context *ctx, const pir_maxout_args *a, pir_error *err) {
    size_t inner = pir_lanes_along(&a->out->type, a->axis).inner, groups = (size_t)a->groups,
           count = pir_count(a->out);
    for (size_t first = 0; first < count; first += inner) {
        const pir_element *x = (const pir_element *)a->x->data + first * groups;
        pir_element *out = (pir_element *)a->out->data + first;
        memcpy(out, x, inner * sizeof *out);
        for (size_t group = 1; group < groups; group++)
            for (size_t i = 0; i < inner; i++)
                out[i] = out[i] > x[group * inner + i] ? out[i] : x[group * inner + i];
    }
    return PIR_OK;
}
