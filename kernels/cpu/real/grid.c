#include "kernels/cpu/real/blend.h"

typedef struct {
    const pir_grid_sample_args *a;
    pir_image in, out;
    bool nearest, clamps, reflects;
} sampling;

/* Folds a coordinate into [low, high], as mirrors at both ends would. */
static pir_element reflect(pir_element at, pir_element low, pir_element high) {
    pir_element period = 2 * (high - low), phase = period > 0 ? fmod(fabs(at - low), period) : 0;
    return low + fmin(phase, period - phase);
}

/* From [-1, 1] to pixels. Those ends are the centres of the outer pixels if corners align, else their edges.
 */
static double to_pixels(const sampling *job, pir_element coordinate, int64_t size) {
    pir_element last = (pir_element)(size - 1), margin = job->a->align_corners ? 0 : (pir_element)0.5;
    pir_element at = (coordinate + 1) * (last / 2 + margin) - margin;
    if (job->reflects) at = reflect(at, -margin, last + margin);
    if (job->clamps) at = fmin(fmax(at, (pir_element)0), last);
    return job->nearest ? round(at) : at;
}

static void sample_points(const void *closure, size_t begin, size_t end, size_t worker) {
    const sampling *job = closure;
    pir_image_steps from = pir_image_steps_of(&job->in), to = pir_image_steps_of(&job->out);
    for (size_t item = begin; item < end; item++) {
        const pir_element *coordinates =
            (const pir_element *)job->a->grid->data + item * (size_t)job->in.spatial;
        double point[PIR_SPATIAL_AXES] = {0};
        for (int i = 0; i < job->in.spatial; i++)
            point[PIR_WIDTH - i] = to_pixels(job, coordinates[i], job->in.size[PIR_WIDTH - i]);
        pir_blend blend = pir_blend_at(&job->in, point);
        size_t image = item / to.channel, pixel = item % to.channel;
        const pir_element *x = (const pir_element *)job->a->x->data + image * from.image;
        pir_element *out = (pir_element *)job->a->out->data + image * to.image + pixel;
        for (size_t channel = 0; channel < (size_t)job->in.channels; channel++)
            out[channel * to.channel] = pir_blend_pixels(&blend, x + channel * from.channel);
    }
}

pir_status PIR_KERNEL(grid_sample)(pir_context *ctx, const pir_grid_sample_args *a, pir_error *err) {
    sampling job = {a, .nearest = pir_is(a->mode, "nearest"), .clamps = !pir_is(a->padding_mode, "zeros"),
                    .reflects = pir_is(a->padding_mode, "reflection")};
    int spatial = a->x->type.rank - 2;
    PIR_CHECK(pir_read_image(a->x, "x", spatial, "NCHW", &job.in, err));
    PIR_CHECK(pir_read_image(a->out, "out", spatial, "NCHW", &job.out, err));
    pir_parallel_for(ctx->threads, pir_count(a->grid) / (size_t)spatial, 64 + 8 * (size_t)job.in.channels,
                     sample_points, &job);
    return PIR_OK;
}

/* The inverse of to_pixels. */
static double to_coordinate(int64_t pixel, int64_t size, bool align_corners) {
    if (!align_corners) return (double)(2 * pixel + 1) / (double)size - 1;
    return size > 1 ? (double)(2 * pixel) / (double)(size - 1) - 1 : 0;
}

pir_status PIR_KERNEL(affine_grid)(pir_context *ctx, const pir_affine_grid_args *a, pir_error *err) {
    pir_image grid;
    int spatial = a->output->type.rank - 2;
    PIR_CHECK(pir_read_image(a->output, "output", spatial, "NHWC", &grid, err));
    pir_element *out = a->output->data;
    for (size_t item = 0, pixels = pir_image_pixels(&grid); item < (size_t)grid.batch * pixels; item++) {
        const pir_element *theta =
            (const pir_element *)a->input->data + item / pixels * (size_t)(spatial * (spatial + 1));
        pir_position pixel = pir_position_of(grid.size, item % pixels);
        for (int row = 0; row < spatial; row++, theta += spatial + 1) {
            double sum = theta[spatial];
            for (int i = 0; i < spatial; i++)
                sum += theta[i] *
                       to_coordinate(pixel.at[PIR_WIDTH - i], grid.size[PIR_WIDTH - i], a->align_corners);
            *out++ = (pir_element)sum;
        }
    }
    return PIR_OK;
}
