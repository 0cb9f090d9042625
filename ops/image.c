#include "ops/image.h"

pir_status pir_read_data_format(const char *data_format, bool *channels_last, pir_error *err) {
    static const struct {
        const char *name;
        bool channels_last;
    } formats[] = {
        {"NCHW", false},  {"NHWC", true},  {"AnyLayout", false}, {"ANYLAYOUT", false},
        {"NCDHW", false}, {"NDHWC", true}, {"NCW", false},       {"NWC", true},
        {"NCL", false},   {"NLC", true},   {"NC", false},
    };
    for (size_t i = 0; i < PIR_COUNT(formats); i++) {
        if (!pir_is(data_format, formats[i].name)) continue;
        *channels_last = formats[i].channels_last;
        return PIR_OK;
    }
    return pir_fail(err, PIR_INVALID, "data_format \"%s\" is not one of NCHW, NHWC, NCDHW and NDHWC",
                    data_format);
}

/* Where the tensor keeps its channels, and one of the three spatial axes. */
static int channel_dim(const pir_image *image) {
    return image->channels_last ? image->spatial + 1 : 1;
}

static int spatial_dim(const pir_image *image, int axis) {
    return axis - pir_image_first_axis(image) + (image->channels_last ? 1 : 2);
}

pir_status pir_read_image(const pir_tensor *tensor, const char *name, int spatial, const char *data_format,
                          pir_image *image, pir_error *err) {
    *image = (pir_image){.spatial = spatial, .size = {1, 1, 1}};
    PIR_CHECK(pir_read_data_format(data_format, &image->channels_last, err));
    PIR_CHECK(pir_check_rank(tensor, name, spatial + 2, spatial + 2, err));
    image->batch = pir_dim(tensor, 0);
    image->channels = pir_dim(tensor, channel_dim(image));
    for (int axis = pir_image_first_axis(image); axis < PIR_SPATIAL_AXES; axis++)
        image->size[axis] = pir_dim(tensor, spatial_dim(image, axis));
    return PIR_OK;
}

pir_type pir_image_type(const pir_image *image, pir_dtype dtype) {
    pir_type type = pir_type_of_rank(dtype, image->spatial + 2);
    type.dims[0] = image->batch;
    type.dims[channel_dim(image)] = image->channels;
    for (int axis = pir_image_first_axis(image); axis < PIR_SPATIAL_AXES; axis++)
        type.dims[spatial_dim(image, axis)] = image->size[axis];
    return type;
}

const char *pir_spatial_axis_name(int axis) {
    return axis == PIR_DEPTH ? "depth" : axis == PIR_HEIGHT ? "height" : "width";
}
