/* The tuned chain of convolutions against its portable twin, on seeded random shapes. */
#include "generated/ops.h"
#include "tests/kernels/draft.h"

typedef struct {
    int count, rows, columns, channels; /* of the image so far */
    char strides[64], paddings[128], groups[64], activations[128], numbers[64], filters[256], biases[256];
} chain;

static axis axis_over(draft *d, int in, int size, int stride) {
    axis a = {in, size, stride, 1};
    a.before = size > 1 || between(d, 0, 7) == 0 ? between(d, 0, size) : 0;
    a.after = size > 1 ? between(d, 0, size) : 0;
    while (in + a.before + a.after < size) a.after++;
    return a;
}

static void add_link(draft *d, chain *c, int size, int stride, bool is_depthwise, int outputs) {
    axis rows = axis_over(d, c->rows, size, stride), columns = axis_over(d, c->columns, size, stride);
    const char *comma = c->count++ ? "," : "";
    APPEND(c->strides, "%s%d,%d", comma, stride, stride);
    APPEND(c->paddings, "%s%d,%d,%d,%d", comma, rows.before, rows.after, columns.before, columns.after);
    APPEND(c->groups, "%s%d", comma, is_depthwise ? outputs : 1);
    APPEND(c->activations, "%s\"%s\"", comma,
           ONE_OF(d, name, "none", "relu", "scaled_hardswish", "leaky_relu"));
    APPEND(c->numbers, "%s0.%d", comma, c->count);
    APPEND(c->filters, "%s %dx%dx%dx%dxf32 random", comma, outputs, is_depthwise ? 1 : c->channels, size,
           size);
    APPEND(c->biases, "%s %dxf32 random", comma, outputs);
    c->rows = outputs_along(rows);
    c->columns = outputs_along(columns);
    c->channels = outputs;
}

static void add_depthwise(draft *d, chain *c) {
    int size = ONE_OF(d, int, 1, 3, 3, 5);
    add_link(d, c, size, between(d, 1, 2), true, c->channels);
}

static void check_chain(draft *d, const chain *c, int batch) {
    APPEND(d->attrs, "strides:[%s],paddings:[%s],groups:[%s],activations:[%s],alphas:[%s],betas:[%s]",
           c->strides, c->paddings, c->groups, c->activations, c->numbers, c->numbers);
    APPEND(d->in, ";%s;%s", c->filters, c->biases);
    if (between(d, 0, 1))
        APPEND(d->in, "; %dx%dx%dx%dxf32 random", batch, between(d, 0, 5) ? c->rows : 1, c->columns,
               c->channels);
    check(&pir_op_fused_conv_chain, d);
}

static void check_block(draft *d, int rows, int columns, int wide) {
    int batch = between(d, 1, 2), links = between(d, 2, 5);
    bool expands = between(d, 0, 3);
    chain c = {0, rows, columns, expands ? between(d, 1, 4) : wide};
    APPEND(d->in, "%dx%dx%dx%dxf32 random; -", batch, rows, columns, c.channels);
    if (expands) add_link(d, &c, ONE_OF(d, int, 1, 1, 2), 1, false, wide);
    while (c.count < links) {
        add_depthwise(d, &c);
        if (c.count < links) add_link(d, &c, 1, 1, false, ONE_OF(d, int, 8, 9, 12, 17));
    }
    check_chain(d, &c, batch);
}

START_TEST(small_images_go_link_by_link) {
    draft d = draft_for(_i);
    int rows = between(&d, 1, 7), columns = between(&d, 1, 19);
    check_block(&d, rows, columns, channels(&d));
}

START_TEST(large_images_are_streamed) {
    draft d = draft_for(_i);
    int rows = between(&d, 150, 190), columns = between(&d, 60, 70);
    check_block(&d, rows, columns, ONE_OF(&d, int, 17, 24));
}

START_TEST(a_gate_scales_the_weights_or_the_image) {
    draft d = draft_for(_i);
    int batch = between(&d, 1, 2);
    chain c = {0, between(&d, 1, 7)};
    c.columns = between(&d, 1, 19);
    c.channels = channels(&d);
    APPEND(d.in, "%dx%dx%dx%dxf32 random; %dx1x1x%dxf32 random", batch, c.rows, c.columns, c.channels,
           _i % 3 ? 1 : batch, c.channels);
    add_link(&d, &c, 1, 1, false, channels(&d));
    check_chain(&d, &c, batch);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, small_images_go_link_by_link, 0, 40);
    tcase_add_loop_test(tests, large_images_are_streamed, 0, 10);
    tcase_add_loop_test(tests, a_gate_scales_the_weights_or_the_image, 0, 60);
}
