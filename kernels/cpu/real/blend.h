/* Reading an image between its pixels, by linear interpolation. Outside the image there are zeros. */
#ifndef PIR_KERNELS_CPU_REAL_BLEND_H
#define PIR_KERNELS_CPU_REAL_BLEND_H

#include "kernels/cpu/typed.h"
#include "ops/image.h"

/* The corners around a point that lie inside the image. */
typedef struct {
    size_t count, pixel[1 << PIR_SPATIAL_AXES];
    pir_element weight[1 << PIR_SPATIAL_AXES];
} pir_blend;

/* `point` has a coordinate for each of the three axes, and may hold anything. */
static inline pir_blend pir_blend_at(const pir_image *image, const double *point) {
    pir_blend blend = {0};
    for (unsigned corner = 0; corner < 1U << image->spatial; corner++) {
        double pixel = 0, weight = 1;
        bool inside = true;
        for (int axis = pir_image_first_axis(image); axis < PIR_SPATIAL_AXES; axis++) {
            double at = floor(point[axis]) + (corner >> (PIR_WIDTH - axis) & 1),
                   size = (double)image->size[axis];
            inside &= at >= 0 && at < size;
            pixel = pixel * size + at;
            weight *= 1 - fabs(point[axis] - at);
        }
        if (!inside) continue;
        blend.pixel[blend.count] = (size_t)pixel;
        blend.weight[blend.count++] = (pir_element)weight;
    }
    return blend;
}

static inline pir_element pir_blend_pixels(const pir_blend *blend, const pir_element *plane) {
    pir_element sum = 0;
    for (size_t i = 0; i < blend->count; i++) sum += blend->weight[i] * plane[blend->pixel[i]];
    return sum;
}

#endif
