/* The walk of every reduction. Totals are kept as doubles or int64s, whatever the elements are. */
#ifndef PIR_KERNELS_CPU_REDUCE_H
#define PIR_KERNELS_CPU_REDUCE_H

#include "kernels/kernel.h"
#include "ops/reduction.h"

typedef union {
    double real;
    int64_t integer;
} pir_total;

typedef struct {
    pir_total start;
    /* `along` takes `count` adjacent elements into one total; `across` takes each into a total of its own. */
    void (*along)(pir_total *total, const void *x, size_t count, double order);
    void (*across)(pir_total *totals, const void *x, size_t count, double order);
    /* Optional: turns a total of `terms` elements into the result. */
    pir_total (*finish)(pir_total total, size_t terms, double order);
    double order; /* of a norm */
} pir_reducer;

/* Defines NAME_along and NAME_across. An element `x` gives a `term`, and `join` makes one total of `a` and
 * `b`. `member` is that of pir_total. Four terms are joined before the total, so that fewer steps wait for
 * it. */
#define PIR_REDUCTION_LOOPS(name, element_type, total_type, member, term, join)                              \
    static inline total_type name##_term(total_type x, double order) {                                       \
        return (term);                                                                                       \
    }                                                                                                        \
    static inline total_type name##_join(total_type a, total_type b) {                                       \
        return (join);                                                                                       \
    }                                                                                                        \
    static void name##_across(pir_total *totals, const void *x, size_t count, double order) {                \
        total_type *each = &totals->member; /* as a plain array, which the compiler vectorises */            \
        for (size_t i = 0; i < count; i++)                                                                   \
            each[i] = name##_join(each[i], name##_term(((const element_type *)x)[i], order));                \
    }                                                                                                        \
    static void name##_along(pir_total *total, const void *elements, size_t count, double order) {           \
        const element_type *x = elements, *end = x + count;                                                  \
        total_type all = total->member;                                                                      \
        for (; end - x >= 4; x += 4)                                                                         \
            all = name##_join(all,                                                                           \
                              name##_join(name##_join(name##_term(x[0], order), name##_term(x[1], order)),   \
                                          name##_join(name##_term(x[2], order), name##_term(x[3], order)))); \
        for (; x < end; x++) all = name##_join(all, name##_term(*x, order));                                 \
        total->member = all;                                                                                 \
    }

/* Reduces a set of axes of `x`, after converting it to the dtype of `out`. */
pir_status pir_reduce(pir_context *ctx, pir_reducer reducer, const pir_tensor *x, unsigned axes,
                      pir_tensor *out, pir_error *err);

#endif
