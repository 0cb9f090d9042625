/* The boxes that a detector lays around each cell of a feature map. */
#include "kernels/cpu/real/box.h"
#include "ops/detection.h"

typedef struct {
    pir_element x, y;
} pair;

/* Where the boxes go, in the coordinates of an image that is 1 wide and 1 high. */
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
