/* Makes each image a sequence of its patches. */
#include "kernels/cpu/sequences.h"
#include "kernels/cpu/typed.h"

typedef struct {
    int64_t down, across;
} patch_grid;

/* With `y`, each image has a size of its own, before the strides of earlier layers. */
static pir_status count_patches(const pir_im2sequence_args *a, bool own_size, size_t image, int axis,
                                int64_t *count, pir_error *err) {
    int64_t size = pir_dim(a->x, 2 + axis);
    if (own_size) {
        size = pir_int_at(a->y, 2 * image + (size_t)axis);
        PIR_REQUIRE(err, size >= 0 && size <= INT32_MAX, "y gives image %zu a size of %" PRId64, image, size);
        size = (size + a->out_stride.at[axis] - 1) / a->out_stride.at[axis];
    }
    *count = pir_patches_along(a, axis, size);
    return PIR_OK;
}

static void copy_patch(const pir_im2sequence_args *a, const pir_element *image, int64_t top, int64_t left,
                       pir_element *to) {
    int64_t channels = pir_dim(a->x, 1), height = pir_dim(a->x, 2), width = pir_dim(a->x, 3);
    for (int64_t channel = 0; channel < channels; channel++)
        for (int64_t y = top; y < top + a->kernels.at[0]; y++)
            for (int64_t x = left; x < left + a->kernels.at[1]; x++)
                *to++ = y >= 0 && y < height && x >= 0 && x < width
                            ? image[(channel * height + y) * width + x]
                            : 0;
}

pir_status PIR_KERNEL(im2sequence)(pir_context *ctx, const pir_im2sequence_args *a, pir_error *err) {
    size_t batch = (size_t)pir_dim(a->x, 0), width = pir_row_width(a->out);
    bool own_sizes = pir_dim(a->out, 0) < 0;
    int64_t *offsets;
    PIR_SCRATCH(ctx, patch_grid, grids, batch, err);
    PIR_CHECK(pir_result_sequences(ctx, a->out, batch, &offsets, err));
    for (size_t i = 0; i < batch; i++) {
        PIR_CHECK(count_patches(a, own_sizes, i, 0, &grids[i].down, err));
        PIR_CHECK(count_patches(a, own_sizes, i, 1, &grids[i].across, err));
        offsets[i + 1] = pir_dim_add(offsets[i], pir_dim_mul(grids[i].down, grids[i].across));
    }
    if (own_sizes) PIR_CHECK(pir_result_allocate_rows(ctx, a->out, (size_t)offsets[batch], err));
    pir_element *to = a->out->data;
    for (size_t i = 0; width && i < batch; i++)
        for (int64_t patch = 0; patch < offsets[i + 1] - offsets[i]; patch++, to += width)
            copy_patch(a, (const pir_element *)a->x->data + i * pir_row_width(a->x),
                       patch / grids[i].across * a->strides.at[0] - a->paddings.at[0],
                       patch % grids[i].across * a->strides.at[1] - a->paddings.at[1], to);
    return PIR_OK;
}
