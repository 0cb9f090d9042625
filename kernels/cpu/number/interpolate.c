#include "ops/interpolate.h"

#include "kernels/cpu/typed.h"

/* A channels-last image is seen as one plane of wide pixels, and any other as planes of single elements. */
typedef struct {
    pir_resize resize;
    const pir_element *x;
    pir_element *output;
    size_t pixel_width;
    const pir_resize_taps *columns;
} resizing;

static void copy_nearest(const resizing *job, const pir_element *from, pir_element *to) {
    size_t width = job->pixel_width;
    for (size_t column = 0; column < (size_t)job->resize.out.size[PIR_WIDTH]; column++) {
        const pir_element *pixel = from + (size_t)job->columns[column].at[0] * width;
        for (size_t i = 0; i < width; i++) to[column * width + i] = pixel[i];
    }
}

static void add_blended(const resizing *job, const pir_element *from, double row_weight, pir_element *to) {
    size_t width = job->pixel_width;
    for (size_t column = 0; column < (size_t)job->resize.out.size[PIR_WIDTH]; column++) {
        const pir_resize_taps *taps = &job->columns[column];
        for (int tap = 0; tap < taps->count; tap++) {
            pir_element weight = (pir_element)(row_weight * taps->weight[tap]);
            for (size_t i = 0; i < width; i++)
                to[column * width + i] += weight * from[(size_t)taps->at[tap] * width + i];
        }
    }
}

static void resize_rows(const void *closure, size_t begin, size_t end, size_t worker) {
    const resizing *job = closure;
    const pir_image *in = &job->resize.in, *out = &job->resize.out;
    size_t height = (size_t)out->size[PIR_HEIGHT], rows_per_plane = (size_t)out->size[PIR_DEPTH] * height;
    size_t row_size = (size_t)out->size[PIR_WIDTH] * job->pixel_width;
    for (size_t item = begin; item < end; item++) {
        const pir_element *plane = job->x + item / rows_per_plane * pir_image_pixels(in) * job->pixel_width;
        pir_element *to = job->output + item * row_size;
        pir_resize_taps depths =
            pir_resize_taps_at(&job->resize, PIR_DEPTH, (int64_t)(item % rows_per_plane / height));
        pir_resize_taps rows = pir_resize_taps_at(&job->resize, PIR_HEIGHT, (int64_t)(item % height));
        if (job->resize.method != PIR_RESIZE_NEAREST) memset(to, 0, row_size * sizeof *to);
        for (int d = 0; d < depths.count; d++)
            for (int r = 0; r < rows.count; r++) {
                const pir_element *from =
                    plane + pir_position_index(in->size, depths.at[d], rows.at[r], 0) * job->pixel_width;
                if (job->resize.method == PIR_RESIZE_NEAREST)
                    copy_nearest(job, from, to);
                else
                    add_blended(job, from, depths.weight[d] * rows.weight[r], to);
            }
    }
}

static pir_status resize(pir_context *ctx, const pir_resize_request *request, pir_tensor *output,
                         pir_error *err) {
    resizing job = {.x = request->x->data, .output = output->data};
    PIR_CHECK(pir_resize_geometry(request, &job.resize, err));
    const pir_image *out = &job.resize.out;
    size_t width = (size_t)out->size[PIR_WIDTH],
           planes = (size_t)(out->batch * (out->channels_last ? 1 : out->channels));
    if (pir_count(output) == 0) return PIR_OK;
    PIR_SCRATCH(ctx, pir_resize_taps, columns, width, err);
    for (size_t i = 0; i < width; i++) columns[i] = pir_resize_taps_at(&job.resize, PIR_WIDTH, (int64_t)i);
    job.columns = columns;
    job.pixel_width = pir_image_steps_of(out).pixel;
    size_t rows = planes * (size_t)(out->size[PIR_DEPTH] * out->size[PIR_HEIGHT]),
           taps = job.resize.method == PIR_RESIZE_NEAREST ? 1 : 4;
    pir_parallel_for(ctx->threads, rows, width * job.pixel_width * taps, resize_rows, &job);
    return PIR_OK;
}

pir_status PIR_KERNEL(nearest_interp)(pir_context *ctx, const pir_nearest_interp_args *a, pir_error *err) {
    return resize(ctx, PIR_RESIZE_REQUEST(a), a->output, err);
}

#if PIR_ELEMENT_IS_REAL
pir_status PIR_KERNEL(linear_interp)(pir_context *ctx, const pir_linear_interp_args *a, pir_error *err) {
    return resize(ctx, PIR_RESIZE_REQUEST(a), a->output, err);
}

pir_status PIR_KERNEL(bilinear_interp)(pir_context *ctx, const pir_bilinear_interp_args *a, pir_error *err) {
    return resize(ctx, PIR_RESIZE_REQUEST(a), a->output, err);
}

pir_status PIR_KERNEL(bicubic_interp)(pir_context *ctx, const pir_bicubic_interp_args *a, pir_error *err) {
    return resize(ctx, PIR_RESIZE_REQUEST(a), a->output, err);
}

pir_status PIR_KERNEL(trilinear_interp)(pir_context *ctx, const pir_trilinear_interp_args *a,
                                        pir_error *err) {
    return resize(ctx, PIR_RESIZE_REQUEST(a), a->output, err);
}
#endif
