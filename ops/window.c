#include "ops/window.h"

/* Paddle keeps these numbers in 32 bits. Held to that, the arithmetic below cannot overflow. */
#define LARGEST INT32_MAX

#define EACH_AXIS(axis, window) \
    for (int axis = pir_image_first_axis(&(window)->in); (axis) < PIR_SPATIAL_AXES; (axis)++)

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static pir_status check_range(int64_t value, const char *name, int64_t lowest, pir_error *err) {
    PIR_REQUIRE(err, value >= lowest && value <= LARGEST, "%s must be from %" PRId64 " to %d, not %" PRId64,
                name, lowest, LARGEST, value);
    return PIR_OK;
}

/* Spreads a list with an item for each spatial axis over the three axes. */
static pir_status read_list(const pir_window *w, pir_ints list, const char *name, int64_t lowest,
                            int64_t *axes, pir_error *err) {
    PIR_REQUIRE(err, list.count == (size_t)w->in.spatial, "%s needs %d items, not %zu", name, w->in.spatial,
                list.count);
    EACH_AXIS (axis, w) {
        axes[axis] = list.at[axis - pir_image_first_axis(&w->in)];
        PIR_CHECK(check_range(axes[axis], name, lowest, err));
    }
    return PIR_OK;
}

pir_status pir_read_spatial_sizes(const pir_image *image, const pir_axis_ints *list, const char *name,
                                  int64_t *sizes, pir_error *err) {
    PIR_REQUIRE(err, pir_dims_agree(list->count, image->spatial), "%s needs %d items, not %d", name,
                image->spatial, list->count);
    for (int i = 0; i < image->spatial; i++) {
        int64_t size = list->count < 0 ? PIR_UNKNOWN_INT : list->at[i];
        if (size != PIR_UNKNOWN_INT) PIR_CHECK(check_range(size, name, 1, err));
        sizes[pir_image_first_axis(image) + i] = size == PIR_UNKNOWN_INT ? PIR_UNKNOWN : size;
    }
    return PIR_OK;
}

static pir_status start_window(const pir_tensor *input, int spatial, const char *data_format, pir_window *w,
                               pir_error *err) {
    *w = (pir_window){.size = {1, 1, 1}, .stride = {1, 1, 1}, .dilation = {1, 1, 1}, .groups = 1};
    PIR_CHECK(pir_read_image(input, "the input", spatial, data_format, &w->in, err));
    EACH_AXIS (axis, w)
        PIR_REQUIRE(err, w->in.size[axis] != 0, "the input's %s is 0", pir_spatial_axis_name(axis));
    w->out = w->in;
    return PIR_OK;
}

static pir_status pad_explicitly(pir_window *w, pir_ints paddings, pir_error *err) {
    size_t spatial = (size_t)w->in.spatial;
    PIR_REQUIRE(err, paddings.count == spatial || paddings.count == 2 * spatial,
                "paddings needs %zu or %zu items, not %zu", spatial, 2 * spatial, paddings.count);
    for (size_t i = 0; i < paddings.count; i++) PIR_CHECK(check_range(paddings.at[i], "paddings", 0, err));
    size_t per_axis = paddings.count == spatial ? 1 : 2;
    const int64_t *next = paddings.at;
    EACH_AXIS (axis, w) {
        w->before[axis] = next[0];
        w->after[axis] = next[per_axis - 1];
        next += per_axis;
    }
    return PIR_OK;
}

/* Just enough padding for ceil(in / stride) windows. Paddle drops the dilation here. */
static void pad_same(pir_window *w, int axis) {
    int64_t in = w->in.size[axis], stride = w->stride[axis];
    w->dilation[axis] = 1;
    w->before[axis] = w->after[axis] = PIR_UNKNOWN;
    if (w->size[axis] < 0 || (in < 0 && stride > 1)) return;
    int64_t last_start_to_end = stride > 1 ? (in - 1) % stride + 1 : 1;
    int64_t total = larger(w->size[axis] - last_start_to_end, 0);
    w->before[axis] = total / 2;
    w->after[axis] = total - total / 2;
}

static pir_status pad(pir_window *w, pir_ints paddings, const char *algorithm, pir_error *err) {
    if (pir_is(algorithm, "VALID")) return PIR_OK;
    if (pir_is(algorithm, "SAME")) {
        EACH_AXIS (axis, w) pad_same(w, axis);
        return PIR_OK;
    }
    PIR_REQUIRE(err, pir_is(algorithm, "EXPLICIT") || pir_is(algorithm, ""),
                "padding_algorithm \"%s\" is not one of EXPLICIT, SAME and VALID", algorithm);
    return pad_explicitly(w, paddings, err);
}

static bool axis_known(const pir_window *w, int axis) {
    return w->in.size[axis] >= 0 && w->size[axis] >= 0;
}

static int64_t extent(const pir_window *w, int axis) {
    return (w->size[axis] - 1) * w->dilation[axis] + 1;
}

static pir_status count_windows(pir_window *w, bool ceil_mode, pir_error *err) {
    EACH_AXIS (axis, w) {
        w->out.size[axis] = PIR_UNKNOWN;
        if (!axis_known(w, axis)) continue;
        int64_t padded = w->in.size[axis] + w->before[axis] + w->after[axis], stride = w->stride[axis];
        /* The division rounds toward zero, so as in Paddle a window may overhang by less than a stride. */
        w->out.size[axis] = (padded - extent(w, axis) + (ceil_mode ? stride - 1 : 0)) / stride + 1;
        PIR_REQUIRE(err, w->out.size[axis] > 0,
                    "the input is too small: its padded %s is %" PRId64 " and the window covers %" PRId64,
                    pir_spatial_axis_name(axis), padded, extent(w, axis));
    }
    return PIR_OK;
}

/* What a convolution and its transpose have in common: all but the channels and the output's size. */
static pir_status start_conv(const pir_tensor *input, const pir_tensor *filter, const pir_conv_attrs *attrs,
                             pir_window *w, pir_error *err) {
    PIR_CHECK(start_window(input, attrs->spatial, attrs->data_format, w, err));
    PIR_CHECK(pir_check_rank(filter, "filter", attrs->spatial + 2, attrs->spatial + 2, err));
    PIR_CHECK(pir_check_dtype(filter, "filter", input->type.dtype, err));
    PIR_REQUIRE(err, pir_type_count(&filter->type) != 0, "filter is empty: %s", PIR_DESCRIBE(&filter->type));
    EACH_AXIS (axis, w) {
        w->size[axis] = pir_dim(filter, axis - PIR_SPATIAL_AXES);
        if (w->size[axis] >= 0) PIR_CHECK(check_range(w->size[axis], "the filter's size", 1, err));
    }
    w->groups = attrs->groups;
    PIR_CHECK(check_range(w->groups, "groups", 1, err));
    int64_t grouped = pir_dim(filter, 0);
    PIR_REQUIRE(err, grouped < 0 || grouped % w->groups == 0,
                "the filter's %" PRId64 " channels do not divide into %" PRId64 " groups", grouped,
                w->groups);
    PIR_CHECK(read_list(w, attrs->strides, "strides", 1, w->stride, err));
    PIR_CHECK(read_list(w, attrs->dilations, "dilations", 1, w->dilation, err));
    return pad(w, attrs->paddings, attrs->padding_algorithm, err);
}

static pir_status match_channels(pir_window *w, int64_t expected, pir_error *err) {
    PIR_REQUIRE(err, pir_dims_agree(w->in.channels, expected),
                "the input has %" PRId64 " channels, but the filter is for %" PRId64, w->in.channels,
                expected);
    w->in.channels = pir_dim_known(w->in.channels, expected);
    return PIR_OK;
}

pir_status pir_conv_window(const pir_tensor *input, const pir_tensor *filter, const pir_conv_attrs *attrs,
                           pir_window *window, pir_error *err) {
    PIR_CHECK(start_conv(input, filter, attrs, window, err));
    PIR_CHECK(match_channels(window, pir_dim_mul(pir_dim(filter, 1), window->groups), err));
    window->out.channels = pir_dim(filter, 0);
    return count_windows(window, false, err);
}

/* Several output sizes convolve to the same input size: this is the least of them. */
static pir_status least_transposed_size(const pir_window *w, int axis, int64_t *size, pir_error *err) {
    int64_t last_start = pir_dim_mul(w->in.size[axis] - 1, w->stride[axis]);
    PIR_REQUIRE(err, last_start <= PIR_MAX_ELEMENTS, "the output's %s is over the limit of %" PRId64,
                pir_spatial_axis_name(axis), PIR_MAX_ELEMENTS);
    *size = last_start + extent(w, axis) - w->before[axis] - w->after[axis];
    return PIR_OK;
}

static pir_status size_transposed_axis(pir_window *w, int axis, int64_t extra, bool given, pir_error *err) {
    const char *name = pir_spatial_axis_name(axis);
    int64_t least, *out = &w->out.size[axis];
    PIR_REQUIRE(err, given || extra < larger(w->stride[axis], w->dilation[axis]),
                "output_padding %" PRId64 " must be less than the stride or the dilation", extra);
    if (!given) *out = PIR_UNKNOWN;
    if (!axis_known(w, axis)) return PIR_OK;
    PIR_CHECK(least_transposed_size(w, axis, &least, err));
    if (given) {
        PIR_REQUIRE(err, *out < 0 || (*out >= least && *out < least + w->stride[axis]),
                    "output_size must give a %s from %" PRId64 " to %" PRId64 ", not %" PRId64, name, least,
                    least + w->stride[axis] - 1, *out);
        return PIR_OK;
    }
    *out = least + extra;
    PIR_REQUIRE(err, *out > 0, "the paddings leave nothing of the output's %s", name);
    return PIR_OK;
}

pir_status pir_conv_transpose_window(const pir_tensor *input, const pir_tensor *filter,
                                     const pir_conv_attrs *attrs, pir_ints output_padding,
                                     const pir_axis_ints *output_size, pir_window *window, pir_error *err) {
    PIR_CHECK(start_conv(input, filter, attrs, window, err));
    PIR_CHECK(match_channels(window, pir_dim(filter, 0), err));
    window->out.channels = pir_dim_mul(pir_dim(filter, 1), window->groups);
    int64_t extra[PIR_SPATIAL_AXES] = {0};
    bool given = output_size->count != 0;
    if (given)
        PIR_CHECK(pir_read_spatial_sizes(&window->in, output_size, "output_size", window->out.size, err));
    if (output_padding.count) PIR_CHECK(read_list(window, output_padding, "output_padding", 0, extra, err));
    EACH_AXIS (axis, window) PIR_CHECK(size_transposed_axis(window, axis, extra[axis], given, err));
    return PIR_OK;
}

/* Windows that divide the input evenly are ordinary ones, which tuned kernels know. */
static void fit_adaptive_windows(pir_window *w) {
    EACH_AXIS (axis, w) {
        int64_t in = w->in.size[axis], out = w->out.size[axis];
        bool even = out == 1 || (in > 0 && out > 0 && in % out == 0);
        w->size[axis] = even ? in / out : PIR_UNKNOWN;
        w->stride[axis] = larger(w->size[axis], 1);
        w->adaptive |= !even;
    }
}

pir_status pir_pool_window(const pir_tensor *input, const pir_axis_ints *kernel_size,
                           const pir_pool_attrs *attrs, pir_window *window, pir_error *err) {
    PIR_CHECK(start_window(input, attrs->spatial, attrs->data_format, window, err));
    if (attrs->global_pooling) { /* Paddle takes the input's size for kernel_size, even when that is the
                                    output's */
        if (!attrs->adaptive)
            EACH_AXIS (axis, window) window->out.size[axis] = 1;
    } else {
        PIR_CHECK(pir_read_spatial_sizes(&window->in, kernel_size, "kernel_size",
                                         attrs->adaptive ? window->out.size : window->size, err));
    }
    if (attrs->global_pooling || attrs->adaptive) {
        fit_adaptive_windows(window);
        return PIR_OK;
    }
    PIR_CHECK(read_list(window, attrs->strides, "strides", 1, window->stride, err));
    if (attrs->dilations.count)
        PIR_CHECK(read_list(window, attrs->dilations, "dilations", 1, window->dilation, err));
    PIR_CHECK(pad(window, attrs->paddings, attrs->padding_algorithm, err));
    return count_windows(window, attrs->ceil_mode, err);
}

pir_axis_ints pir_window_ints(pir_ints ints) {
    pir_axis_ints list = {.count = (int)smaller((int64_t)ints.count, LARGEST), .known = true};
    for (size_t i = 0; i < ints.count && i < PIR_MAX_RANK; i++)
        list.at[i] = larger(ints.at[i], PIR_UNKNOWN_INT + 1);
    return list;
}

pir_span pir_pool_span(const pir_window *window, int axis, int64_t output) {
    int64_t in = window->in.size[axis], out = window->out.size[axis];
    if (window->adaptive) { /* floor(output * in / out) to ceil((output + 1) * in / out), in parts that fit 64
                               bits */
        int64_t begin = output * (in / out) + output * (in % out) / out;
        int64_t end = (output + 1) * (in / out) + ((output + 1) * (in % out) + out - 1) / out;
        return (pir_span){begin, end, end - begin};
    }
    int64_t start = output * window->stride[axis] - window->before[axis];
    int64_t stop =
        smaller(start + window->size[axis], in + window->before[axis]); /* Paddle's choice over `after` */
    int64_t begin = smaller(larger(start, 0), in);
    return (pir_span){begin, larger(smaller(stop, in), begin), stop - start};
}
