/* Cutting images into patches, and adding patches back into images. */
#include "kernels/cpu/typed.h"
#include "ops/convolution.h"

/* `line` is a row of the patches' matrix: one tap of one channel. Gives the image's element, or -1 for
 * padding. */
static int64_t source_of(const pir_window *w, size_t line, size_t patch) {
    pir_position tap = pir_position_of(w->size, line % pir_window_taps(w)),
                 at = pir_position_of(w->out.size, patch);
    int64_t element = (int64_t)(line / pir_window_taps(w));
    for (int axis = PIR_HEIGHT; axis <= PIR_WIDTH; axis++) {
        int64_t source = at.at[axis] * w->stride[axis] - w->before[axis] + tap.at[axis] * w->dilation[axis];
        if (source < 0 || source >= w->in.size[axis]) return -1;
        element = element * w->in.size[axis] + source;
    }
    return element;
}

pir_status PIR_KERNEL(unfold)(pir_context *ctx, const pir_unfold_args *a, pir_error *err) {
    pir_window window;
    PIR_CHECK(pir_unfold_window(a, &window, err));
    for (size_t i = 0, count = pir_count(a->out), patches = pir_image_pixels(&window.out); i < count; i++) {
        int64_t source = source_of(&window, i / patches, i % patches);
        ((pir_element *)a->out->data)[i] = source < 0 ? 0 : ((const pir_element *)a->x->data)[source];
    }
    return PIR_OK;
}

pir_status PIR_KERNEL(fold)(pir_context *ctx, const pir_fold_args *a, pir_error *err) {
    pir_window window;
    PIR_CHECK(pir_fold_window(a, &window, err));
    memset(a->out->data, 0, pir_bytes(a->out));
    for (size_t i = 0, count = pir_count(a->x), patches = pir_image_pixels(&window.out); i < count; i++) {
        int64_t source = source_of(&window, i / patches, i % patches);
        if (source >= 0) ((pir_element *)a->out->data)[source] += ((const pir_element *)a->x->data)[i];
    }
    return PIR_OK;
}
