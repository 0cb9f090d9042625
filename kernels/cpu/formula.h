/* Elementwise kernels from a formula, for files that are compiled once for each element type. A formula sees
 * the elements `x` and `y`, and `a`: a copy of the closure, which the compiler can keep in registers. */
#ifndef PIR_KERNELS_CPU_FORMULA_H
#define PIR_KERNELS_CPU_FORMULA_H

#include "kernels/cpu/broadcast.h"
#include "kernels/cpu/typed.h"

/* Costs of one element: for a few instructions, and for a call to the maths library. */
enum { PIR_CHEAP = 1, PIR_DEAR = 16 };

#define PIR_FORMULA_LOOP_(name, closure_type, result_type, last_operand, formula)           \
    static void name(const void *closure, const void *const *in, void *out, size_t count) { \
        const closure_type a = *(const closure_type *)closure;                              \
        const pir_element *xs = in[0], *ys = in[last_operand];                              \
        for (size_t i = 0; i < count; i++) {                                                \
            const pir_element x = xs[i], y = ys[i];                                         \
            (void)a, (void)y;                                                               \
            ((result_type *)out)[i] = (result_type)(formula);                               \
        }                                                                                   \
    }

/* These define a pir_elementwise_loop. */
#define PIR_UNARY_LOOP(name, closure_type, result_type, formula) \
    PIR_FORMULA_LOOP_(name, closure_type, result_type, 0, formula)
#define PIR_BINARY_LOOP(name, closure_type, result_type, formula) \
    PIR_FORMULA_LOOP_(name, closure_type, result_type, 1, formula)

#define PIR_FORMULA_KERNEL_(op, cost, ...)                                                        \
    pir_status PIR_KERNEL(op)(pir_context * ctx, const pir_##op##_args *a, pir_error *err) {      \
        return pir_broadcast(ctx, &(pir_elementwise){op##_loop, a, cost, {__VA_ARGS__}, a->out}); \
    }

/* These define the kernel of an op whose operands are x, or x and y. The closure is its arguments. */
#define PIR_UNARY_KERNEL(op, cost, formula)                          \
    PIR_UNARY_LOOP(op##_loop, pir_##op##_args, pir_element, formula) \
    PIR_FORMULA_KERNEL_(op, cost, a->x)
#define PIR_BINARY_KERNEL(op, cost, formula)                          \
    PIR_BINARY_LOOP(op##_loop, pir_##op##_args, pir_element, formula) \
    PIR_FORMULA_KERNEL_(op, cost, a->x, a->y)
/* The same for a result of bools. */
#define PIR_UNARY_TEST_KERNEL(op, formula)                    \
    PIR_UNARY_LOOP(op##_loop, pir_##op##_args, bool, formula) \
    PIR_FORMULA_KERNEL_(op, PIR_CHEAP, a->x)
#define PIR_BINARY_TEST_KERNEL(op, formula)                    \
    PIR_BINARY_LOOP(op##_loop, pir_##op##_args, bool, formula) \
    PIR_FORMULA_KERNEL_(op, PIR_CHEAP, a->x, a->y)

/* A NaN stays one. */
static inline pir_element pir_clamp(pir_element x, pir_element low, pir_element high) {
    x = x < low ? low : x;
    return x > high ? high : x;
}

static inline bool pir_is_nan(pir_element x) {
    return PIR_ELEMENT_IS_REAL && isnan((double)x);
}

/* A mutable Scalar, or a Scalar attribute, converted as by a cast. */
static inline pir_element pir_element_of(const pir_tensor *scalar) {
    return PIR_ELEMENT_IS_REAL ? (pir_element)pir_real_at(scalar, 0)
                               : (pir_element)pir_load_int(scalar->data, scalar->type.dtype, 0);
}

static inline pir_element pir_element_of_attr(pir_attr scalar) {
    return PIR_ELEMENT_IS_REAL ? (pir_element)pir_attr_real(scalar) : (pir_element)pir_attr_int(scalar);
}

#endif
