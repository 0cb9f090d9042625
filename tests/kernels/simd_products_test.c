/* The tuned matrix products against their portable twins, on seeded random shapes. */
#include "generated/ops.h"
#include "tests/kernels/draft.h"

START_TEST(linear) {
    draft d = draft_for(_i);
    int depth = _i % 4 ? channels(&d) : 1100, columns = _i % 3 ? channels(&d) : 201;
    APPEND(d.in, "%dx%dxf32 random; %dx%dxf32 random", between(&d, 1, depth > 100 ? 9 : 120), depth, depth,
           columns);
    draw_ending(&d, columns);
    check(&pir_op_fused_linear, &d);
}

START_TEST(linear_add) {
    draft d = draft_for(_i);
    int rows = between(&d, 1, 30), depth = _i % 8 ? channels(&d) : 601, columns = channels(&d);
    APPEND(d.in, "%dx%dx%dxf32 random; %dx%dxf32 random; ", _i % 5 ? 2 : 1, rows, depth, depth, columns);
    if (_i % 2) APPEND(d.in, "%dxf32 random", columns);
    APPEND(d.in, "%s; 2x%dx%dxf32 random", _i % 2 ? "" : "-", _i % 3 ? rows : 1, _i % 7 ? columns : 1);
    check(&pir_op_fused_linear_add, &d);
}

static void draw_matrices(draft *d, int rows, int columns, bool transposed) {
    APPEND(d->in, "%s%dx%dxf32 random", ONE_OF(d, name, "", "1x", "3x", "2x1x"), transposed ? columns : rows,
           transposed ? rows : columns);
}

START_TEST(matmul) {
    draft d = draft_for(_i);
    int m = between(&d, 1, 30), k = channels(&d), n = channels(&d);
    APPEND(d.attrs, "transpose_x:%s,transpose_y:%s", _i & 1 ? "true" : "false", _i & 2 ? "true" : "false");
    draw_matrices(&d, m, k, _i & 1);
    APPEND(d.in, "; ");
    draw_matrices(&d, k, n, _i & 2);
    check(&pir_op_matmul, &d);
}

START_TEST(batched_product) {
    draft d = draft_for(_i);
    int rows = between(&d, 1, 9), depth = channels(&d) | _i % 2;
    APPEND(d.in, "2x%dx%dxf32 random; 2x%dx%dxf32 random", rows, depth, depth, channels(&d));
    check(&pir_op_bmm, &d);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, linear, 0, 24);
    tcase_add_loop_test(tests, linear_add, 0, 24);
    tcase_add_loop_test(tests, matmul, 0, 24);
    tcase_add_loop_test(tests, batched_product, 0, 8);
}
