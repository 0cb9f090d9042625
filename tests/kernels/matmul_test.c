/* Matrix products and linear algebra. The answers are worked by hand. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

#define SQUARE "2x2xf32 [1 2 3 4]"
#define TENS "2x2xf32 [1 10 100 1000]"

static const pir_op_case cases[] = {
    {"matmul", &pir_op_matmul, .in = SQUARE ";" TENS, .want = "2x2xf32 [201 2010 403 4030]"},
    {"matmul: x transposed", &pir_op_matmul, .attrs = "transpose_x:true", .in = SQUARE ";" TENS,
     .want = "2x2xf32 [301 3010 402 4020]"},
    {"matmul: y transposed", &pir_op_matmul, .attrs = "transpose_y:true", .in = SQUARE ";" TENS,
     .want = "2x2xf32 [21 2100 43 4300]"},
    {"matmul: vectors are not transposed", &pir_op_matmul, .attrs = "transpose_x:true,transpose_y:true",
     .in = "9xi32 [1 2 3 4 5 6 7 8 9]; 9xi32 [1 1 1 1 1 1 1 1 2]", .want = "i32 [54]"},
    {"matmul: batches broadcast both ways", &pir_op_matmul, .in = "2x1x1x1xi64 [1 2]; 3x1x1xi64 [1 10 100]",
     .want = "2x3x1x1xi64 [1 10 100 2 20 200]"},
    {"matmul: a batch by a vector, with LoD", &pir_op_matmul,
     .in = "2x1x2xf64 [1 2 3 4] lod[0 2]; 2xf64 [1 10]", .want = "2x1xf64 [21 43] lod[0 2]"},
    {"matmul: an empty sum", &pir_op_matmul, .in = "2x0xf32 []; 0x1xf32 []", .want = "2x1xf32 [0 0]"},
    {"matmul: an empty batch", &pir_op_matmul, .in = "0x2x2xf32 [];" TENS, .want = "0x2x2xf32 []"},
    {"matmul: unequal inner sizes", &pir_op_matmul, .in = "2x3xf32 random;" TENS,
     .error = "3 columns meet 2 rows"},
    {"matmul: unequal batches", &pir_op_matmul, .in = "2x1x1xf32 random; 3x1x1xf32 random",
     .error = "batch dimensions"},
    {"matmul_grad: a shared y gathers", &pir_op_matmul_grad,
     .in = "2x1x2xf64 [1 2 3 4]; 2x1xf64 [5 6]; 2x1x1xf64 [1 10]",
     .want = "2x1x2xf64 [5 6 50 60]; 2x1xf64 [31 42]"},
    {"matmul_grad: both transposed", &pir_op_matmul_grad, .attrs = "transpose_x:true,transpose_y:true",
     .in = SQUARE ";" TENS "; 2x2xf32 [0 1 0 0]", .want = "2x2xf32 [100 0 1000 0]; 2x2xf32 [0 0 1 3]"},
    {"bmm", &pir_op_bmm, .in = "2x1x2xf32 [1 2 3 4]; 2x2x1xf32 [1 10 100 1000]",
     .want = "2x1x1xf32 [21 4300]"},
    {"bmm: it does not broadcast", &pir_op_bmm, .in = "2x1x2xf32 random; 1x2x1xf32 random", .error = "y"},
    {"mv", &pir_op_mv, .in = SQUARE "; 2xf32 [1 10]", .want = "2xf32 [21 43]"},
    {"dot: of each row", &pir_op_dot, .in = SQUARE ";" TENS, .want = "2xf32 [21 4300]"},
    {"addmm", &pir_op_addmm, .attrs = "alpha:2.0,beta:0.5",
     .in = "2x1xf32 [2 4];" SQUARE "; 2x2xf32 [1 0 0 1]", .want = "2x2xf32 [3 5 8 10]"},
    {"addmm: a long input", &pir_op_addmm, .in = "3xf32 random;" SQUARE ";" TENS,
     .error = "does not broadcast"},
    {"bilinear", &pir_op_bilinear,
     .in = "1x2xf32 [1 2]; 1x1xf32 [3]; 2x2x1xf32 [1 10 100 1000]; 1x2xf32 [0 1]",
     .want = "1x2xf32 [63 6301]"},

    {"einsum: a product, transposed", &pir_op_einsum, .attrs = "equation:\"ij,jk->ki\"",
     .in = SQUARE "," TENS, .want = "2x2xf32 [201 403 2010 4030]"},
    {"einsum: a trace", &pir_op_einsum, .attrs = "equation:\"ii\"", .in = SQUARE, .want = "f32 [5]"},
    {"einsum: an implied result is in order", &pir_op_einsum, .attrs = "equation:\"ba\"", .in = SQUARE,
     .want = "2x2xf32 [1 3 2 4]"},
    {"einsum: an ellipsis broadcasts", &pir_op_einsum, .attrs = "equation:\"...i,...i->...\"",
     .in = "2x1x1xi64 [1 2], 2x1xi64 [1 10]", .want = "2x2xi64 [1 10 2 20]"},
    {"einsum: a letter of one operand is summed", &pir_op_einsum, .attrs = "equation:\"ij,k->k\"",
     .in = SQUARE ", 2xf32 [1 2]", .want = "2xf32 [10 20]"},
    {"einsum: unequal sizes", &pir_op_einsum, .attrs = "equation:\"i,i\"", .in = "2xf32 random, 3xf32 random",
     .error = "meets one of 2"},
    {"einsum: a wrong rank", &pir_op_einsum, .attrs = "equation:\"i\"", .in = SQUARE,
     .error = "term 1 does not fit"},
    {"einsum: a new letter", &pir_op_einsum, .attrs = "equation:\"ij->k\"", .in = SQUARE,
     .error = "no operand has the result's k"},
    {"einsum: too few terms", &pir_op_einsum, .attrs = "equation:\"ij\"", .in = SQUARE "," TENS,
     .error = "a term for each of 2 operands"},

    {"embedding: padding, with LoD", &pir_op_embedding, .attrs = "padding_idx:0",
     .in = "3xi64 [1 0 1] lod[0 1 3];" SQUARE, .want = "3x2xf32 [3 4 0 0 3 4] lod[0 1 3]"},
    {"embedding: one id", &pir_op_embedding, .in = "i32 [0]; 1x2xf64 [5 6]", .want = "2xf64 [5 6]"},
    {"embedding: past the table", &pir_op_embedding, .in = "2xi64 [0 2];" SQUARE,
     .error = "id 2 at element 1 is outside the table's 2 rows"},
    {"embedding: -1 is no padding", &pir_op_embedding, .in = "1xi64 [-1];" SQUARE, .error = "id -1"},

    {"inverse", &pir_op_inverse, .in = "2x2x2xf64 [1 2 3 4 0 2 4 0]",
     .want = "2x2x2xf64 [-2 1 1.5 -.5 0 .25 .5 0]"},
    {"inverse: singular", &pir_op_inverse, .in = "2x2xf32 [1 2 2 4]", .error = "matrix 0 of x is singular"},
    {"inverse: not square", &pir_op_inverse, .in = "2x3xf32 random", .error = "square"},
    {"det", &pir_op_det, .in = "2x2x2xf64 [1 2 3 4 1 2 2 4]", .want = "2xf64 [-2 0]"},
    {"cross: along the first axis of 3", &pir_op_cross, .in = "1x3xi32 [1 2 3]; 1x3xi32 [4 5 6]",
     .want = "1x3xi32 [-3 6 -3]"},
    {"cross: no such axis", &pir_op_cross, .in = SQUARE ";" TENS, .error = "must have 3 elements"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
