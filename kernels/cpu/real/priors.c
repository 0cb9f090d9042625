/* The boxes that a detector lays around each cell of a feature map. */
#include "kernels/cpu/real/box.h"
#include "ops/detection.h"

typedef struct {
    pir_element x, y;
} pair;

/* Where the boxes go. Their coordinates are divided by the size of the image. */
typedef struct {
    pir_element *boxes;
    size_t count;
    pair image;
    bool clip;
} box_list;

static void add_box(box_list *list, pair centre, pair size) {
    pir_box box = {(centre.x - size.x / 2) / list->image.x, (centre.y - size.y / 2) / list->image.y,
                   (centre.x + size.x / 2) / list->image.x, (centre.y + size.y / 2) / list->image.y};
    pir_box_store(list->boxes, list->count++, list->clip ? pir_box_clipped(box, 1, 1) : box);
}

static pair size_of(const pir_tensor *image) {
    return (pair){(pir_element)pir_dim(image, 3), (pir_element)pir_dim(image, 2)};
}

static pair stretched(double size, double ratio) {
    return (pair){(pir_element)(size * sqrt(ratio)), (pir_element)(size / sqrt(ratio))};
}

/* The distance between cells, in pixels. */
static pair step_of(const pir_tensor *input, const pir_tensor *image, float step_w, float step_h) {
    if (step_w != 0 && step_h != 0) return (pair){step_w, step_h};
    return (pair){size_of(image).x / size_of(input).x, size_of(image).y / size_of(input).y};
}

static pair centre_of(const pir_tensor *input, size_t cell, pair step, float offset) {
    size_t width = (size_t)pir_dim(input, 3), row = cell / width;
    return (pair){((float)(cell % width) + offset) * step.x, ((float)row + offset) * step.y};
}

static void fill_variances(pir_tensor *result, pir_reals variances) {
    pir_element *out = result->data;
    for (size_t i = 0, count = pir_count(result); i < count; i++) out[i] = (pir_element)variances.at[i % 4];
}

static void add_priors(const pir_prior_box_args *a, const pir_aspect_ratios *ratios, pair centre,
                       box_list *list) {
    /* The square between the two sizes comes second or last. */
    size_t square_after = a->min_max_aspect_ratios_order ? 0 : ratios->count - 1;
    for (size_t i = 0; i < a->min_sizes.count; i++)
        for (size_t r = 0; r < ratios->count; r++) {
            add_box(list, centre, stretched(a->min_sizes.at[i], ratios->at[r]));
            if (r == square_after && a->max_sizes.count)
                add_box(list, centre, stretched(sqrt(a->min_sizes.at[i] * a->max_sizes.at[i]), 1));
        }
}

pir_status PIR_KERNEL(prior_box)(pir_context *ctx, const pir_prior_box_args *a, pir_error *err) {
    pir_aspect_ratios ratios = pir_aspect_ratios_of(a);
    pair step = step_of(a->input, a->image, a->step_w, a->step_h);
    box_list list = {a->out->data, 0, size_of(a->image), a->clip};
    for (size_t cell = 0, boxes = pir_count(a->out) / 4; list.count < boxes; cell++)
        add_priors(a, &ratios, centre_of(a->input, cell, step, a->offset), &list);
    fill_variances(a->var, a->variances);
    return PIR_OK;
}

/* Each size is laid on a lattice of `density` by `density` places, which Paddle keeps to whole pixels. */
static void add_lattices(const pir_density_prior_box_args *a, pair centre, pir_element side, box_list *list) {
    for (size_t i = 0; i < a->densities.count; i++) {
        int64_t density = a->densities.at[i];
        pir_element gap = trunc(side / (pir_element)density), first = (gap - side) / 2;
        for (size_t r = 0; r < a->fixed_ratios.count; r++)
            for (int64_t row = 0; row < density; row++)
                for (int64_t column = 0; column < density; column++)
                    add_box(list,
                            (pair){centre.x + first + (pir_element)column * gap,
                                   centre.y + first + (pir_element)row * gap},
                            stretched(a->fixed_sizes.at[i], a->fixed_ratios.at[r]));
    }
}

pir_status PIR_KERNEL(density_prior_box)(pir_context *ctx, const pir_density_prior_box_args *a,
                                         pir_error *err) {
    pair step = step_of(a->input, a->image, a->step_w, a->step_h);
    box_list list = {a->out->data, 0, size_of(a->image), a->clip};
    for (size_t cell = 0, boxes = pir_count(a->out) / 4; list.count < boxes; cell++)
        add_lattices(a, centre_of(a->input, cell, step, a->offset), trunc((step.x + step.y) / 2), &list);
    for (size_t i = 0; i < list.count; i++) /* even without `clip` */
        pir_box_store(list.boxes, i, pir_box_intersection(pir_box_at(list.boxes, i), (pir_box){0, 0, 1, 1}));
    fill_variances(a->var, a->variances);
    return PIR_OK;
}

/* An anchor is in pixels, with both ends inside it. */
static void add_anchors(const pir_anchor_generator_args *a, pair centre, pair step, box_list *list) {
    for (size_t r = 0; r < a->aspect_ratios.count; r++) {
        pir_element ratio = (pir_element)a->aspect_ratios.at[r];
        pir_element width = round(sqrt(step.x * step.y / ratio)), height = round(width * ratio);
        for (size_t i = 0; i < a->anchor_sizes.count; i++) {
            pir_element size = (pir_element)a->anchor_sizes.at[i];
            add_box(list, centre, (pair){size / step.x * width - 1, size / step.y * height - 1});
        }
    }
}

pir_status PIR_KERNEL(anchor_generator)(pir_context *ctx, const pir_anchor_generator_args *a,
                                        pir_error *err) {
    pair step = {(pir_element)a->stride.at[0], (pir_element)a->stride.at[1]};
    box_list list = {a->anchors->data, 0, {1, 1}, false};
    for (size_t cell = 0, boxes = pir_count(a->anchors) / 4; list.count < boxes; cell++) {
        pair centre = centre_of(a->input, cell, step, a->offset);
        add_anchors(a, (pair){centre.x - a->offset, centre.y - a->offset}, step, &list);
    }
    fill_variances(a->variances_out, a->variances);
    return PIR_OK;
}
