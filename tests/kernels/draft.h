/* Drawing seeded random rows, to compare tuned kernels with their portable twins. */
#ifndef PIR_TESTS_KERNELS_DRAFT_H
#define PIR_TESTS_KERNELS_DRAFT_H

#include <stdio.h>

#include "tests/kernels/harness.h"
#include "tests/random.h"

/* A row that is being drawn up. */
typedef struct {
    uint64_t random;
    char attrs[512], in[2048];
    const char *results; /* for an op with a list of them: how many */
} draft;

static inline draft draft_for(int seed) {
    return (draft){.random = scrambled_seed((uint64_t)seed + 1)};
}

static inline int between(draft *d, int low, int high) {
    return low + (int)(next_random(&d->random) % (uint32_t)(high - low + 1));
}

#define ONE_OF(d, type, ...) \
    ((const type[]){__VA_ARGS__})[between((d), 0, (int)PIR_COUNT(((const type[]){__VA_ARGS__})) - 1)]
#define APPEND(text, ...) (void)snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

typedef const char *name;

static inline const char *either(draft *d) {
    return ONE_OF(d, name, "true", "false");
}

/* Around the widths of every vector and panel. */
static inline int channels(draft *d) {
    return ONE_OF(d, int, 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 24, 25, 31, 33, 40, 49, 64, 67, 81);
}

static inline void check(const pir_op_def *op, const draft *d) {
    char title[sizeof *d];
    (void)snprintf(title, sizeof title, "%s %s", d->attrs, d->in);
    check_against_portable(&(pir_op_case){title, op, d->attrs, d->in, d->results});
}

/* The activation and the bias of a fused op. */
static inline void draw_ending(draft *d, int outputs) {
    APPEND(d->attrs, "alpha:0.3,beta:0.4,activation:\"%s\"",
           ONE_OF(d, name, "none", "none", "relu", "relu6", "hardswish", "scaled_relu", "scaled_hardswish",
                  "leaky_relu", "hardsigmoid", "sigmoid", "swish", "tanh"));
    if (between(d, 0, 3))
        APPEND(d->in, "; %dxf32 random", outputs);
    else
        APPEND(d->in, "; -");
}

typedef struct {
    int in, size, stride, dilation, before, after;
} axis;

static inline int extent(axis a) {
    return (a.size - 1) * a.dilation + 1;
}

static inline int outputs_along(axis a) {
    return (a.in + a.before + a.after - extent(a)) / a.stride + 1;
}

static inline axis draw_axis(draft *d, int longest, int size, int stride, int dilation) {
    axis a = {between(d, 1, longest), size, stride, dilation};
    a.before = between(d, 0, size);
    a.after = between(d, 0, size);
    while (a.in + a.before + a.after < extent(a)) a.in++;
    return a;
}

static inline axis any_axis(draft *d, int longest) {
    int size = between(d, 1, 4), stride = between(d, 1, 3);
    return draw_axis(d, longest, size, stride, ONE_OF(d, int, 1, 1, 2, 3));
}

static inline void add_window(draft *d, axis rows, axis columns, int groups) {
    APPEND(d->attrs, "strides:[%d,%d],dilations:[%d,%d],paddings:[%d,%d,%d,%d],groups:%d,", rows.stride,
           columns.stride, rows.dilation, columns.dilation, rows.before, rows.after, columns.before,
           columns.after, groups);
}

static inline axis transposed_axis(draft *d, int longest, bool abutting) {
    axis a = any_axis(d, longest);
    if (abutting) a = (axis){a.in + 1, a.stride, a.stride, 1, between(d, 0, 5) == 0};
    while ((a.in - 1) * a.stride + extent(a) <= a.before + a.after) a.in++;
    return a;
}

#endif
