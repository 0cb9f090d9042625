/* Each op with a GPU kernel that reads indices or labels must refuse one just outside its range, and the
 * extremes. The harness runs these rows on the device too. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

#define X "2x3xf32 random"
#define HIGHEST "9223372036854775807"
#define LOWEST "-9223372036854775807"

/* The index goes between `before` and `after`. */
#define ROW(op, attrs, before, index, after) \
    { #op " at " index, &pir_op_##op, attrs, before index after, .error = index " " }
#define ROWS(op, attrs, before, after, below)                                 \
    ROW(op, attrs, before, "3", after), ROW(op, attrs, before, below, after), \
        ROW(op, attrs, before, HIGHEST, after), ROW(op, attrs, before, LOWEST, after)
/* An index may count from the end, but not an id or a label. */
#define INDEX_ROWS(op, attrs, before, after) ROWS(op, attrs, before, after, "-4")
#define LABEL_ROWS(op, attrs, before, after) ROWS(op, attrs, before, after, "-1")
#define PIXEL_ROWS(op, attrs, before, after)                                 \
    ROW(op, attrs, before, "3", after), ROW(op, attrs, before, "-2", after), \
        ROW(op, attrs, before, "2147483647", after), ROW(op, attrs, before, "-2147483648", after)

static const pir_op_case cases[] = {
    INDEX_ROWS(gather, "", X "; 2xi64 [0 ", "]; i32 [1]"),
    INDEX_ROWS(gather_grad, "", X "; 3xi64 [0 1 ", "];" X "; i32 [1]"),
    INDEX_ROWS(gather_nd, "", X "; 1x2xi64 [1 ", "]"),
    INDEX_ROWS(gather_nd_grad, "", X "; 1x2xi64 [1 ", "]; 1xf32 [1]"),
    INDEX_ROWS(index_select, "axis:1", X "; 2xi64 [0 ", "]"),
    INDEX_ROWS(index_select_grad, "axis:1", X "; 3xi64 [0 1 ", "];" X),
    INDEX_ROWS(index_sample, "", X "; 2x1xi64 [0 ", "]"),
    INDEX_ROWS(index_sample_grad, "", X "; 2x1xi64 [0 ", "]; 2x1xf32 random"),
    INDEX_ROWS(take_along_axis, "axis:1", X "; 2x1xi64 [0 ", "]"),
    INDEX_ROWS(take_along_axis_grad, "axis:1", X "; 2x1xi64 [0 ", "]; 2x1xf32 random"),
    INDEX_ROWS(argsort_grad, "axis:0", "3xi64 [0 1 ", "]; 3xf32 random; 3xf32 random"),
    INDEX_ROWS(topk_grad, "", X "; 2x1xi64 [0 ", "]; 2x1xf32 random; i32 [1]"),

    LABEL_ROWS(embedding, "", "2xi64 [0 ", "]; 3x2xf32 random"),
    LABEL_ROWS(embedding_grad, "", "2xi64 [0 ", "]; 3x2xf32 random; 2x2xf32 random"),
    LABEL_ROWS(one_hot, "", "2xi64 [0 ", "]; i32 [3]"),
    LABEL_ROWS(cross_entropy_with_softmax, "", X "; 2x1xi64 [0 ", "]"),
    LABEL_ROWS(cross_entropy_with_softmax_grad, "", "2x1xi64 [0 ", "];" X "; 2x1xf32 random"),
    LABEL_ROWS(nll_loss, "", X "; 2xi64 [0 ", "]; 3xf32 random"),
    LABEL_ROWS(nll_loss_grad, "", X "; 2xi64 [0 ", "]; 3xf32 random; f32 [1]; f32 [1]"),
    ROW(accuracy, "", "2x1xf32 random; 2x1xi64 [0 1]; 2x1xi64 [0 ", LOWEST, "]"),

    PIXEL_ROWS(max_pool2d_with_index_grad, "kernel_size:[1,3]", "1x1x1x3xf32 random; 1x1x1x1xi32 [",
               "]; 1x1x1x1xf32 [1]"),
    PIXEL_ROWS(max_pool3d_with_index_grad, "kernel_size:[1,1,3]", "1x1x1x1x3xf32 random; 1x1x1x1x1xi32 [",
               "]; 1x1x1x1x1xf32 [1]"),
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
