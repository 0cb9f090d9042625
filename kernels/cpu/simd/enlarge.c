#include "kernels/cpu/enlarge.h"

#include "generated/kernels.h"
#include "kernels/cpu/simd/vector.h"
#include "ops/rules.h"

PIR_INLINE void add_pixel(const float *x, const float *gate, const float *coarse, float *out,
                          size_t channels) {
    for (size_t c = 0, left = channels; c < channels; c += LANES, left -= LANES) {
        vec gated = vec_load_up_to(x + c, left) * (gate ? vec_load_up_to(gate + c, left) : vec_of(1));
        vec_store_up_to(out + c, gated + vec_load_up_to(coarse + c, left), left);
    }
}

static void add_rows(const void *closure, size_t row, size_t end, size_t worker) {
    const pir_fused_enlarge_add_args *a = closure;
    size_t width = (size_t)pir_dim(a->out, 2), channels = (size_t)pir_dim(a->out, 3);
    for (float *out = (float *)a->out->data + row * width * channels; row < end; row++) {
        pir_enlarged_row x = pir_enlarge_row(a->x, 1, a->out, row),
                         coarse = pir_enlarge_row(a->coarse, a->factor, a->out, row);
        pir_enlarged_row gate = a->gate ? pir_enlarge_row(a->gate, 1, a->out, row) : (pir_enlarged_row){0};
        for (size_t i = 0; i < width; i++, out += channels)
            add_pixel(pir_enlarged_pixel(x, i), gate.data ? pir_enlarged_pixel(gate, i) : NULL,
                      pir_enlarged_pixel(coarse, i), out, channels);
    }
}

pir_status PIR_KERNEL(fused_enlarge_add)(pir_context *ctx, const pir_fused_enlarge_add_args *a,
                                         pir_error *err) {
    return pir_share_rows(ctx, a->out, add_rows, a);
}
