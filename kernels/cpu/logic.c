/* Elementwise ops that only convert, choose or combine bits, and so need no copy for each dtype. */
#include "generated/kernels.h"
#include "kernels/cpu/broadcast.h"
#include "kernels/cpu/elements.h"

static void cast_loop(const void *closure, const void *const *in, void *out, size_t count) {
    const pir_cast_args *a = closure;
    pir_convert(out, a->dtype, in[0], a->x->type.dtype, count);
}

pir_status pir_cast_any_portable(pir_context *ctx, const pir_cast_args *a, pir_error *err) {
    return pir_broadcast(ctx, &(pir_elementwise){cast_loop, a, 2, {a->x}, a->out});
}

/* The logical ops are the bitwise ones on operands made bool. The closure is the result. */
#define BIT_LOOP(name, operator)                                                                \
    static void name(const void *closure, const void *const *in, void *out, size_t count) {     \
        const uint8_t *x = in[0], *y = in[1];                                                   \
        size_t bytes = count * pir_dtype_size(((const pir_tensor *)closure)->type.dtype);       \
        for (size_t i = 0; i < bytes; i++) ((uint8_t *)out)[i] = (uint8_t)(x[i] operator y[i]); \
    }

BIT_LOOP(and_loop, &)
BIT_LOOP(or_loop, |)
BIT_LOOP(xor_loop, ^)

pir_status pir_and_any_portable(pir_context *ctx, const pir_tensor *x, const pir_tensor *y, pir_tensor *out,
                                pir_error *err) {
    return pir_broadcast_converted(ctx, (pir_elementwise){and_loop, out, 1, {x, y}, out}, err);
}

pir_status pir_or_any_portable(pir_context *ctx, const pir_tensor *x, const pir_tensor *y, pir_tensor *out,
                               pir_error *err) {
    return pir_broadcast_converted(ctx, (pir_elementwise){or_loop, out, 1, {x, y}, out}, err);
}

pir_status pir_xor_any_portable(pir_context *ctx, const pir_tensor *x, const pir_tensor *y, pir_tensor *out,
                                pir_error *err) {
    return pir_broadcast_converted(ctx, (pir_elementwise){xor_loop, out, 1, {x, y}, out}, err);
}

pir_status pir_not_any_portable(pir_context *ctx, const pir_tensor *x, pir_tensor *out, pir_error *err) {
    int64_t every_bit = -1; /* which as a bool is true */
    return pir_xor_any_portable(ctx, x, &(pir_tensor){{PIR_I64}, &every_bit}, out, err);
}

/* With a constant size, the copies become plain moves. */
static inline void choose_sized(const void *const *in, char *out, size_t size, size_t count) {
    const char *condition = in[0], *x = in[1], *y = in[2];
    for (size_t i = 0; i < count; i++) memmove(out + i * size, (condition[i] ? x : y) + i * size, size);
}

static void where_loop(const void *closure, const void *const *in, void *out, size_t count) {
    size_t size = *(const size_t *)closure;
    switch (size) {
    case 1: choose_sized(in, out, 1, count); break;
    case 4: choose_sized(in, out, 4, count); break;
    case 8: choose_sized(in, out, 8, count); break;
    default: choose_sized(in, out, size, count);
    }
}

pir_status pir_where_any_portable(pir_context *ctx, const pir_tensor *condition, const pir_tensor *x,
                                  const pir_tensor *y, pir_tensor *out, pir_error *err) {
    size_t size = pir_dtype_size(out->type.dtype);
    return pir_broadcast(ctx, &(pir_elementwise){where_loop, &size, 2, {condition, x, y}, out});
}
