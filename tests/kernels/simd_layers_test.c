/* The tuned softmax, suppression, resizing, transposition and pooling against their portable twins. */
#include "generated/ops.h"
#include "tests/kernels/draft.h"

START_TEST(softmax) {
    draft d = draft_for(_i);
    int dims[] = {between(&d, 1, _i % 4 ? 3 : 70), between(&d, 1, 5), _i < 36 ? _i + 1 : channels(&d)};
    APPEND(d.attrs, "axis:%d", _i < 36 ? -1 : _i % 2);
    APPEND(d.in, "%dx%dx%dxf32 random", dims[0], dims[1], dims[2]);
    check(&pir_op_softmax, &d);
}

START_TEST(softmax_of_long_rows) {
    draft d = draft_for(_i);
    APPEND(d.attrs, "axis:-1");
    APPEND(d.in, "2x3x%dxf32 random", channels(&d));
    check(&pir_op_softmax, &d);
}

/* One huge logit overflows unless it is found, wherever it lies. */
START_TEST(softmax_finds_the_highest) {
    enum { LENGTH = 83 };
    draft d = {0};
    APPEND(d.attrs, "axis:0");
    APPEND(d.in, "%d%sxf32 [", _i % 2 ? LENGTH : LENGTH / 4, _i % 2 ? "" : "x2");
    for (int i = 0; i < (_i % 2 ? LENGTH : LENGTH / 4 * 2); i++)
        APPEND(d.in, "%d ", i == _i / 2 ? 1000 : i % 3);
    APPEND(d.in, "]");
    check(&pir_op_softmax, &d);
}

static void check_suppression(draft *d, int draw) {
    APPEND(d->attrs, "score_threshold:-0.8,nms_top_k:%d,keep_top_k:%d,nms_threshold:%s,", draw % 3 ? -1 : 40,
           draw % 4 ? -1 : 32, ONE_OF(d, name, "0", "0.1", "0.25", "0.5", "0.7"));
    APPEND(d->attrs, "normalized:%s,nms_eta:%s,background_label:%d", either(d), draw % 5 ? "1" : "0.9",
           draw % 2 - 1);
    check(&pir_op_multiclass_nms3, d);
}

/* Whole coordinates, so that many overlaps equal the threshold. Some boxes are empty, or inside out. */
START_TEST(suppression) {
    draft d = draft_for(_i);
    int boxes = between(&d, 1, 120);
    APPEND(d.in, "1x%dx4xf32 [", boxes);
    for (int i = 0; i < boxes; i++) {
        int left = between(&d, 0, 9), top = between(&d, 0, 9), width = between(&d, _i % 2 ? 1 : -1, 4);
        APPEND(d.in, "%d %d %d %d ", left, top, left + width, top + between(&d, _i % 2 ? 1 : -1, 4));
    }
    APPEND(d.in, "]; 1x3x%dxf32 random", boxes);
    check_suppression(&d, _i);
}

START_TEST(suppression_in_batches) {
    draft d = draft_for(_i);
    int boxes = between(&d, 20, 60);
    if (_i % 2)
        APPEND(d.in, "2x%dx4xf32 random; 2x2x%dxf32 random", boxes, boxes);
    else
        APPEND(d.in, "%dx3x4xf32 random; %dx3xf32 random; 2xi32 [7 %d]", boxes, boxes, boxes - 7);
    check_suppression(&d, _i);
}

START_TEST(bilinear) {
    draft d = draft_for(_i);
    int height = between(&d, 1, 12), width = between(&d, 1, 20), rows = between(&d, 1, 6);
    APPEND(d.attrs, "out_h:%d,out_w:%d,align_corners:%s,align_mode:%d,", height, width, either(&d),
           _i / 2 % 2);
    APPEND(d.attrs, "data_format:\"%s\"", _i % 2 ? "NHWC" : "NCHW");
    APPEND(d.in, "2x%dx%dx%dxf32 random", rows, 1 + _i % 5, channels(&d));
    check(&pir_op_bilinear_interp, &d);
}

/* Around the sizes of a square of vectors. */
START_TEST(transposed_matrix) {
    draft d = draft_for(_i);
    int rows = channels(&d);
    APPEND(d.attrs, "perm:[1,0]");
    APPEND(d.in, "%dx%dxf32 random", rows, channels(&d));
    check(&pir_op_transpose, &d);
}

START_TEST(transpose) {
    draft d = draft_for(_i);
    int dims[] = {between(&d, 1, 2), channels(&d), between(&d, 1, 9), between(&d, 1, 9)};
    APPEND(d.attrs, "perm:[%s]",
           ONE_OF(&d, name, "0,2,3,1", "0,2,3,1", "0,3,1,2", "0,1,-1,2", "2,3,0,1", "0,2,1,3", "3,2,1,0"));
    APPEND(d.in, "%dx%dx%dx%dxf32 random", dims[0], _i % 4 ? dims[1] : 3, dims[2], dims[3]);
    check(&pir_op_transpose, &d);
}

START_TEST(pooling) {
    draft d = draft_for(_i);
    int size = between(&d, 1, 4), stride = between(&d, 1, 3), padding = between(&d, 0, size / 2);
    APPEND(d.attrs, "data_format:\"NHWC\",pooling_type:\"%s\",strides:[%d,2],paddings:[%d,1],",
           _i % 2 ? "max" : "avg", stride < size ? stride : size, padding);
    APPEND(d.attrs, "global_pooling:%s,adaptive:%s,", _i % 5 ? "false" : "true",
           _i % 7 == 1 ? "true" : "false");
    APPEND(d.attrs, "padding_algorithm:\"EXPLICIT\",ceil_mode:false,exclusive:%s", either(&d));
    int rows = between(&d, 4, 20), columns = between(&d, 3, 33);
    APPEND(d.in, "2x%dx%dx%dxf32 random; 2xi64 [%d 3]", rows, columns, channels(&d), size);
    check(&pir_op_pool2d, &d);
}

START_TEST(enlarge) {
    draft d = draft_for(_i);
    int count = _i ? between(&d, 1, 4) : 10;
    for (int i = 0; i < count; i++) {
        int factor = ONE_OF(&d, int, 1, 2, 4);
        APPEND(d.attrs, "%s%d", i ? "," : "factors:[", factor);
        APPEND(d.in, "%s2x%dx%dx%dxf32 random", i ? ", " : "", 4 / factor, 12 / factor, channels(&d));
    }
    APPEND(d.attrs, "]");
    check(&pir_op_fused_enlarge, &d);
}

START_TEST(enlarge_add) {
    draft d = draft_for(_i);
    int factor = 1 << _i % 3, depth = channels(&d);
    APPEND(d.attrs, "factor:%d", factor);
    APPEND(d.in, "2x%dx%dx%dxf32 random; ", 2 * factor, 3 * factor, depth);
    if (_i % 2)
        APPEND(d.in, "2x1x1x%dxf32 random", depth);
    else
        APPEND(d.in, "-");
    APPEND(d.in, "; 2x2x3x%dxf32 random", depth);
    check(&pir_op_fused_enlarge_add, &d);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, softmax, 0, 52);
    tcase_add_loop_test(tests, softmax_of_long_rows, 0, 16);
    tcase_add_loop_test(tests, softmax_finds_the_highest, 0, 166);
    tcase_add_loop_test(tests, suppression, 0, 30);
    tcase_add_loop_test(tests, suppression_in_batches, 0, 12);
    tcase_add_loop_test(tests, bilinear, 0, 20);
    tcase_add_loop_test(tests, transposed_matrix, 0, 40);
    tcase_add_loop_test(tests, transpose, 0, 60);
    tcase_add_loop_test(tests, pooling, 0, 40);
    tcase_add_loop_test(tests, enlarge, 0, 12);
    tcase_add_loop_test(tests, enlarge_add, 0, 12);
}
