/* Ops that read or write a slice. Bounds mean what they do in Python. */
#include "generated/ops.h"
#include "tests/kernels/harness.h"

static const pir_op_case cases[] = {
    {"slice: from the end", &pir_op_slice, .attrs = "axes:[1]",
     .in = "2x3xf32 [0 1 2 3 4 5]; 1xi64 [-2]; 1xi64 [2147483647]", .want = "2x2xf32 [1 2 4 5]"},
    {"slice: every axis indexed", &pir_op_slice, .attrs = "axes:[0,1],decrease_axis:[0,1]",
     .in = "2x3xf32 [0 1 2 3 4 5]; i32 [1], i32 [0]; 2xi64 [2 1]", .want = "f32 [3]"},
    {"slice: the index -1", &pir_op_slice, .attrs = "axes:[0],decrease_axis:[0]",
     .in = "4xi32 [0 1 2 3]; 1xi64 [-1]; 1xi64 [0]", .want = "i32 [3]"},
    {"slice: crossed bounds", &pir_op_slice, .attrs = "axes:[0]",
     .in = "4xi32 [0 1 2 3]; 1xi64 [3]; 1xi64 [1]", .want = "0xi32 []"},
    {"slice: the widest bounds", &pir_op_slice, .attrs = "axes:[0]",
     .in = "4xi32 [0 1 2 3]; 1xi64 [-9223372036854775808]; 1xi64 [9223372036854775807]",
     .want = "4xi32 [0 1 2 3]"},
    {"slice: an index past the end", &pir_op_slice, .attrs = "axes:[0],decrease_axis:[0]",
     .in = "4xi32 [0 1 2 3]; 1xi64 [4]; 1xi64 [5]", .error = "take 0 positions"},
    {"slice: too few bounds", &pir_op_slice, .attrs = "axes:[0,1]",
     .in = "2x3xf32 [0 1 2 3 4 5]; 1xi64 [0]; 2xi64 [1 1]", .error = "starts has 1 items"},
    {"slice: 0-D", &pir_op_slice, .attrs = "axes:[0]", .in = "f32 [1]; 1xi64 [0]; 1xi64 [1]",
     .error = "has no axis"},
    {"slice_grad: zeros elsewhere", &pir_op_slice_grad, .attrs = "axes:[1],decrease_axis:[1]",
     .in = "2x3xf32; 2xf32 [7 8]; 1xi64 [1]; 1xi64 [2]", .want = "2x3xf32 [0 7 0 0 8 0]"},
    {"slice_grad: too small a gradient", &pir_op_slice_grad, .attrs = "axes:[1]",
     .in = "2x3xf32; 2xf32 [7 8]; 1xi64 [1]; 1xi64 [3]", .error = "must have 4 elements"},

    {"strided_slice: every other", &pir_op_strided_slice, .attrs = "axes:[0]",
     .in = "4xi32 [0 1 2 3]; 1xi64 [1]; 1xi64 [9]; 1xi64 [2]", .want = "2xi32 [1 3]"},
    {"strided_slice: backwards to the first", &pir_op_strided_slice, .attrs = "axes:[1]",
     .in = "2x3xf32 [0 1 2 3 4 5]; 1xi64 [-1]; 1xi64 [-4]; 1xi64 [-1]", .want = "2x3xf32 [2 1 0 5 4 3]"},
    {"strided_slice: an end of -1 is the last", &pir_op_strided_slice, .attrs = "axes:[0]",
     .in = "4xi32 [0 1 2 3]; 1xi64 [3]; 1xi64 [-1]; 1xi64 [-1]", .want = "0xi32 []"},
    {"strided_slice: a huge step", &pir_op_strided_slice, .attrs = "axes:[0]",
     .in = "2x3xf32 [0 1 2 3 4 5]; 1xi64 [1]; 1xi64 [-9]; 1xi64 [-9223372036854775808]",
     .want = "1x3xf32 [3 4 5]"},
    {"strided_slice: a step of 0", &pir_op_strided_slice, .attrs = "axes:[0]",
     .in = "4xi32 [0 1 2 3]; 1xi64 [0]; 1xi64 [1]; 1xi64 [0]", .error = "the step along axis 0 is 0"},

    {"set_value: a constant everywhere", &pir_op_set_value, .attrs = "axes:[1],shape:[1],values:[9.5]",
     .in = "2x3xf32 [0 1 2 3 4 5]; 1xi64 [0]; 1xi64 [3]; 1xi64 [2]", .want = "2x3xf32 [9.5 1 9.5 9.5 4 9.5]"},
    {"set_value: large integers are exact", &pir_op_set_value,
     .attrs = "axes:[0],shape:[2],values:[9007199254740993,1]",
     .in = "2xi64 [0 0]; 1xi64 [1]; 1xi64 [-3]; 1xi64 [-1]", .want = "2xi64 [1 9007199254740993]"},
    {"set_value: too few values", &pir_op_set_value, .attrs = "axes:[0],shape:[2],values:[1]",
     .in = "4xi32 [0 1 2 3]; 1xi64 [0]; 1xi64 [2]; 1xi64 [1]", .error = "do not fill"},
    {"set_value_with_tensor: a column", &pir_op_set_value_with_tensor, .attrs = "axes:[1],decrease_axes:[1]",
     .in = "2x3xf32 [0 1 2 3 4 5]; 2xf32 [7 8]; 1xi64 [2]; 1xi64 [3]; 1xi64 [1]",
     .want = "2x3xf32 [0 1 7 3 4 8]"},
    {"set_value_with_tensor: a new axis", &pir_op_set_value_with_tensor, .attrs = "axes:[1],none_axes:[1]",
     .in = "2x3xf32 [0 1 2 3 4 5]; 2x1x1xf32 [7 8]; 1xi64 [0]; 1xi64 [2]; 1xi64 [1]",
     .want = "2x3xf32 [7 7 2 8 8 5]"},
    {"set_value_with_tensor: leading ones", &pir_op_set_value_with_tensor, .attrs = "axes:[0]",
     .in = "4xi32 [0 1 2 3]; 1x1x2xi32 [7 8]; 1xi64 [1]; 1xi64 [3]; 1xi64 [1]", .want = "4xi32 [0 7 8 3]"},
    {"set_value_with_tensor: too long a value", &pir_op_set_value_with_tensor, .attrs = "axes:[0]",
     .in = "4xi32 [0 1 2 3]; 3xi32 [7 8 9]; 1xi64 [1]; 1xi64 [3]; 1xi64 [1]", .error = "does not broadcast"},
    {"set_value_with_tensor: another dtype", &pir_op_set_value_with_tensor, .attrs = "axes:[0]",
     .in = "4xi32 [0 1 2 3]; 1xi64 [7]; 1xi64 [1]; 1xi64 [3]; 1xi64 [1]", .error = "must be int32"},
};

void add_tests(TCase *tests) {
    add_op_cases(tests, cases, PIR_COUNT(cases));
}
