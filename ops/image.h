/* A batch of images, [N, C, spatial...] or [N, spatial..., C], seen in one way whatever its layout. */
#ifndef PIR_OPS_IMAGE_H
#define PIR_OPS_IMAGE_H

#include "ops/rules.h"

enum { PIR_DEPTH, PIR_HEIGHT, PIR_WIDTH, PIR_SPATIAL_AXES };

/* Any count may be PIR_UNKNOWN in a shape rule. */
typedef struct {
    int spatial; /* how many spatial axes the tensor has: they are the last of the three, and the rest are 1
                  */
    bool channels_last;
    int64_t batch, channels, size[PIR_SPATIAL_AXES];
} pir_image;

/* Takes "NCHW", "NHWC", their 1-D and 3-D spellings, and "AnyLayout", which means channels first. */
pir_status pir_read_data_format(const char *data_format, bool *channels_last, pir_error *err);
/* Checks that the tensor has `spatial` + 2 dimensions. */
pir_status pir_read_image(const pir_tensor *tensor, const char *name, int spatial, const char *data_format,
                          pir_image *image, pir_error *err);
pir_type pir_image_type(const pir_image *image, pir_dtype dtype);
/* "depth", "height" or "width". */
const char *pir_spatial_axis_name(int axis);

static inline int pir_image_first_axis(const pir_image *image) {
    return PIR_SPATIAL_AXES - image->spatial;
}

/* Element (n, c, pixel) is at n * image + c * channel + pixel * pixel. */
typedef struct {
    size_t image, channel, pixel;
} pir_image_steps;

static inline size_t pir_image_pixels(const pir_image *image) {
    return (size_t)(image->size[PIR_DEPTH] * image->size[PIR_HEIGHT] * image->size[PIR_WIDTH]);
}

static inline pir_image_steps pir_image_steps_of(const pir_image *image) {
    size_t pixels = pir_image_pixels(image), channels = (size_t)image->channels;
    return image->channels_last ? (pir_image_steps){pixels * channels, 1, channels}
                                : (pir_image_steps){pixels * channels, pixels, 1};
}

/* Between a position on the three axes and its row-major index in a grid of that `size`. */
typedef struct {
    int64_t at[PIR_SPATIAL_AXES];
} pir_position;

static inline pir_position pir_position_of(const int64_t *size, size_t index) {
    int64_t row = (int64_t)index / size[PIR_WIDTH];
    return (pir_position){{row / size[PIR_HEIGHT], row % size[PIR_HEIGHT], (int64_t)index % size[PIR_WIDTH]}};
}

static inline size_t pir_position_index(const int64_t *size, int64_t depth, int64_t row, int64_t column) {
    return (size_t)((depth * size[PIR_HEIGHT] + row) * size[PIR_WIDTH] + column);
}

#endif
