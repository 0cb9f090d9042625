#include "ops/detection.h"

#include <math.h>

static bool has_ratio(const pir_aspect_ratios *ratios, float ratio) {
    for (size_t i = 0; i < ratios->count; i++)
        if (fabsf(ratios->at[i] - ratio) < 1e-6f) return true;
    return false;
}

pir_aspect_ratios pir_aspect_ratios_of(const pir_prior_box_args *a) {
    pir_aspect_ratios ratios = {1, {1}};
    for (size_t i = 0; i < a->aspect_ratios.count; i++) {
        float ratio = (float)a->aspect_ratios.at[i];
        if (has_ratio(&ratios, ratio)) continue;
        ratios.at[ratios.count++] = ratio;
        if (a->flip) ratios.at[ratios.count++] = 1 / ratio;
    }
    return ratios;
}

/* The type of `count` boxes around each cell of a feature map, and so of their variances. */
static pir_status grid_of_boxes(const pir_tensor *input, size_t count, pir_reals variances, pir_type *type,
                                pir_error *err) {
    PIR_CHECK(pir_check_rank(input, "input", 4, 4, err));
    PIR_REQUIRE(err, variances.count == 4, "variances has %zu items, not 4", variances.count);
    *type = PIR_TYPE(input->type.dtype, pir_dim(input, 2), pir_dim(input, 3), (int64_t)count, 4);
    return PIR_OK;
}

pir_status pir_prior_box_shape(const pir_prior_box_args *a, pir_error *err) {
    PIR_CHECK(pir_check_rank(a->image, "image", 4, 4, err));
    PIR_REQUIRE(err, a->aspect_ratios.count <= PIR_MAX_ASPECT_RATIOS, "there are more than %d aspect_ratios",
                PIR_MAX_ASPECT_RATIOS);
    PIR_REQUIRE(err, a->max_sizes.count == 0 || a->max_sizes.count == a->min_sizes.count,
                "there are %zu max_sizes for %zu min_sizes", a->max_sizes.count, a->min_sizes.count);
    size_t count = pir_aspect_ratios_of(a).count * a->min_sizes.count + a->max_sizes.count;
    PIR_CHECK(grid_of_boxes(a->input, count, a->variances, &a->out->type, err));
    a->var->type = a->out->type;
    return PIR_OK;
}
