/* The tuned convolutions against their portable twins, on seeded random shapes. */
#include "generated/ops.h"
#include "tests/kernels/draft.h"

/* `inputs` and `outputs` are the channels of one group. */
static void check_conv(draft *d, axis rows, axis columns, int groups, int inputs, int outputs) {
    int batch = between(d, 1, 2);
    add_window(d, rows, columns, groups);
    APPEND(d->in, "%dx%dx%dx%dxf32 random; %dx%dx%dx%dxf32 random", batch, rows.in, columns.in,
           groups * inputs, groups * outputs, inputs, rows.size, columns.size);
    draw_ending(d, groups * outputs);
    if (between(d, 0, 1))
        APPEND(d->in, "; %dx%dx%dx%dxf32 random", batch, between(d, 0, 5) ? outputs_along(rows) : 1,
               outputs_along(columns), groups * outputs);
    check(&pir_op_fused_conv2d, d);
}

START_TEST(pointwise_convolution) {
    draft d = draft_for(_i);
    axis rows = {between(&d, 1, 6), 1, 1, 1}, columns = {between(&d, 1, 20), 1, 1, 1};
    int inputs = channels(&d);
    check_conv(&d, rows, columns, 1, inputs, channels(&d));
}

START_TEST(general_convolution) {
    draft d = draft_for(_i);
    axis rows = any_axis(&d, 9), columns = any_axis(&d, 30);
    int groups = ONE_OF(&d, int, 1, 1, 1, 2, 3), inputs = between(&d, 1, 5);
    check_conv(&d, rows, columns, groups, inputs, channels(&d));
}

/* Too deep for one block: some are cut between their taps, and some within them. */
START_TEST(deep_convolution) {
    draft d = draft_for(_i);
    axis rows = draw_axis(&d, 3, 2, 2, 1), columns = draw_axis(&d, 5, 2, 2, 1 + _i % 2);
    int inputs = ONE_OF(&d, int, 131, 257, 515);
    check_conv(&d, rows, columns, 1, inputs, between(&d, 9, 33));
}

START_TEST(depthwise_convolution) {
    draft d = draft_for(_i);
    axis rows = any_axis(&d, 5), columns = draw_axis(&d, 44, 1 + _i % 7, 1 + _i % 2, _i % 9 ? 1 : 2);
    check_conv(&d, rows, columns, channels(&d), 1, 1);
}

START_TEST(winograd_convolution) {
    draft d = draft_for(_i);
    axis rows = draw_axis(&d, 11, 3, 1, 1), columns = draw_axis(&d, 18, 3, 1, 1);
    int inputs = ONE_OF(&d, int, 16, 17, 23);
    check_conv(&d, rows, columns, 1, inputs, ONE_OF(&d, int, 1, 5, 8, 9, 16, 25, 35));
}

/* Weights too many for the cache, which are fetched ahead and shared between threads in another way. */
START_TEST(wide_convolution) {
    draft d = draft_for(_i);
    axis rows = draw_axis(&d, 5, 3, 1 + _i % 2, 1), columns = draw_axis(&d, 9, 3, 1, 1);
    int inputs = ONE_OF(&d, int, 64, 67);
    check_conv(&d, rows, columns, 1, inputs, ONE_OF(&d, int, 128, 131));
}

/* So few outputs that several inputs share a vector. */
START_TEST(narrow_convolution) {
    draft d = draft_for(_i);
    int size = _i % 3 + 1, inputs = ONE_OF(&d, int, 2, 4, 8, 16, 32, 48);
    axis rows = draw_axis(&d, 7, size, 1, 1), columns = draw_axis(&d, 21, size, 1 + _i % 4 / 3, 1);
    check_conv(&d, rows, columns, 1, inputs, ONE_OF(&d, int, 1, 2, 3, 4, 6, 8, 12, 16, 24));
}

START_TEST(transposed_convolution) {
    draft d = draft_for(_i);
    axis rows = transposed_axis(&d, 4, _i % 2), columns = transposed_axis(&d, 13, _i % 2);
    int groups = ONE_OF(&d, int, 1, 1, 1, 3), inputs = between(&d, 1, 9), outputs = between(&d, 1, 19);
    if (_i % 3 == 0) inputs = 8, outputs = 1 + outputs % 4; /* which can be folded */
    add_window(&d, rows, columns, groups);
    if (_i % 5 == 0) APPEND(d.attrs, "output_padding:[%d,%d],", rows.stride - 1, columns.stride - 1);
    APPEND(d.in, "2x%dx%dx%dxf32 random; %dx%dx%dx%dxf32 random", rows.in, columns.in, groups * inputs,
           groups * inputs, outputs, rows.size, columns.size);
    draw_ending(&d, groups * outputs);
    check(&pir_op_fused_conv2d_transpose, &d);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, pointwise_convolution, 0, 60);
    tcase_add_loop_test(tests, general_convolution, 0, 60);
    tcase_add_loop_test(tests, deep_convolution, 0, 10);
    tcase_add_loop_test(tests, depthwise_convolution, 0, 84);
    tcase_add_loop_test(tests, winograd_convolution, 0, 24);
    tcase_add_loop_test(tests, wide_convolution, 0, 6);
    tcase_add_loop_test(tests, narrow_convolution, 0, 90);
    tcase_add_loop_test(tests, transposed_convolution, 0, 40);
}
