/* Ops that give elements other dimensions, and those that report dimensions. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

static const pir_op_case cases[] = {
    {"assign: keeps sequences", &pir_op_assign, .in = "2xf32 [1 2] lod[0 2]", .want = "2xf32 [1 2] lod[0 2]"},
    {"assign_out_: takes the first operand", &pir_op_assign_out_, .in = "2xf32 [1 2]; 1xf32 [9]",
     .want = "2xf32 [1 2]"},
    {"share_data_: is its operand", &pir_op_share_data_, .in = "b [1]", .want = "b [1]"},
    {"memcpy: is its operand", &pir_op_memcpy, .in = "1xi64 [7]", .want = "1xi64 [7]"},
    {"memcpy_d2h: is its operand", &pir_op_memcpy_d2h, .in = "1xi64 [7]", .want = "1xi64 [7]"},
    {"memcpy_h2d: is its operand", &pir_op_memcpy_h2d, .in = "1xi64 [7]", .want = "1xi64 [7]"},

    {"reshape: 0 copies and -1 fills", &pir_op_reshape, .in = "2x3xf32 [0 1 2 3 4 5]; 3xi64 [0 -1 1]",
     .want = "2x3x1xf32 [0 1 2 3 4 5]"},
    {"reshape: item by item", &pir_op_reshape, .in = "2x3xf32 [0 1 2 3 4 5]; i32 [3], 1xi64 [2]",
     .want = "3x2xf32 [0 1 2 3 4 5]"},
    {"reshape: to 0-D", &pir_op_reshape, .in = "1x1xi32 [4]; 0xi64 []", .want = "i32 [4]"},
    {"reshape: an empty batch", &pir_op_reshape, .in = "0x4xf32 []; 3xi64 [-1 2 2]", .want = "0x2x2xf32 []"},
    {"reshape: a 0 past the rank is a size", &pir_op_reshape, .in = "0xf32 []; 2xi64 [5 0]",
     .want = "5x0xf32 []"},
    {"reshape: the same rows keep their sequences", &pir_op_reshape,
     .in = "2x1xi32 [1 2] lod[0 1 2]; 1xi64 [2]", .want = "2xi32 [1 2] lod[0 1 2]"},
    {"reshape: other rows lose them", &pir_op_reshape, .in = "2x1xi32 [1 2] lod[0 1 2]; 2xi64 [1 2]",
     .want = "1x2xi32 [1 2]"},
    {"reshape: another count", &pir_op_reshape, .in = "2x3xf32 [0 1 2 3 4 5]; 2xi64 [4 -1]",
     .error = "numbers of elements differ"},
    {"reshape: two free axes", &pir_op_reshape, .in = "2x3xf32 [0 1 2 3 4 5]; 2xi64 [-1 -1]",
     .error = "-1 twice"},
    {"reshape: a negative size", &pir_op_reshape, .in = "2x3xf32 [0 1 2 3 4 5]; 2xi64 [-2 -3]",
     .error = "only -1 may be negative"},
    {"reshape: -1 beside a copied 0", &pir_op_reshape, .in = "0x2x3xf32 []; 2xi64 [0 -1]",
     .want = "0x6xf32 []"},
    {"reshape: -1 beside another 0", &pir_op_reshape, .in = "0xf32 []; 2xi64 [-1 0]",
     .error = "could be anything"},
    {"reshape: sizes whose product wraps round", &pir_op_reshape,
     .in = "0xf32 []; 2xi64 [4294967296 4294967296]", .error = "over the limit"},
    {"reshape_grad: takes the shape of x", &pir_op_reshape_grad, .in = "2x1xf32; 2xf32 [1 2]",
     .want = "2x1xf32 [1 2]"},
    {"reshape_grad: another count", &pir_op_reshape_grad, .in = "3x1xf32; 2xf32 [1 2]",
     .error = "must have 3 elements"},

    {"squeeze: every 1", &pir_op_squeeze, .in = "1x2x1xi32 [1 2]; 0xi64 []", .want = "2xi32 [1 2]"},
    {"squeeze: named axes", &pir_op_squeeze, .in = "1x2x1xi32 [1 2]; 1xi64 [-1]", .want = "1x2xi32 [1 2]"},
    {"squeeze: 0-D", &pir_op_squeeze, .in = "i32 [1]; 1xi64 [-1]", .want = "i32 [1]"},
    {"squeeze: no such axis", &pir_op_squeeze, .in = "2x3xf32 [0 1 2 3 4 5]; 1xi64 [2]",
     .error = "axis 2 is outside"},
    {"unsqueeze: each axis counts the earlier ones", &pir_op_unsqueeze, .in = "2xi32 [1 2]; 3xi64 [1 0 -1]",
     .want = "1x2x1x1xi32 [1 2]"},
    {"unsqueeze: too many axes", &pir_op_unsqueeze, .in = "2x3xf32 [0 1 2 3 4 5]; 8xi64 [0 0 0 0 0 0 0 0]",
     .error = "over the limit"},
    {"flatten: the middle", &pir_op_flatten, .attrs = "start_axis:1,stop_axis:-2",
     .in = "1x2x2x1xi32 [1 2 3 4]", .want = "1x4x1xi32 [1 2 3 4]"},
    {"flatten: 0-D", &pir_op_flatten, .attrs = "start_axis:0,stop_axis:-1", .in = "i32 [1]",
     .want = "1xi32 [1]"},
    {"flatten: backwards", &pir_op_flatten, .attrs = "start_axis:1,stop_axis:0",
     .in = "2x3xf32 [0 1 2 3 4 5]", .error = "after stop_axis"},

    {"transpose: a matrix", &pir_op_transpose, .attrs = "perm:[1,0]", .in = "2x3xf32 [0 1 2 3 4 5]",
     .want = "3x2xf32 [0 3 1 4 2 5]"},
    {"transpose: whole rows", &pir_op_transpose, .attrs = "perm:[1,0,-1]", .in = "2x2x2xu8 [0 1 2 3 4 5 6 7]",
     .want = "2x2x2xu8 [0 1 4 5 2 3 6 7]"},
    {"transpose: 0-D", &pir_op_transpose, .attrs = "perm:[]", .in = "f64 [2]", .want = "f64 [2]"},
    {"transpose: empty", &pir_op_transpose, .attrs = "perm:[1,0]", .in = "0x3xf32 []", .want = "3x0xf32 []"},
    {"transpose: an axis twice", &pir_op_transpose, .attrs = "perm:[0,-2]", .in = "2x3xf32 [0 1 2 3 4 5]",
     .error = "axis 0 twice"},
    {"transpose: too few axes", &pir_op_transpose, .attrs = "perm:[0]", .in = "2x3xf32 [0 1 2 3 4 5]",
     .error = "perm has 1 axes"},

    {"shape: int32", &pir_op_shape, .in = "2x0x3xf32", .want = "3xi32 [2 0 3]"},
    {"shape: past int32", &pir_op_shape, .in = "4294967296xb", .error = "use shape64"},
    {"shape64: 0-D", &pir_op_shape64, .in = "f32", .want = "0xi64 []"},
    {"shape64: past int32", &pir_op_shape64, .in = "4294967296xb", .want = "1xi64 [4294967296]"},
    {"numel: a product", &pir_op_numel, .in = "2x3xf32", .want = "i64 [6]"},
    {"is_empty: with a 0", &pir_op_is_empty, .in = "2x0xf32", .want = "b [1]"},
    {"is_empty: 0-D", &pir_op_is_empty, .in = "f32", .want = "b [0]"},
};

/* This is no row, since with the dimensions of x unknown the rule takes the 0 to copy one. */
START_TEST(an_empty_tensor_takes_a_zero_as_a_size) {
    pir_tensor x = {PIR_TYPE(PIR_F32, 0, 3)}, shape = {PIR_TYPE(PIR_I64, 2), (int64_t[]){3, 0}}, out = {0};
    ASSERT_OK(pir_reshape_shape(
        &(pir_reshape_args){.x = &x, .shape = {(pir_tensor *[]){&shape}, 1}, .out = &out}, ERR));
    ck_assert(pir_type_equal(&out.type, &PIR_TYPE(PIR_F32, 3, 0)));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_empty_tensor_takes_a_zero_as_a_size);
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
