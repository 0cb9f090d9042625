/* The arithmetic and comparisons that every element type has. */
#include "kernels/cpu/formula.h"

/* Bools are held as bytes, and must stay 0 or 1. */
#ifdef PIR_ELEMENT_IS_BOOL
#define NARROW(value) ((value) != 0)
#else
#define NARROW(value) (value)
#endif

PIR_BINARY_KERNEL(add, PIR_CHEAP, NARROW(x + y))
PIR_BINARY_KERNEL(subtract, PIR_CHEAP, NARROW(x - y))
PIR_BINARY_KERNEL(multiply, PIR_CHEAP, (x * y))

typedef struct {
    pir_element scale, bias;
} line;

PIR_UNARY_LOOP(scale_then_shift, line, pir_element, NARROW((x * a.scale) + a.bias))
PIR_UNARY_LOOP(shift_then_scale, line, pir_element, NARROW(x + a.bias) * a.scale)

pir_status PIR_KERNEL(scale)(pir_context *ctx, const pir_scale_args *a, pir_error *err) {
    line by = {NARROW(pir_element_of(a->scale)), pir_element_of_attr(a->bias)};
    pir_elementwise_loop *loop = a->bias_after_scale ? scale_then_shift : shift_then_scale;
    return pir_broadcast(ctx, &(pir_elementwise){loop, &by, PIR_CHEAP, {a->x}, a->out});
}

PIR_BINARY_TEST_KERNEL(equal, x == y)
PIR_BINARY_TEST_KERNEL(not_equal, x != y)
PIR_BINARY_TEST_KERNEL(less_than, x < y)
PIR_BINARY_TEST_KERNEL(less_equal, x <= y)

pir_status PIR_KERNEL(greater_than)(pir_context *ctx, const pir_greater_than_args *a, pir_error *err) {
    return PIR_KERNEL(less_than)(ctx, &(pir_less_than_args){.x = a->y, .y = a->x, .out = a->out}, err);
}

pir_status PIR_KERNEL(greater_equal)(pir_context *ctx, const pir_greater_equal_args *a, pir_error *err) {
    return PIR_KERNEL(less_equal)(ctx, &(pir_less_equal_args){.x = a->y, .y = a->x, .out = a->out}, err);
}

pir_status PIR_KERNEL(equal_all)(pir_context *ctx, const pir_equal_all_args *a, pir_error *err) {
    const pir_element *x = a->x->data, *y = a->y->data;
    bool equal = pir_type_equal(&a->x->type, &a->y->type);
    for (size_t i = 0, count = pir_count(a->x); equal && i < count; i++) equal = x[i] == y[i];
    *(bool *)a->out->data = equal;
    return PIR_OK;
}

#if !PIR_ELEMENT_IS_REAL && !defined(PIR_ELEMENT_IS_BOOL)

enum { BITS = 8 * sizeof(pir_element) };

/* A count that is negative, or too large for C, shifts every bit out. */
static pir_element shift_right(pir_element x, uint64_t count, bool keep_sign) {
    uint64_t own_bits = UINT64_MAX >> (64 - BITS), flip = keep_sign && (int64_t)x >> 63 ? own_bits : 0;
    return (pir_element)((count < BITS ? (((uint64_t)x ^ flip) & own_bits) >> count : 0) ^ flip);
}

PIR_BINARY_KERNEL(bitwise_left_shift, PIR_CHEAP, (uint64_t)y < BITS ? (uint64_t)x << y : 0)
PIR_BINARY_KERNEL(bitwise_right_shift, PIR_CHEAP, shift_right(x, (uint64_t)y, a.is_arithmetic))

#endif
